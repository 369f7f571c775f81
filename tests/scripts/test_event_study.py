import matplotlib
import numpy as np
import pandas as pd
import pytest

from tippee.analysis import event_study
from tippee.analysis.charts.studies import study_chart
from tippee.analysis.charts.style import to_svg


def test_only_the_planted_jump_is_abnormal(kb):
    study = event_study(kb, kb.events, window=(-3, 1))
    by_day = study.by_day()
    assert by_day["abnormal_return"].tolist() == pytest.approx([0, 0, 0, 0.3, 0], abs=1e-9)
    assert by_day["abnormal_volume"].tolist() == pytest.approx([0, 0, 0, np.log(10), 0], abs=1e-9)
    assert "+30.0%" in study.summary()
    assert len(study.chart().axes) == 2


def test_each_skipped_event_has_its_reason(kb):
    rows = [
        ("acme", "2015-02-28", None),
        ("ACME", "2015-02-28", "repeats another event"),
        ("ACME", "2014-02-03", "too few bars"),
        ("ZF", "2015-03-02", "too few bars"),
        ("ACME", "2015-03", "no day written as YYYY-MM-DD"),
        (None, "2015-03-02", "no ticker"),
    ]
    study = event_study(kb, pd.DataFrame(rows, columns=["ticker", "date", "expected"]))
    assert study.skipped["reason"].tolist() == [row[2] for row in rows[1:]]
    assert study.by_event()["car"].tolist() == pytest.approx([0.3])


def test_a_day_inferred_from_the_market_does_not_count_as_its_reaction(kb):
    study = event_study(kb, kb.events.frame().assign(announced_basis="inferred"))
    assert study.skipped["reason"].iloc[0] == "inferred day"
    assert "1: inferred day" in study.summary()


def test_a_chart_leaves_the_users_plot_settings_alone():
    before = dict(matplotlib.rcParams)
    by_day = pd.DataFrame(0.1, range(3), ["car", "car_se", "abnormal_volume", "abnormal_volume_se"])
    svg = to_svg(study_chart(by_day, 2, simulated=False))
    assert "Trading days from the news</text>" in svg
    assert dict(matplotlib.rcParams) == before
