"""Import lists of companies, announcements and prosecutions."""

import json
from pathlib import Path

import pandas as pd

from tippee.ingest.files import column_key
from tippee.ingest.imports.columns import DATE, TICKER, required_dates, tickers
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import Table, read_table
from tippee.kb.frames import plain_rows, records
from tippee.kb.listings import store_listings
from tippee.kb.records import NEWS_KINDS, Listing
from tippee.kb.schema import TABLES

_NAME = ("name", "company", "company name", "title", "comnam", "conm")
_VALID_TO = ("valid to", "to", "end date", "nameenddt", "nameendt")
_KIND = ("kind", "type", "event type", "event")
# A plain "date" beside one of the others may be that of a filing or a fiscal quarter.
_NEWS_DATE = ("announced", "announcement date", "event date", "anndats", "rdq", *DATE)
_ROWS_AT_ONCE = 50_000
_KINDS = {kind: kind for kind in NEWS_KINDS} | {
    "": "unknown",
    "na": "unknown",
    "fda": "regulatory",
    **dict.fromkeys(("earning", "earningsrelease", "earningsannouncement", "results"), "earnings"),
    **dict.fromkeys(
        ("mergers", "takeover", "acquisition", "ma", "tenderoffer", "buyout"), "merger"
    ),
}


def import_companies(job: Job, path: Path) -> None:
    table = read_table(
        path, job.options, job.reject, (*_NAME, *TICKER, "cik", "sic", "valid from", "valid to")
    )
    names = table.text(*_NAME)
    table.reject(names == "", "it has no name")
    columns = {
        "name": names,
        "ticker": tickers(table, optional=True),
        "cik": _codes(table, "cik", "cik str"),
        "sic": _codes(table, "sic", "sic code", "siccd"),
        "valid_from": table.dates("valid from", "from", "start date", "namedt", optional=True),
        "valid_to": _ends(table),
    }
    table.reject(columns["valid_from"] > columns["valid_to"], "it ends before it begins")
    listings = [Listing(**row) for row in records(_accepted(job, table, columns))]
    job.counts["changed"] += store_listings(job.store, listings)


def _ends(table: Table) -> pd.Series:
    """Databases write the year 9999 for what has not ended."""
    if name := table.find(*_VALID_TO):
        table.cells[name] = table.cells[name].mask(
            table.text(name).str.match(r"9999|\d\d\W?\w{2,3}\W?9999")
        )
    return table.dates(*_VALID_TO, optional=True)


def import_announcements(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject, (*TICKER, *_NEWS_DATE, *_KIND))
    columns = _dated_tickers(table)
    columns["kind"] = table.text(*_KIND, optional=True).astype("category").map(_kind).astype("str")
    table.reject(
        columns["kind"].isna(), f"is not one of {', '.join(NEWS_KINDS)}", table.find(*_KIND)
    )
    used = {table.find(*TICKER), _news_date(table), table.find(*_KIND)}
    if others := [name for name in table.columns if name not in used]:
        extras = records(table.frame(others))
        columns["extra"] = pd.Series(map(json.dumps, extras), table.cells.index, dtype="str")
        news = pd.DataFrame(columns)
        clashing = news.duplicated(["ticker", "date", "kind"]) & ~news.duplicated()
        table.reject(clashing, "an earlier row gives other values for this announcement")
        columns["extra"] = _with_stored_extras(job, news[table.accepted])
    _store(job, "announcements", table, columns)


def _kind(written: str) -> str | None:
    return _KINDS.get(column_key(written))


def _with_stored_extras(job: Job, news: pd.DataFrame) -> "pd.Series[str]":
    """A further column keeps its stored value where a file lacks it or leaves it empty."""
    sql = "SELECT extra FROM announcements WHERE (ticker, date, kind) = (?, ?, ?)"
    merged = []
    for *key, extra in plain_rows(news.astype("str")):
        if stored := job.store.value(sql, key):
            old, new = json.loads(stored), json.loads(extra)
            given = {name: value for name, value in new.items() if value is not None}
            extra = json.dumps(new | old | given)
        merged.append(extra)
    return pd.Series(merged, news.index, dtype="str")


def import_prosecutions(job: Job, path: Path) -> None:
    table = read_table(path, job.options, job.reject, (*TICKER, *_NEWS_DATE))
    _store(job, "prosecutions", table, _dated_tickers(table))


def _news_date(table: Table) -> str:
    """The heading of the day of the news. A column "announced" may hold only yes and no."""
    name = table.find(*_NEWS_DATE) or "date"
    return name if table.text(name)[:100].str.contains("[0-9]").any() else table.find(*DATE) or name


def _dated_tickers(table: Table) -> dict[str, pd.Series]:
    return {
        "ticker": tickers(table),
        "date": required_dates(table, (_news_date(table),)),
    }


def _codes(table: Table, *aliases: str) -> pd.Series:
    codes = table.numbers(*aliases, optional=True)
    wrong = codes.notna() & ~(codes.between(0, 1e10) & (codes % 1 == 0))
    table.reject(wrong, "is not a code", table.find(*aliases))
    return codes.where(~wrong & (codes > 0)).astype("Int64")


def _store(job: Job, name: str, table: Table, columns: dict[str, pd.Series]) -> None:
    """An empty cell keeps what is stored."""
    rows = _accepted(job, table, columns).assign(source=table.path.name)
    rows = rows.reindex(columns=TABLES[name].column_names)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = plain_rows(rows[start : start + _ROWS_AT_ONCE])
        job.counts["changed"] += job.store.upsert_tuples(name, some, merge=True)


def _accepted(job: Job, table: Table, columns: dict[str, pd.Series]) -> pd.DataFrame:
    rows = pd.DataFrame(columns)[table.accepted]
    for name in rows.select_dtypes("datetime"):
        rows[name] = rows[name].astype("str")
    job.counts["rows"] += len(rows)
    return rows.mask(rows.eq("").fillna(False))
