import json
import subprocess
import sys

import pandas as pd
import pytest

from tippee.analysis.charts.detection import alert_chart, evaluation_chart, pattern_chart
from tippee.analysis.charts.style import to_svg
from tippee.analysis.detection.stage import evaluate


def test_detect_lists_alerts_as_leads(tippee, database):
    strict = json.loads(tippee("detect", database, "--json").stdout)
    assert "A lead, not evidence" in strict["latest_alerts"][0]["reason"]
    assert "Nothing has changed" in tippee("detect", database).stdout
    loose = json.loads(tippee("detect", database, "--false-alarms", 0.1, "--json").stdout)
    assert loose["alerts"] > 3 * strict["alerts"] > 0


@pytest.mark.parametrize("method", ["pooled", "paper"])
def test_forecast(tippee, database, market, tmp_path, method):
    ticker, chart, table = next(iter(market.firms)), tmp_path / "a.png", tmp_path / "a.csv"
    options = ("--method", method, "--chart", chart, "--csv", table, "--json")
    found = json.loads(tippee("forecast", database, ticker.lower(), *options).stdout)
    assert found["mse"]["same_as_yesterday"] > 0
    assert found["days"][-1]["date"] == str(market.bars[ticker].dates[-1])
    assert len(pd.read_csv(table)) == len(found["days"])
    assert chart.read_bytes().startswith(b"\x89PNG")


def test_the_papers_table_of_hits(tippee, database, market):
    ticker = next(iter(market.firms))
    printed = tippee("detect", database, "--method", "paper", "--ticker", ticker).stdout
    assert "Hits by forecast and pattern" in printed
    assert "tickers: 1\n" in printed


def test_evaluate_reads_a_list_of_hacked_earnings(tippee, database, market, tmp_path):
    listed = market.news[["ticker", "date"]].assign(Hacked=1, Actual=market.news["crime"] * 1)
    listed.to_csv(tmp_path / "hacked.csv", sep=";", index=False)
    printed = tippee("evaluate", database, "--hacked", tmp_path / "hacked.csv").stdout
    assert "Against matched controls" in printed
    assert "Hacked earnings" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("forecast", "NOPE"), "There are no bars for NOPE"),
        (("detect", "--method", "paper", "--ticker", "NOPE"), "There are no bars for NOPE"),
        (("detect", "--ticker", "ACME"), "--ticker goes with --method paper"),
        (("detect", "--method", "paper", "--retrain"), "--retrain goes with --method pooled"),
        (("detect", "--false-alarms", "5"), "a share above 0 and up to 0.5"),
        (("detect", "--false-alarms", "nan"), "a share above 0 and up to 0.5"),
    ],
)
def test_mistakes_get_one_line(tippee, database, arguments, message):
    assert message in tippee(arguments[0], database, *arguments[1:], fails=True).stderr


def test_the_database_is_never_an_output(tippee, database, market):
    ticker = next(iter(market.firms))
    refusal = tippee("forecast", database, ticker, "--csv", database, fails=True)
    assert "is the database" in refusal.stderr


@pytest.mark.parametrize("width", [4.5, 9])
def test_charts_say_what_they_are(scanned, width):
    evaluate(scanned)
    scanned.upsert("properties", [{"name": "simulated", "value": "test"}])
    alert, pattern = (scanned.value(f"SELECT id FROM {table}") for table in ("alerts", "patterns"))
    for figure, words in (
        (alert_chart(scanned, alert, width), "a lead, not evidence"),
        (pattern_chart(scanned, pattern, width), "(the news)"),
        (evaluation_chart(scanned, width), "Against matched controls"),
    ):
        drawn = to_svg(figure)
        assert words in drawn
        assert "Simulated data" in drawn


def test_idle_stages_and_charts_load_no_heavy_library(database):
    script = f"""
import sys
from tippee.analysis import anomalous
from tippee.analysis.charts.detection import alert_chart
from tippee.analysis.detection.stage import detect
from tippee.kb.store import Store
with Store({str(database)!r}, write=True) as store:
    assert detect(store, 0.05)["up_to_date"]
    alert_chart(store, store.value("SELECT id FROM alerts"))
print(sorted({{"keras", "tensorflow", "scipy", "sklearn", "pandas"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
