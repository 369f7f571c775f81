"""Import daily bars as Yahoo, Stooq, Tiingo and CRSP export them."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tippee.ingest.files import BadFile, BadRow, plain_name
from tippee.ingest.imports.columns import DATE, TICKER, TICKER_SHAPE, required_dates, tickers
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import Table, read_tables
from tippee.kb.arrays import Floats, Mask
from tippee.kb.bars import Bars, load_bars, store_bars
from tippee.kb.names import ticker_key
from tippee.kb.progress import track

_CLOSE = ("close", "close/last", "last", "zamkniecie", "price")
_CRSP_CLOSE = ("prc", "dlyprc")
_VOLUME = ("volume", "vol", "dlyvol", "wolumen")
_HEADINGS = (*TICKER, *DATE, *_CLOSE, *_CRSP_CLOSE, *_VOLUME)
_NOT_A_TICKER = re.compile(
    r"[_ ]|[A-Za-z]{7}|^([Bb]ars|[Dd]ata|[Pp]rices?|[Qq]uotes|[Ss]tocks?|table)$"
)
_CRSP_MISSING_VOLUME = -99
_MAX_VOLUME = 1e15
# Two exports of one series differ by rounding; a split or a dividend moves it further.
_SAME = 1e-4
# More disagreements than this are not slips, but another series.
_SLIPS = 10
_ROW = np.dtype([("date", "M8[D]"), ("close", "f8"), ("volume", "f8"), ("line", "i4")])


def import_bars(job: Job, path: Path) -> None:
    parts: dict[str, list[NDArray[np.void]]] = defaultdict(list)
    known_bad = job.counts["rejected"]
    for table in read_tables(path, job.options, job.reject, _HEADINGS):
        for ticker, rows in _read_rows(job, table).items():
            parts[ticker].append(rows)
    # Otherwise a stored bar would go for the sake of a row that could not be read.
    replace = job.replace and job.counts["rejected"] == known_bad
    for ticker in track(sorted(parts), path.name):
        rows = _one_row_a_day(job, path, ticker, np.concatenate(parts.pop(ticker)))
        if len(rows):
            bars = Bars(ticker, rows["date"], rows["close"], rows["volume"])
            _store(job, path, bars, rows["line"], replace and ticker not in job.seen)


def _read_rows(job: Job, table: Table) -> dict[str, NDArray[np.void]]:
    ticker = _yfinance_ticker(table)
    symbols = tickers(table) if table.find(*TICKER, "permno") else None
    close_column = table.find("adj close", "adjusted close", *_CLOSE) or _CLOSE[0]
    volume_column = table.find("adj volume", *_VOLUME) or _VOLUME[0]
    dates = required_dates(table)
    close, volume = _close_and_volume(table, close_column, volume_column)
    table.reject(close < 0, "is not a price", close_column)
    table.reject((volume < 0) | (volume > _MAX_VOLUME), "is not a volume", volume_column)
    table.reject(np.isnan(volume) & ~np.isnan(close), "it has a price but no volume")
    # Vendors write a row of nulls for a day on which the stock did not trade.
    accepted = table.accepted.to_numpy()
    if blank := int((accepted & np.isnan(volume)).sum()):
        job.counts["blank_days"] += blank
    kept = accepted & ~np.isnan(volume)
    columns = (dates, np.where(close > 0, close, np.nan), volume, table.cells.index)
    rows = np.empty(kept.sum(), _ROW)
    for name, column in zip(_ROW.names or (), columns, strict=True):
        rows[name] = np.asarray(column)[kept]
    if symbols is None:
        return {ticker or _file_ticker(table.path): rows}
    groups = symbols[kept].groupby(symbols[kept]).indices
    return {str(symbol): rows[positions] for symbol, positions in groups.items()}


def _close_and_volume(table: Table, close_column: str, volume_column: str) -> tuple[Floats, Floats]:
    volume = table.numbers(volume_column).to_numpy()
    if not table.find(*_CRSP_CLOSE):
        return table.numbers(close_column).to_numpy(), volume
    # CRSP negates a price that is a bid-ask midpoint, and gives the split factors apart.
    close = np.abs(table.numbers(*_CRSP_CLOSE).to_numpy())
    traded = np.where(volume == _CRSP_MISSING_VOLUME, np.nan, volume)
    return (
        close / _factor(table, "cfacpr", "dlycumfacpr"),
        traded * _factor(table, "cfacshr", "dlycumfacshr"),
    )


def _factor(table: Table, *aliases: str) -> Floats:
    factor = table.numbers(*aliases, optional=True)
    return np.where(factor > 0, factor, 1)


def _yfinance_ticker(table: Table) -> str | None:
    """yfinance heads its dates "Price", and spends two more rows on the ticker and "Date"."""
    if table.cells.iloc[:2, 0].tolist() != ["Ticker", "Date"]:
        return None
    ticker = table.cells.iloc[0, 1]
    table.cells = table.cells.iloc[2:].rename(columns={"Price": "Date"})
    table.accepted = table.accepted.iloc[2:]
    return ticker_key(str(ticker))


def _file_ticker(path: Path) -> str:
    # Stooq saves aapl_us_d.csv, and a browser's second download is AAPL (1).csv.
    name = re.sub(r"(_us)?_d$| \(\d+\)$", "", plain_name(path).stem)
    ticker = ticker_key(name)
    if not TICKER_SHAPE.fullmatch(ticker) or _NOT_A_TICKER.search(name):
        raise BadFile(path, "it has no ticker column, and its name is not a ticker as AAPL.csv is")
    return ticker


def _one_row_a_day(job: Job, path: Path, ticker: str, rows: NDArray[np.void]) -> NDArray[np.void]:
    rows = rows[np.argsort(rows["date"], kind="stable")]
    _, firsts, day = np.unique(rows["date"], return_index=True, return_inverse=True)
    if len(firsts) == len(rows):
        return rows
    first = rows[firsts][day]
    clash = _differ(rows["close"], first["close"]) | _differ(rows["volume"], first["volume"])
    if clash.sum() > _SLIPS:
        problem = (
            f"{ticker} has several bars a day, so its {len(rows):,} rows were left out;"
            " give daily bars, and each share class its own ticker (CRSP's TSYMBOL)"
        )
        job.reject(BadRow(path, rows["line"][clash][0], problem))
        return rows[:0]
    for row, other in zip(rows[clash], first[clash], strict=True):
        problem = f"line {other['line']} gives another bar for {row['date']}"
        job.reject(BadRow(path, row["line"], problem))
    return rows[firsts]


def _store(job: Job, path: Path, bars: Bars, lines: NDArray[np.int32], replace: bool) -> None:
    source = job.store.value("SELECT source FROM series WHERE ticker = ?", [bars.ticker])
    job.seen[bars.ticker] = (str(path), "")
    if source and not replace:
        stored = load_bars(job.store, bars.ticker, str(bars.dates[0]), str(bars.dates[-1]))
        _, old, new = np.intersect1d(stored.dates, bars.dates, True, return_indices=True)
        # An empty close is no reason to forget a stored one.
        bars.close[new] = np.where(np.isnan(bars.close[new]), stored.close[old], bars.close[new])
        clash = _differ(np.rint(bars.volume[new]), stored.volume[old])
        clash |= _differ(bars.close[new], stored.close[old]) & ~np.isnan(stored.close[old])
        # A few mended cells in the same file are a correction; more would splice two scales.
        if clash.any() and (source != path.name or clash.sum() > min(_SLIPS, len(clash) / 2)):
            first = new[clash][0]
            problem = (
                f"{bars.ticker} on {bars.dates[first]} differs from the bars stored from {source},"
                f" so its {len(bars):,} rows were left out; --replace swaps the stored series"
                " for one from a file without bad rows"
            )
            job.reject(BadRow(path, lines[first], problem))
            return
    job.counts["rows"] += len(bars)
    job.counts["changed"] += store_bars(job.store, bars, path.name, replace=replace)


def _differ(first: Floats, second: Floats) -> Mask:
    return ~np.isclose(first, second, rtol=_SAME, equal_nan=True)
