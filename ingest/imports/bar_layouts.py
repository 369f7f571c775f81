"""Read bars from the columns in which vendors export them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tippee.ingest.files import BadFile, plain_name
from tippee.ingest.imports.columns import DATE, TICKER, required_dates, tickers
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import Table
from tippee.kb.arrays import Floats
from tippee.kb.names import ticker_key

# `holder` is CRSP's PERMNO, which tells the firms that have had one ticker apart.
ROW = np.dtype(
    [("date", "M8[D]"), ("close", "f8"), ("volume", "f8"), ("line", "i4"), ("holder", "f4")]
)
BarRows = NDArray[np.void]

_ADJUSTED = ("adj close", "adjusted close")
_CLOSE = ("close", "close/last", "last", "px_last", "zamkniecie", "price")
# CRSP and Compustat give prices as they were, and the factors for later splits apart.
_UNADJUSTED = ("prc", "dlyprc", "prccd")
_PRICE_FACTOR = ("cfacpr", "dlycumfacpr", "ajexdi")
_VOLUME_FACTOR = ("cfacshr", "dlycumfacshr", "ajexdi")
_VOLUME = ("volume", "vol", "dlyvol", "cshtrd", "px_volume", "wolumen")
HEADINGS = (*TICKER, *DATE, *_CLOSE, *_UNADJUSTED, *_VOLUME)

_CRSP_MISSING_VOLUME = -99
_FLAG = r"[01](?:\.0)?|[A-Za-z]*"
_MAX_VOLUME = 1e15
_QUANTMOD_HEADING = re.compile(r"[A-Z0-9.]+\.(?:Open|High|Low|Close|Volume|Adjusted)")
# A table copied from Yahoo's page brings its tooltips along.
_TOOLTIP = re.compile(r"(?<=Close)\s.*adjusted for splits.*", re.S)
_TICKER_AS_NAME = re.compile(
    r"(?:\^\w+|[a-z]{1,5}|[A-Z][a-z]{1,3}|[A-Z0-9]{1,6})(?:[.=-][A-Za-z]{1,3}){0,2}"
)
_NOT_A_TICKER = re.compile(r"[Bb]ars|[Dd]ata|[Pp]rices?|[Ss]tocks?|table|daily|(19|20)\d\d")


def read_rows(job: Job, tables: Iterable[Table]) -> Iterator[tuple[str, BarRows]]:
    """Each ticker's rows in each part of one file, without those that cannot be read."""
    for named, table in _by_stock(tables):
        if job.ticker and (named or table.find(*TICKER)):
            raise BadFile(table.path, "it names its tickers, so --ticker does not apply")
        if named or job.ticker or not table.find(*TICKER, "permno"):
            ticker = ticker_key(job.ticker or named) or _file_ticker(table.path)
            yield ticker, _rows(job, table, is_index=ticker.startswith("^"))
            continue
        symbols, rows = tickers(table).cat, _rows(job, table)
        codes = symbols.codes.to_numpy()[table.cells.index.get_indexer(pd.Index(rows["line"]))]
        order = np.argsort(codes, kind="stable")
        present, starts = np.unique(codes[order], return_index=True)
        yield from zip(symbols.categories[present], np.split(rows[order], starts[1:]), strict=False)


def _by_stock(tables: Iterable[Table]) -> Iterator[tuple[str, Table]]:
    """A table with columns for each stock, as one table for each; any other as it is."""
    owners: list[str] = []
    for table in tables:
        cells, headings = table.cells, table.cells.columns.tolist()
        if headings[0] == "Price" and cells.iloc[:2, 0].tolist() == ["Ticker", "Date"]:
            # yfinance heads its dates "Price", and spends two more rows on the tickers and "Date".
            owners, cells = cells.iloc[0].tolist(), cells.iloc[2:]
        elif _is_quantmods(headings):
            owners, _, headings = map(
                list, zip(*(h.rpartition(".") for h in headings), strict=True)
            )
        if not owners:
            plain = [_TOOLTIP.sub("", name) for name in headings]
            yield (
                "",
                table if plain == headings else table.with_cells(cells.set_axis(plain, axis=1)),
            )
        for ticker in dict.fromkeys(filter(None, owners[1:])):
            own = [place for place, owner in enumerate(owners) if place and owner == ticker]
            names = ["Date", *(headings[place] for place in own)]
            yield ticker, table.with_cells(cells.iloc[:, [0, *own]].set_axis(names, axis=1))


