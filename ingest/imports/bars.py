"""Import daily bars: one a day for each ticker, from one firm and on one scale."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tippee.ingest.files import BadRow
from tippee.ingest.imports.bar_layouts import HEADINGS, BarRows, read_rows
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import read_tables
from tippee.kb.arrays import Floats, Mask
from tippee.kb.bars import DAY, Bars, load_bars, store_bars
from tippee.kb.progress import track

# Two exports of one series differ by rounding; a split or a dividend moves it further.
_SAME = 1e-4
# More disagreements than this are not slips, but another series.
_SLIPS = 10
# More bars than this, never closer than in two weeks with holidays, are not daily.
_FEW, _SHORT_WEEK = 5, 4 * DAY


def import_bars(job: Job, path: Path) -> None:
    parts: dict[str, list[BarRows]] = defaultdict(list)
    known_bad = job.counts["rejected"]
    for ticker, rows in read_rows(job, read_tables(path, job.options, job.reject, HEADINGS)):
        parts[ticker].append(rows)
    # Otherwise a stored bar would go for the sake of a row that could not be read.
    replace = job.replace and job.counts["rejected"] == known_bad
    for ticker in track(sorted(parts), path.name):
        rows = _one_row_a_day(job, path, ticker, np.concatenate(parts.pop(ticker)))
        rows = _latest_holders(job, path, ticker, rows)
        if len(rows):
            bars = Bars(ticker, rows["date"], rows["close"], rows["volume"])
            _store(job, path, bars, rows["line"], replace and ticker not in job.seen)


def _one_row_a_day(job: Job, path: Path, ticker: str, rows: BarRows) -> BarRows:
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


def _latest_holders(job: Job, path: Path, ticker: str, rows: BarRows) -> BarRows:
    """As with vendors, a ticker's series is that of the last firm that had it."""
    earlier: Mask = ~np.isnan(rows["holder"])
    known = rows["holder"][earlier]
    earlier[earlier] = known != known[-1:]
    if earlier.any():
        problem = (
            f"{ticker} was another firm's ticker (PERMNO {rows['holder'][earlier][0]:.0f}) in"
            f" {earlier.sum():,} rows; give that firm a ticker of its own"
        )
        job.reject(BadRow(path, rows["line"][earlier][0], problem))
    return rows[~earlier]


def _store(job: Job, path: Path, bars: Bars, lines: NDArray[np.int32], replace: bool) -> None:
    source = job.store.value("SELECT source FROM series WHERE ticker = ?", [bars.ticker])
    if not source and len(bars) > _FEW and np.diff(bars.dates).min() >= _SHORT_WEEK:
        problem = f"{bars.ticker} has weekly or monthly bars, which were left out; give daily ones"
        job.reject(BadRow(path, lines[0], problem))
        return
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
    job.tickers.add(bars.ticker)
    job.counts["rows"] += len(bars)
    job.counts["changed"] += store_bars(job.store, bars, path.name, replace=replace)


def _differ(first: Floats, second: Floats) -> Mask:
    return ~np.isclose(first, second, rtol=_SAME, equal_nan=True)
