"""Import lists of companies, announcements and prosecutions."""

import json
from pathlib import Path

import pandas as pd

from tippee.ingest.files import column_key
from tippee.ingest.imports.columns import DATE, TICKER, required_dates, tickers
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import Table, read_table
from tippee.kb.frames import records
from tippee.kb.listings import store_listings
from tippee.kb.records import NEWS_KINDS, Listing
from tippee.kb.store import Row

_NAME = ("name", "company", "company name", "title", "comnam", "conm")
_KIND = ("kind", "type", "event type", "event")
_NEWS_DATE = (*DATE, "announced", "announcement date", "event date")
_KINDS = {kind: kind for kind in NEWS_KINDS} | {
    "": "unknown",
    "earning": "earnings",
    **dict.fromkeys(("takeover", "acquisition", "ma", "tenderoffer", "buyout"), "merger"),
}


def import_companies(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject, (*_NAME, *TICKER, "cik", "sic"))
    names = table.text(*_NAME)
    table.reject(names == "", "it has no name")
    columns = {
        "name": names,
        "ticker": tickers(table, optional=True),
        "cik": _codes(table, "cik", "cik str"),
        "sic": _codes(table, "sic", "sic code", "siccd"),
        "valid_from": table.dates("valid from", "from", "start date", "namedt", optional=True),
        "valid_to": table.dates(
            "valid to", "to", "end date", "nameenddt", "nameendt", optional=True
        ),
    }
    listings = [Listing(**row) for row in _accepted_rows(job, table, columns)]
    job.counts["changed"] += store_listings(job.store, listings)


def import_announcements(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject, (*TICKER, *_NEWS_DATE, *_KIND))
    columns = _dated_tickers(table)
    columns["kind"] = table.text(*_KIND, optional=True).map(column_key).map(_KINDS)
    table.reject(
        columns["kind"].isna(), f"is not one of {', '.join(NEWS_KINDS)}", table.find(*_KIND)
    )
    used = {table.find(*names) for names in (TICKER, _NEWS_DATE, _KIND)}
    if others := [name for name in table.columns if name not in used]:
        extras = records(table.frame(others))
        columns["extra"] = pd.Series(map(json.dumps, extras), table.cells.index, dtype="str")
        news = pd.DataFrame(columns)
        clashing = news.duplicated(["ticker", "date", "kind"]) & ~news.duplicated()
        table.reject(clashing, "an earlier row gives other values for this announcement")
    rows = _accepted_rows(job, table, columns)
    _store(job, "announcements", table, _with_stored_extras(job, rows) if others else rows)


def _with_stored_extras(job: Job, rows: list[Row]) -> list[Row]:
    """A further column keeps its stored value where a file lacks it or leaves it empty."""
    for row in rows:
        if stored := job.store.value(
            "SELECT extra FROM announcements WHERE (ticker, date, kind) = (:ticker, :date, :kind)",
            row,
        ):
            old, new = json.loads(stored), json.loads(row["extra"])
            given = {name: value for name, value in new.items() if value is not None}
            row["extra"] = json.dumps(new | old | given)
    return rows


def import_prosecutions(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject, (*TICKER, *_NEWS_DATE))
    _store(job, "prosecutions", table, _accepted_rows(job, table, _dated_tickers(table)))


def _dated_tickers(table: Table) -> dict[str, pd.Series]:
    return {"ticker": tickers(table), "date": required_dates(table, _NEWS_DATE)}


def _codes(table: Table, *aliases: str) -> pd.Series:
    codes = table.numbers(*aliases, optional=True)
    wrong = codes.notna() & ~(codes.between(0, 1e10) & (codes % 1 == 0))
    table.reject(wrong, "is not a code", table.find(*aliases))
    return codes.where(~wrong & (codes > 0)).astype("Int64")


def _store(job: Job, name: str, table: Table, rows: list[Row]) -> None:
    source = {"source": table.path.name}
    job.counts["changed"] += job.store.upsert(name, (row | source for row in rows), merge=True)


def _accepted_rows(job: Job, table: Table, columns: dict[str, pd.Series]) -> list[Row]:
    rows = pd.DataFrame(columns)[table.accepted]
    for name in rows.select_dtypes("datetime"):
        rows[name] = rows[name].dt.strftime("%Y-%m-%d")
    job.counts["rows"] += len(rows)
    return records(rows.mask(rows.eq("").fillna(False)))
