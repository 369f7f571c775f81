"""The command that estimates how much crime goes unprosecuted."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tippee.analysis.dce.specification import KINDS, VARIANTS, Specification
from tippee.app.commands.common import json_option, table_options
from tippee.kb.errors import TippeeError
from tippee.kb.frames import records
from tippee.kb.records import NEWS_KINDS

if TYPE_CHECKING:
    from tippee.analysis.dce.results import DCEResults
    from tippee.ingest.files import TableOptions

_LINK = click.Choice(["logit", "probit", "cloglog"])
_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_FILE_ONLY = ("outcome", "weights", "cluster", "year", "truth")
_DATABASE_ONLY = ("variant", "kind", "tolerance", "years", "budget")


@dataclass(frozen=True)
class _Request:
    """The options that a file and a database share."""

    source: Path
    crime: str | None
    detection: str | None
    link: tuple[str, str] | None
    correlated: bool
    drop_missing: bool
    draws: int | None
    seed: int
    out: Path | None
    as_json: bool
    table_options: "TableOptions"


@click.command()
@click.argument("source", metavar="DB|FILE", type=_INPUT)
@click.option("--outcome", help="For a file: the column that is 1 if prosecuted, else 0.")
@click.option("--crime", help='The variables that bear on the crime, as in "x1 + x2".')
@click.option("--detection", help="The variables that bear on its detection.")
@click.option("--link", type=_LINK, help="Both equations' link.  [default: logit]")
@click.option("--crime-link", type=_LINK, help="The crime equation's link.")
@click.option("--detection-link", type=_LINK, help="The detection equation's link.")
@click.option("--correlated", is_flag=True, help="Probits with correlated errors (Poirier).")
@click.option("--weights", help="For a file: the column of sampling weights.")
@click.option("--cluster", help="For a file: the column by which errors are clustered.")
@click.option("--year", help="For a file: a column of years, for a rate in each.")
@click.option("--truth", help="For a simulated file: the column of true crimes, to compare.")
@click.option("--drop-missing", is_flag=True, help="Leave out, and count, rows with empty cells.")
@click.option(
    "--variant",
    type=click.Choice(list(VARIANTS)),
    help="For a database: published adds volume and run-up, and watch that score too.",
)
@click.option(
    "--kind",
    type=click.Choice(NEWS_KINDS),
    help="For a database: one kind of news.  [default: merger and earnings, apart]",
)
@click.option(
    "--tolerance",
    type=click.IntRange(0, 20),
    help="For a database: trading days between an event and its announcement.  [default: 2]",
)
@click.option(
    "--years",
    type=(int, int),
    metavar="FIRST LAST",
    help="For a database: these years, covered or not.",
)
@click.option("--budget", type=_INPUT, help="For a database: a table of year and budget.")
@click.option(
    "--draws",
    type=click.IntRange(0),
    help="Bootstrap draws.  [default: 1000 if identified and within 100,000 rows]",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="The bootstrap's seed.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for CSV and LaTeX tables, each row's probabilities, and charts.",
)
@table_options
@json_option
def estimate(
    link: str | None, crime_link: str | None, detection_link: str | None, **options: Any
) -> None:
    """Estimate how much crime goes unprosecuted, in a database or any table.

    \b
    tippee estimate cases.db
    tippee estimate deals.csv --outcome A --crime "x1 + x2" --detection "x3 + x4"
    """
    from tippee.kb.store import is_knowledge_base

    for_file = {name: options.pop(name) for name in _FILE_ONLY}
    for_database = {name: options.pop(name) for name in _DATABASE_ONLY}
    usual = link or ("probit" if options["correlated"] else "logit")
    links = (crime_link or usual, detection_link or usual)
    request = _Request(
        link=None if links == ("logit", "logit") and not options["correlated"] else links, **options
    )
    is_database = is_knowledge_base(request.source)
    for name, value in (for_file if is_database else for_database).items():
        if value is not None:
            raise TippeeError(
                f"--{name} does not apply, since {request.source} is"
                f" {'a' if is_database else 'not a'} Tippee database."
            )
    if is_database:
        _estimate_database(request, **for_database)
    else:
        _estimate_file(request, **for_file)


def _estimate_file(
    request: _Request,
    outcome: str | None,
    weights: str | None,
    cluster: str | None,
    year: str | None,
    truth: str | None,
) -> None:
    if not (outcome and request.crime and request.detection):
        raise TippeeError(
            f"{request.source} is not a Tippee database. To estimate from a table, give --outcome,"
            " --crime and --detection."
        )
    import numpy as np

    from tippee.analysis.dce import report
    from tippee.analysis.dce.model import DCE, regressors
    from tippee.analysis.dce.table import complete_rows
    from tippee.ingest.tables import read_table

    table = read_table(request.source, request.table_options)
    names = [outcome, *regressors(request.crime, request.detection), *filter(None, (weights, year))]
    frame = table.frame(dict.fromkeys(names)).rename_axis("line")
    if cluster and cluster not in frame:
        # Identifiers may be partly numbers, as CUSIPs are.
        frame[cluster] = table.text(cluster).where(lambda cells: cells != "")
    if year and request.drop_missing:
        frame[outcome] = frame[outcome].where(frame[year].notna())
    results = DCE(
        frame,
        outcome,
        request.crime,
        request.detection,
        link=request.link,
        correlated=request.correlated,
        weights=weights,
        cluster=cluster,
        drop_missing=request.drop_missing,
    ).fit()
    results.simulated = bool(truth)
    results.bootstrap_if_useful(request.draws, request.seed)
    details, text = results.to_dict(sensitivity=True), [results.summary(sensitivity=True)]
    used = results.model.table.index
    if year:
        years = complete_rows(frame.loc[used], [year], drop_missing=False)[year].convert_dtypes()
        details["by_year"] = records(results.rates_by(years).reset_index())
        text.append(report.groups(details["by_year"], year))
    if truth:
        known = complete_rows(
            table.numbers(truth)[used].to_frame(truth), [truth], drop_missing=False
        )
        details["true_crime_rate"] = np.average(known[truth], weights=results.model.sample.weights)
        text.append(f"The true crime rate, from {truth}, is {details['true_crime_rate']:.1%}.")
    if request.out:
        _write_tables(results, request.out)
        _write_charts(
            details | {"profile": results.profile().to_dict("list")}, request.out, bool(truth)
        )
    click.echo(json.dumps(details) if request.as_json else "\n\n".join(text))


def _estimate_database(
    request: _Request,
    variant: str | None,
    kind: str | None,
    tolerance: int | None,
    years: tuple[int, int] | None,
    budget: Path | None,
) -> None:
    from tippee.analysis.dce.stage import estimate as estimate_stage
    from tippee.kb.store import Store

    specification = Specification(
        variant or "default",
        request.crime,
        request.detection,
        request.link,
        request.correlated,
        tolerance,
        years,
        _read_budget(budget, request.table_options) if budget else None,
        request.drop_missing,
    )
    fits: dict[str, DCEResults] = {}
    with Store(request.source, write=True) as store:
        summary = estimate_stage(
            store,
            specification,
            kinds=(kind,) if kind else KINDS,
            draws=request.draws,
            seed=request.seed,
            fits=fits if request.out else None,
        )
        reports = []
        for found in summary["estimates"]:
            [row] = store.query("SELECT * FROM estimates WHERE id = ?", [found["id"]])
            found |= json.loads(row["details"])
            reports.append(f"== {row['id']}{' (simulated)' * store.simulated}\n\n{row['report']}")
            if request.out and row["id"] in fits:
                from tippee.analysis.charts.estimates import stored_details

                folder = request.out / row["id"]
                _write_tables(fits[row["id"]], folder)
                _write_charts(stored_details(store, row["id"]), folder, store.simulated)
        summary["simulated"] = store.simulated
    click.echo(json.dumps(summary) if request.as_json else "\n\n".join(reports))


def _read_budget(path: Path, options: "TableOptions") -> dict[int, float]:
    from tippee.ingest.tables import read_table

    table = read_table(path, options)
    years, amounts = table.numbers("year", "fiscal year"), table.numbers("budget", "amount")
    table.reject(years.isna() | (years % 1 > 0) | years.duplicated(), "needs a year of its own")
    return dict(zip(years.astype(int).tolist(), amounts.tolist(), strict=True))


def _write_tables(results: "DCEResults", folder: Path) -> None:
    from tippee.analysis.dce.exports import marked_csv

    folder.mkdir(parents=True, exist_ok=True)
    results.to_csv(folder / "estimate.csv")
    results.to_latex(folder / "estimate.tex")
    tables = {
        "sensitivity": results.sensitivity(),
        "probabilities": results.predict(),
    }
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(marked_csv(table, results), encoding="utf-8")


def _write_charts(details: dict[str, Any], folder: Path, simulated: bool) -> None:
    from tippee.analysis.charts import estimates, style

    charts = {"rates": estimates.draw_rates, "profile": estimates.draw_profile}
    if "by_year" in details:
        charts["years"] = estimates.draw_years
    for name, draw in charts.items():
        style.save(draw(details, 8, simulated), folder / f"{name}.png")


COMMANDS: list[click.Command] = [estimate]