def _is_quantmods(headings: list[str]) -> bool:
    return len(headings) > 1 and all(map(_QUANTMOD_HEADING.fullmatch, headings[1:]))


def _rows(job: Job, table: Table, is_index: bool = False) -> BarRows:
    dates, close = required_dates(table), _close(table)
    volume = _volume(table, optional=is_index)
    if is_index:
        volume = np.where(np.isnan(close), volume, np.nan_to_num(volume))
    table.reject(np.isnan(volume) & ~np.isnan(close), "it has a price but no volume")
    accepted = table.accepted.to_numpy()
    # Vendors write a row of nulls for a day on which the stock did not trade.
    if blank := int((accepted & np.isnan(volume)).sum()):
        job.counts["blank_days"] += blank
    kept = accepted & ~np.isnan(volume)
    holders = table.numbers("permno") if table.find("permno") else np.full(len(kept), np.nan)
    columns = (dates, np.where(close > 0, close, np.nan), volume, table.cells.index, holders)
    rows = np.empty(kept.sum(), ROW)
    for name, column in zip(ROW.names or (), columns, strict=True):
        rows[name] = np.asarray(column)[kept]
    return rows


def _close(table: Table) -> Floats:
    if table.find(*_UNADJUSTED) and not table.is_chosen("close"):
        # CRSP negates a price that is a bid-ask midpoint.
        return np.abs(table.numbers(*_UNADJUSTED).to_numpy()) / _factor(table, _PRICE_FACTOR)
    # In R's exports this is a price, and in others a flag.
    is_price = table.find("adjusted") and not table.text("adjusted").str.fullmatch(_FLAG).all()
    adjusted = (*_ADJUSTED, "adjusted") if is_price else _ADJUSTED
    names: tuple[str, ...] = (*adjusted, *_CLOSE) if table.find(*adjusted, *_CLOSE) else _CLOSE
    close = table.numbers(*names).to_numpy()
    if np.isnan(close).all() and table.find(*_CLOSE):
        names, close = _CLOSE, table.numbers(*_CLOSE).to_numpy()
    table.reject(close < 0, "is not a price", table.find(*names))
    return close


def _volume(table: Table, optional: bool) -> Floats:
    column = table.find("adj volume", *_VOLUME) or _VOLUME[0]
    volume: Floats = table.numbers(column, optional=optional).to_numpy()
    if table.find(*_UNADJUSTED):
        known = np.where(volume == _CRSP_MISSING_VOLUME, np.nan, volume)
        volume = known * _factor(table, _VOLUME_FACTOR)
    table.reject((volume < 0) | (volume > _MAX_VOLUME), "is not a volume", column)
    return volume


def _factor(table: Table, aliases: tuple[str, ...]) -> Floats:
    factor = table.numbers(*aliases, optional=True)
    return np.where(factor > 0, factor, 1)


def _file_ticker(path: Path) -> str:
    # Stooq saves aapl_us_d.csv, and a browser's second download is AAPL (1).csv.
    name = re.sub(r"(_us)?_d$| \(\d+\)$", "", plain_name(path).stem)
    if not _TICKER_AS_NAME.fullmatch(name) or _NOT_A_TICKER.fullmatch(name):
        raise BadFile(
            path,
            "it has no ticker column, and its name is not a ticker as AAPL.csv is; give --ticker",
        )
    return ticker_key(name)
