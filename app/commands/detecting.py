"""Commands that cut patterns, forecast volume, raise alerts and measure them."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tippee.analysis import paper
from tippee.analysis.detection import COMPARISONS, FALSE_ALARM_RATE, METHODS
from tippee.app.commands.common import (
    OutputFile,
    chart_option,
    database_argument,
    json_option,
    print_table,
    report,
    table_options,
)
from tippee.app.commands.importing import report_bad_rows
from tippee.kb.errors import TippeeError
from tippee.kb.frames import records
from tippee.kb.runs import Summary, marked_summary
from tippee.kb.store import Store

if TYPE_CHECKING:
    from tippee.ingest.files import TableOptions

_SHOWN_ROWS = 10
_method_option = click.option(
    "--method",
    type=click.Choice(["pooled", "paper"]),
    default="pooled",
    help="One LSTM for the whole market, or the paper's method as published.",
)
_seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**31), default=0, help="The seed for training."
)


@click.command()
@database_argument
@json_option
def patterns(database: Path, as_json: bool) -> None:
    """Cut the volume around each prosecuted event into a pattern.

    Example: tippee patterns cases.db
    """
    from tippee.analysis.patterns import cut_patterns

    with Store(database, write=True) as store:
        report(cut_patterns(store), as_json)


@click.command()
@database_argument
@click.argument("ticker")
@_method_option
@_seed_option
@chart_option
@click.option(
    "--csv", "csv_path", type=OutputFile(), help="Write every day's forecast to this file."
)
@json_option
def forecast(
    database: Path,
    ticker: str,
    method: str,
    seed: int,
    chart: Path | None,
    csv_path: Path | None,
    as_json: bool,
) -> None:
    """Forecast a stock's volume, and compare that with "same as yesterday".

    Example: tippee forecast cases.db WFC --chart wfc.png
    """
    from tippee.analysis import forecasting
    from tippee.kb.bars import known_ticker

    _refuse_unless(method == "paper", "--method paper", "seed")
    with Store(database) as store:
        ticker = known_ticker(store, ticker)
        if method == "paper":
            made = forecasting.paper_forecast(store, ticker, seed)
        else:
            if not store.value("SELECT 1 FROM fitted_models WHERE name = 'forecaster'"):
                with Store(database, write=True) as writer:
                    forecasting.train_pooled(writer)
            made = forecasting.pooled_forecast(store, ticker)
        summary = marked_summary(store, made.summary)
    days = made.days.assign(date=made.days["date"].dt.strftime("%Y-%m-%d"))
    if chart:
        from tippee.analysis.charts.forecasts import forecast_chart

        forecast_chart(made, simulated="simulated" in summary).savefig(chart)
    if csv_path:
        marked = days.assign(simulated=True) if "simulated" in summary else days
        marked.to_csv(csv_path, index=False)
    rows = records(days)
    if as_json:
        summary |= {"days": rows}
    else:
        print_table(list(days.columns), ([*row.values()] for row in rows[-_SHOWN_ROWS:]))
    report(summary, as_json)


@click.command()
@database_argument
@_method_option
@click.option(
    "--false-alarms",
    type=float,
    default=FALSE_ALARM_RATE,
    help="The share of unprosecuted announcements that may raise an alert.",
)
@click.option("--retrain", is_flag=True, help="Train the saved LSTM anew.")
@click.option(
    "--ticker",
    "tickers",
    multiple=True,
    help="A ticker for the paper's method; repeat it for more. Default: the case companies.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=paper.THRESHOLD,
    help="The correlation above which the paper's method has a hit.",
)
@_seed_option
@json_option
def detect(
    database: Path,
    method: str,
    false_alarms: float,
    retrain: bool,
    tickers: tuple[str, ...],
    threshold: float,
    seed: int,
    as_json: bool,
) -> None:
    """Raise alerts on unusual trading, and rank announcements for review.

    Example: tippee detect cases.db --false-alarms 0.005
    """
    _refuse_unless(method == "paper", "--method paper", "tickers", "threshold")
    _refuse_unless(method == "pooled", "--method pooled", "false_alarms", "retrain")
    with Store(database, write=True) as store:
        if method == "paper":
            from tippee.analysis.paper.stage import detect_as_published

            summary = detect_as_published(store, tickers, threshold, seed)
            if not as_json:
                _print_hits(summary.pop("by_pattern"), summary.pop("by_ticker"))
        else:
            from tippee.analysis.detection import stage

            summary = stage.detect(store, false_alarms, seed, retrain)
            latest = store.query(
                "SELECT ticker, peak_date, score, reason FROM alerts"
                " ORDER BY peak_date DESC, score DESC LIMIT ?",
                [_SHOWN_ROWS],
            )
            if as_json:
                summary["latest_alerts"] = latest
            elif latest:
                rows = (alert.values() for alert in latest)
                print_table(("ticker", "peak", "score", "why"), map(list, rows), "Latest alerts")
    report(summary, as_json)


@click.command()
@database_argument
@click.option(
    "--hacked",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of earnings (symbol, date, hacked, actual) to keep as an outside check.",
)
@table_options
@chart_option
@json_option
def evaluate(
    database: Path,
    hacked: Path | None,
    table_options: "TableOptions",
    chart: Path | None,
    as_json: bool,
) -> None:
    """Measure the detector beside the paper's method and simple baselines.

    Example: tippee evaluate cases.db --chart auc.png
    """
    from tippee.analysis.detection import stage
    from tippee.ingest.imports import import_files

    with Store(database, write=True) as store:
        if hacked and report_bad_rows(import_files(store, "hacked", [hacked], table_options)):
            raise SystemExit(1)
        summary = stage.evaluate(store)
        if not as_json:
            _print_results(summary.pop("results"))
        report(summary, as_json)
        if chart:
            from tippee.analysis.charts.detection import evaluation_chart

            evaluation_chart(store).savefig(chart)


def _print_hits(by_pattern: dict[str, dict[str, int]], by_ticker: dict[str, int]) -> None:
    rows = ([name, *hits.values()] for name, hits in by_pattern.items())
    print_table(("pattern", *paper.METHODS), rows, "Hits by forecast and pattern")
    print_table(("ticker", "hits"), by_ticker.items())


def _print_results(results: list[Summary]) -> None:
    for comparison, title in COMPARISONS.items():
        if rows := [row for row in results if row["comparison"] == comparison]:
            print_table(
                ("method", "AUC", "95% interval", "recall at 1%", "at 5%"),
                (
                    (
                        METHODS[row["method"]],
                        f"{row['auc']:.3f}",
                        f"{row['auc_low']:.2f} to {row['auc_high']:.2f}",
                        f"{row['recall_at_1']:.2f}",
                        f"{row['recall_at_5']:.2f}",
                    )
                    for row in rows
                ),
                f"{title} ({rows[0]['cases']:,} cases, {rows[0]['controls']:,} controls)",
            )


def _refuse_unless(allowed: bool, needed: str, *names: str) -> None:
    """An option that would be ignored is an error."""
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if given and option.name in names and not allowed:
            raise TippeeError(f"{option.opts[0]} goes with {needed}.")


COMMANDS: list[click.Command] = [patterns, forecast, detect, evaluate]
