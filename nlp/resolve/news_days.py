"""Find the day of a piece of news in the market data, where a release does not state it."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from tippee.kb.bars import trading_positions
from tippee.nlp.resolve.market import Market
from tippee.nlp.resolve.timeline import first_day, precision

_DAYS_AFTER_TRADE = 45
_USUAL_DAYS, _FEWEST_USUAL_DAYS = 60, 20
# A day stands out by its volume and its move together, each against what is usual for the stock.
_LEAST_VOLUME, _LEAST_MOVE, _LEAD = 2.5, 3.0, 2.0
_LEAST_TAKEOVER = 50.0


@dataclass(frozen=True)
class NewsDay:
    day: str
    note: str


def infer_news_day(
    market: Market, ticker: str, kind: str, announced: str | None, first_trade: str | None
) -> NewsDay | None:
    """The one day that fits a stated month, or that follows a stated trade; else None."""
    if not (window := _window(announced, first_trade)):
        return None
    start, end, stated = window
    listed = sorted(
        {
            day
            for day, listed_kind in market.announcements(ticker)
            if start.isoformat() <= day <= end.isoformat() and listed_kind == kind
        }
    )
    if len(listed) == 1:
        return NewsDay(listed[0], f"the only listed announcement of its kind {stated}")
    days, surprise = _surprises(market, ticker, start, end)
    if surprise.max(initial=0) <= _least(kind):
        return None
    peak = int(surprise.argmax())
    # A stock stays busy for days after its news, so only days away from the peak are rivals.
    rivals = np.delete(surprise, np.s_[max(peak - 1, 0) : peak + 3])
    if surprise[peak] < _LEAD * rivals.max(initial=0):
        return None
    return NewsDay(str(days[peak]), f"the day of outstanding volume and price change {stated}")


def reacted(market: Market, ticker: str, kind: str, announced: str | None) -> bool:
    """Whether the bars show news on the stated day, which another company's bars would not."""
    if not announced or precision(announced) != "day":
        return False
    day = first_day(announced)
    _, surprise = _surprises(market, ticker, day, day + timedelta(5))
    return bool(surprise[:2].max(initial=0) > _least(kind))


def has_bar(market: Market, ticker: str | None, announced: str | None) -> bool:
    if not (ticker and announced and precision(announced) == "day"):
        return False
    day = first_day(announced)
    bars = market.bars(ticker, str(day - timedelta(7)), str(day + timedelta(7)))
    return bool(trading_positions(bars.dates, [announced])[0] > 0)


def _least(kind: str) -> float:
    return _LEAST_TAKEOVER if kind == "merger" else 0


def _window(announced: str | None, first_trade: str | None) -> tuple[date, date, str] | None:
    traded = first_trade and precision(first_trade) != "year" and _extent(first_trade)
    if announced and precision(announced) == "month":
        start, end = _extent(announced)
        return max(start, traded[0]) if traded else start, end, f"in {announced}"
    if not traded or precision(announced) == "day":
        return None
    start, end = traded[0], traded[1] + timedelta(_DAYS_AFTER_TRADE)
    if announced:
        start, end = max(start, _extent(announced)[0]), min(end, _extent(announced)[1])
    return start, end, f"within {_DAYS_AFTER_TRADE} days of a first trade in {first_trade}"


def _extent(when: str) -> tuple[date, date]:
    period = np.datetime64(when)
    return first_day(when), first_day(str(period + 1)) - timedelta(1)


def _surprises(
    market: Market, ticker: str, start: date, end: date
) -> tuple[NDArray[np.datetime64], NDArray[np.float64]]:
    """The trading days from start to end, and how far each stands out: 0 for an ordinary one."""
    bars = market.bars(ticker, str(start - timedelta(2 * _USUAL_DAYS)), str(end))
    first = int(np.searchsorted(bars.dates, np.datetime64(start)))
    if first <= _FEWEST_USUAL_DAYS:
        return bars.dates[:0], np.zeros(0)
    usual = slice(max(first - _USUAL_DAYS, 1), first)
    with np.errstate(divide="ignore", invalid="ignore"):
        moves = np.nan_to_num(np.abs(np.diff(np.log(bars.close), prepend=np.nan)), posinf=0)
    volume = bars.volume[first:] / max(float(np.median(bars.volume[usual])), 1)
    move = moves[first:] / max(float(np.median(moves[usual])), 0.002)
    outstanding = (volume >= _LEAST_VOLUME) & (move >= _LEAST_MOVE)
    return bars.dates[first:], np.where(outstanding, volume * move, 0)
