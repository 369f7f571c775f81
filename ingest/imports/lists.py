"""Import lists of companies, announcements and prosecutions."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from tippee.ingest.files import column_key
from tippee.ingest.imports.columns import DATE, TICKER, required_dates, tickers
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import Table, read_table
from tippee.kb.listings import store_listings
from tippee.kb.records import NEWS_KINDS, Listing

_KIND = ("kind", "type", "event type", "event")
_NEWS_DATE = (*DATE, "announced", "announcement date", "event date")
_KINDS = {kind: kind for kind in NEWS_KINDS} | {
    "": "unknown",
    "earning": "earnings",
    **dict.fromkeys(("takeover", "acquisition", "ma", "tenderoffer", "buyout"), "merger"),
}


def import_companies(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject)
    names = table.text("name", "company", "company name", "title", "comnam", "conm")
    table.reject(names == "", "it has no name")
    columns = {
        "name": names,
        "ticker": tickers(table, optional=True),
        "cik": _codes(table, "cik", "cik str"),
        "sic": _codes(table, "sic", "sic code", "siccd"),
        "valid_from": table.dates("valid from", "from", "start date", "namedt", optional=True),
        "valid_to": table.dates("valid to", "to", "end date", "nameenddt", optional=True),
    }
    listings = [Listing(**row) for row in _accepted_rows(job, table, columns)]
    job.counts["changed"] += store_listings(job.store, listings)


def import_announcements(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject)
    columns = _dated_tickers(table)
    columns["kind"] = table.text(*_KIND, optional=True).map(column_key).map(_KINDS)
    table.reject(
        columns["kind"].isna(), f"is not one of {', '.join(NEWS_KINDS)}", table.find(*_KIND)
    )
    used = {table.find(*names) for names in (TICKER, _NEWS_DATE, _KIND)}
    if others := [name for name in table.columns if name not in used]:
        extras = _records(table.frame(others))
        columns["extra"] = pd.Series(map(json.dumps, extras), table.cells.index, dtype="str")
        rows = pd.DataFrame(columns)
        clashing = rows.duplicated(["ticker", "date", "kind"]) & ~rows.duplicated()
        table.reject(clashing, "an earlier row gives other values for this announcement")
    _store(job, "announcements", table, columns)


def import_prosecutions(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject)
    _store(job, "prosecutions", table, _dated_tickers(table))


def _dated_tickers(table: Table) -> dict[str, pd.Series]:
    return {"ticker": tickers(table), "date": required_dates(table, _NEWS_DATE)}


def _codes(table: Table, *aliases: str) -> pd.Series:
    codes = table.numbers(*aliases, optional=True)
    wrong = codes.notna() & ~(codes.between(0, 1e10) & (codes % 1 == 0))
    table.reject(wrong, "is not a code", table.find(*aliases))
    return codes.where(~wrong & (codes > 0)).astype("Int64")


def _store(job: Job, name: str, table: Table, columns: dict[str, pd.Series]) -> None:
    rows = (row | {"source": table.path.name} for row in _accepted_rows(job, table, columns))
    job.counts["changed"] += job.store.upsert(name, rows, merge=True)


def _accepted_rows(job: Job, table: Table, columns: dict[str, pd.Series]) -> list[dict[str, Any]]:
    rows = pd.DataFrame(columns)[table.accepted]
    for name in rows.select_dtypes("datetime"):
        rows[name] = rows[name].dt.strftime("%Y-%m-%d")
    job.counts["rows"] += len(rows)
    return _records(rows.mask(rows.eq("").fillna(False)))


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    plain = frame.astype(object).where(frame.notna(), None)
    return [dict(zip(frame.columns, row, strict=True)) for row in plain.to_numpy().tolist()]
