"""Date a firm's earnings and takeover news from its filings and its bars."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

import numpy as np

from tippee.ingest.web.clock import days_before
from tippee.kb.arrays import Indexes
from tippee.kb.bars import DAY, Bars, trading_positions
from tippee.kb.market import Filing

# Results of operations: item 12 from March 2003, item 2.02 since August 2004.
_EARNINGS_ITEMS = {"2.02", "12"}
_AGREEMENT_ITEM = "1.01"
_OTHER_NEWS_ITEMS = {"8.01", "5"}
_PROXIES = {"PREM14A", "DEFM14A", "PREM14C", "DEFM14C"}
_TENDERS = {"SC 14D9", "SC TO-T", "SC 14D1", "SC 13E3"}
_DEAL_TALK = {"425", "SC14D9C", "SC TO-C"}
# Filed on the day of most deals, but also for any annual meeting.
_SOLICITATION = "DEFA14A"
_SHARE_ISSUES = {"S-4", "F-4"}
# These show in the bidder's list too, where they lack a file number.
_ABOUT_A_SUBJECT = {"SC TO-T", "SC TO-C", "SC 14D1", "SC 13E3"}

# An 8-K is due within four business days, and a merger proxy follows within months.
FILING_DAYS = 7
DEAL_DAYS = 180
# Trading ahead of news must not pass for the news, so an earlier day has to be much busier.
EARLIER_VOLUME = 1.5
TAKEOVER_RETURN = 0.05
TAKEOVER_VOLUME = 3.0


def bears_on_news(form: str, items: str, file_number: str | None) -> bool:
    if form == "8-K":
        return bool({*items.split(",")} & {*_EARNINGS_ITEMS, _AGREEMENT_ITEM, *_OTHER_NEWS_ITEMS})
    if form in _ABOUT_A_SUBJECT:
        return bool(file_number)
    return form in {*_PROXIES, *_TENDERS, *_DEAL_TALK, _SOLICITATION, *_SHARE_ISSUES}


def date_news(filings: Sequence[Filing], bars: Bars) -> list[tuple[str, str]]:
    """(day, kind) for each announcement. `filings` are oldest first; `bars` may be empty."""
    market = _Market(bars)
    return [
        *((day, "earnings") for day in _earnings(filings, market)),
        *((day, "merger") for day in _takeovers(filings, market)),
    ]


class _Market:
    def __init__(self, bars: Bars) -> None:
        self.dates, self.volume = bars.dates, bars.volume
        with np.errstate(divide="ignore", invalid="ignore"):
            self.returns = np.diff(np.log(bars.close), prepend=np.nan)[: len(bars)]

    def trading_day(self, day: str) -> str:
        [position] = trading_positions(self.dates, [day])
        return day if position < 0 else str(self.dates[position])

    def between(self, first: str, last: str) -> Indexes:
        start, stop = np.searchsorted(self.dates, [np.datetime64(first), np.datetime64(last) + DAY])
        return np.arange(start, stop)

    def busiest(self, positions: Indexes) -> str | None:
        if not len(positions):
            return None
        return str(self.dates[positions[np.argmax(self.volume[positions])]])


def _earnings(filings: Sequence[Filing], market: _Market) -> Iterator[str]:
    latest = ""
    for filing in filings:
        # A second filing within days is the call's transcript, or a correction.
        if _has_item(filing, _EARNINGS_ITEMS) and latest < days_before(filing.public, FILING_DAYS):
            latest = filing.public
            yield _reaction(filing, market)


def _reaction(filing: Filing, market: _Market) -> str:
    """The filing's trading day, unless a day since the event had more volume and a larger move."""
    day = market.trading_day(filing.public)
    first = max(filing.reported or day, days_before(day, FILING_DAYS))
    days = market.between(first, day)
    if len(days) < 2 or str(market.dates[days[-1]]) != day:
        return day
    move, volume = np.abs(market.returns[days]), market.volume[days]
    return market.busiest(days[(volume > EARLIER_VOLUME * volume[-1]) & (move > move[-1])]) or day


def _takeovers(filings: Sequence[Filing], market: _Market) -> Iterator[str]:
    latest = ""
    for filing in filings:
        if filing.form not in _PROXIES | _TENDERS:
            continue
        first = days_before(filing.public, DEAL_DAYS)
        is_new_deal, latest = latest < first, filing.public
        lead_up = [other for other in filings if first <= other.public <= filing.public]
        # A buyer that pays in shares registers them, and may need a merger proxy of its own.
        is_buyer = filing.form in _PROXIES and any(f.form in _SHARE_ISSUES for f in lead_up)
        if is_new_deal and not is_buyer and (day := _deal_day(lead_up, first, market)):
            yield day


def _deal_day(lead_up: Sequence[Filing], first: str, market: _Market) -> str | None:
    """The jump next to the best evidence of a deal, else the day of that evidence."""
    jumps = _jumps(market, first, lead_up[-1].public)
    if stated := _days_of_agreement(lead_up) + _days_of(lead_up, _DEAL_TALK):
        return market.busiest(_near(jumps, stated, market)) or market.trading_day(min(stated))
    earnings = [filing.public for filing in lead_up if _has_item(filing, _EARNINGS_ITEMS)]
    jumps = np.setdiff1d(jumps, _near(jumps, earnings, market))
    jump = market.busiest(_near(jumps, _days_of(lead_up, {"8-K", *_TENDERS}), market))
    # A tender offer follows its news within days. A proxy's own day would be weeks late.
    tendered = next(map(market.trading_day, _days_of(lead_up, _TENDERS)), None)
    return jump or market.busiest(jumps) or tendered


def _days_of(filings: Sequence[Filing], forms: Collection[str]) -> list[str]:
    return [filing.public for filing in filings if filing.form in forms]


def _days_of_agreement(filings: Sequence[Filing]) -> list[str]:
    """A material agreement is a merger's when shareholders are addressed in the same week."""
    agreed = [filing.public for filing in filings if _has_item(filing, {_AGREEMENT_ITEM})]
    addressed = _days_of(filings, {_SOLICITATION, *_DEAL_TALK})
    pairs = (sorted(pair) for pair in product(agreed, addressed))
    return [earlier for earlier, later in pairs if days_before(later, FILING_DAYS) <= earlier]


def _near(jumps: Indexes, days: Sequence[str], market: _Market) -> Indexes:
    near = np.zeros(len(jumps), bool)
    for day in set(days):
        # Before 2002 a filing has no hour, so the market may move in the next session.
        near |= np.isin(jumps, market.between(days_before(day, FILING_DAYS), days_before(day, -3)))
    return jumps[near]


def _jumps(market: _Market, first: str, last: str) -> Indexes:
    days = market.between(first, days_before(last, -3))
    if not len(days):
        return days
    heavy = market.volume[days] >= TAKEOVER_VOLUME * np.median(market.volume[days])
    return days[heavy & (market.returns[days] >= TAKEOVER_RETURN)]


def _has_item(filing: Filing, items: Collection[str]) -> bool:
    return filing.form == "8-K" and any(item in items for item in filing.items.split(","))
