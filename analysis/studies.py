"""Event studies: abnormal return and volume around any set of dated events."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tippee.kb.arrays import Days, Floats, around, log_or_nan
from tippee.kb.bars import DAY, Bars, load_bars, trading_positions
from tippee.kb.entities import Event
from tippee.kb.errors import TippeeError
from tippee.kb.names import ticker_key
from tippee.kb.progress import track
from tippee.kb.records import MARKET_INDEX
from tippee.kb.store import Store

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# What is normal is learnt from this many trading days, which end a little before the window.
NORMAL_DAYS, GAP_DAYS, MIN_NORMAL_DAYS = 200, 10, 60


@dataclass(frozen=True)
class EventStudy:
    """Each event's daily figures, as a row by event and a column by trading day from it."""

    abnormal_return: pd.DataFrame
    abnormal_volume: pd.DataFrame
    # The events that could not be studied, with a `reason`.
    skipped: pd.DataFrame
    simulated: bool

    def by_event(self) -> pd.DataFrame:
        """Each event's cumulative abnormal return and mean abnormal log volume."""
        return pd.DataFrame(
            {
                "car": self.abnormal_return.sum(axis=1),
                "abnormal_volume": self.abnormal_volume.mean(axis=1),
            }
        )

    def by_day(self) -> pd.DataFrame:
        """Means over the events, each with its standard error across them."""
        measures = {
            "abnormal_return": self.abnormal_return,
            "car": self.abnormal_return.cumsum(axis=1),
            "abnormal_volume": self.abnormal_volume,
        }
        columns: dict[str, pd.Series] = {}
        for name, values in measures.items():
            columns |= {name: values.mean(), f"{name}_se": values.sem()}
        return pd.DataFrame(columns).rename_axis("day")

    def summary(self) -> str:
        events, days = self.by_event(), self.abnormal_return.columns
        if events.empty:
            reasons = self.skipped["reason"].value_counts().items()
            return "No event could be studied." + "".join(f" {n:,}: {why}." for why, n in reasons)
        mean, error = events.mean(), events.sem()
        return "\n".join(
            [
                f"{'Simulated data. ' if self.simulated else ''}{len(events):,} events"
                f" ({len(self.skipped):,} skipped), days {days[0]:+} to {days[-1]:+}",
                f"Cumulative abnormal return: {mean['car']:+.1%}"
                f" (standard error {error['car']:.1%})",
                f"Abnormal log volume a day: {mean['abnormal_volume']:+.2f}"
                f" (standard error {error['abnormal_volume']:.2f})",
            ]
        )

    def chart(self) -> "Figure":
        from tippee.analysis.charts.studies import study_chart

        return study_chart(self.by_day(), len(self.abnormal_return), simulated=self.simulated)


def event_study(
    kb: Store, events: Event | Iterable[Event] | pd.DataFrame, window: tuple[int, int] = (-20, 5)
) -> EventStudy:
    """Study events, or a DataFrame with `ticker` and `date` (or `announced`).

    Abnormal return is the simple return less that of a market model on the S&P 500. Abnormal
    volume is log volume less its mean. Both are fitted before the window. An event whose day is
    inferred is skipped, since that day may have been chosen for its large move.
    """
    if not isinstance(kb, Store):
        raise TippeeError("The first argument is the open base: KnowledgeBase(path).")
    if window[0] > window[1]:
        raise TippeeError(f"The window {window} ends before it starts.")
    index = load_bars(kb, MARKET_INDEX)
    if not len(index):
        raise TippeeError(f"An event study needs the bars of the index, {MARKET_INDEX}.")
    wanted = _dated_tickers([events] if isinstance(events, Event) else events)
    days = np.arange(window[0], window[1] + 1)
    returns, volumes = np.full((2, len(wanted), len(days)), np.nan)
    usable = wanted["reason"].isna().to_numpy()
    groups = wanted["ticker"].where(usable).to_frame().groupby("ticker").indices
    for ticker, rows in track(groups.items(), "Studying events"):
        dates = wanted["date"].to_numpy()[rows].astype("datetime64[D]")
        returns[rows], volumes[rows] = _abnormal(kb, str(ticker), index, dates, days)
    studied = np.isfinite(returns).all(axis=1)
    wanted.loc[usable & ~studied, "reason"] = "too few bars"
    keys = pd.MultiIndex.from_frame(wanted.loc[studied, ["ticker", "date"]])
    return EventStudy(
        pd.DataFrame(returns[studied], keys, days),
        pd.DataFrame(volumes[studied], keys, days),
        wanted[~studied],
        kb.simulated,
    )


def _dated_tickers(events: Iterable[Event] | pd.DataFrame) -> pd.DataFrame:
    if not isinstance(events, pd.DataFrame):
        columns = ["ticker", "announced", "announced_basis"]
        events = pd.DataFrame([event.row for event in events], columns=columns)
    events = events.rename(columns=lambda name: str(name).lower())
    dated = next((name for name in ("date", "announced") if name in events), None)
    if not dated or "ticker" not in events:
        raise TippeeError("The events need the columns ticker and date.")
    wanted = pd.DataFrame(
        {
            "ticker": events["ticker"].map(ticker_key, na_action="ignore"),
            "date": events[dated].astype("str").str[:10],
            "reason": None,
        }
    )
    exact = pd.to_datetime(wanted["date"], format="%Y-%m-%d", errors="coerce").notna()
    if "announced_basis" in events:
        wanted.loc[events["announced_basis"] == "inferred", "reason"] = "inferred day"
    wanted.loc[wanted.duplicated(), "reason"] = "repeats another event"
    wanted.loc[~exact, "reason"] = "no day written as YYYY-MM-DD"
    wanted.loc[wanted["ticker"].isna(), "reason"] = "no ticker"
    return wanted


def _abnormal(
    store: Store, ticker: str, index: Bars, dates: Days, days: NDArray[np.int64]
) -> tuple[Floats, Floats]:
    """Both measures for one stock's events, counting days on the index's calendar."""
    normal_days = np.arange(-NORMAL_DAYS, 0) + days[0] - GAP_DAYS
    since = dates.min() + (2 * normal_days[0] - 10) * DAY
    until = dates.max() + (2 * abs(days[-1]) + 10) * DAY
    bars = load_bars(store, ticker, str(since), str(until))
    _, market_days, own_days = np.intersect1d(index.dates, bars.dates, True, return_indices=True)
    close, volume = np.full((2, len(index)), np.nan)
    close[market_days], volume[market_days] = bars.close[own_days], bars.volume[own_days]
    stock, market = (np.append(np.nan, c[1:] / c[:-1] - 1) for c in (close, index.close))
    log_volume = log_or_nan(volume)
    centre = trading_positions(index.dates, dates)

    def at(values: Floats, offsets: NDArray[np.int64]) -> "np.ma.MaskedArray":
        return np.ma.masked_invalid(around(values, centre, offsets))

    # Adding the other series times zero masks the days on which either is missing.
    y, x = at(stock + 0 * market, normal_days), at(market + 0 * stock, normal_days)
    y[y.count(axis=1) < MIN_NORMAL_DAYS] = np.ma.masked
    x_mean, y_mean = x.mean(axis=1)[:, None], y.mean(axis=1)[:, None]
    beta = (((x - x_mean) * (y - y_mean)).mean(axis=1) / x.var(axis=1))[:, None]
    returns = at(stock, days) - y_mean - beta * (at(market, days) - x_mean)
    volumes = at(log_volume, days) - at(log_volume, normal_days).mean(axis=1)[:, None]
    return returns.filled(np.nan), volumes.filled(np.nan)
