"""Match prosecuted news, from cases and from imported lists, to listed announcements."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tippee.kb.bars import DAY, load_bars
from tippee.kb.dates import has_day, has_month
from tippee.kb.records import MARKET_INDEX, VAGUE_KINDS
from tippee.kb.store import Row, Store

TOLERANCE_DAYS = 2
# Half a quarter: any further from the first trade, and the next report may be the wrong one.
_MAX_DAYS_AFTER_FIRST_TRADE = 30

# Why an event falls out, in the order of the checks, and the step that it then fails to reach.
_STEPS = {
    "no_ticker": "with a ticker",
    "no_date": "dated closely enough",
    "ticker_not_listed": "whose ticker has announcements",
    "no_announcement": "matched to an announcement",
}
_EVENTS = """
    SELECT 'case' AS source, id AS event_id, case_id, ticker, coalesce(kind, 'unknown') AS kind,
        announced, announced_basis,
        CASE WHEN length(first_trade) = 10 THEN first_trade END AS first_trade, same_as
    FROM events
    UNION ALL
    SELECT 'import', NULL, NULL, ticker, 'unknown', date, 'stated', NULL, NULL FROM prosecutions
    ORDER BY source, event_id, ticker, announced
"""
_COLUMNS = (
    *("source", "event_id", "case_id", "ticker", "kind", "announced", "announced_basis"),
    *("first_trade", "status", "matched_by", "announcement_date", "announcement_kind"),
)


class _Announcement(NamedTuple):
    date: str
    kind: str


@dataclass(frozen=True)
class Matches:
    """Every prosecuted event, with the announcement that it matches or the reason for none.

    `events` has a row for each: `source` (case or import), `event_id`, `case_id`, `ticker`,
    `kind`, `announced`, `announced_basis`, `first_trade`, `status` (matched, or why not),
    `matched_by` (day, month or first_trade), `announcement_date` and `announcement_kind`.
    """

    events: pd.DataFrame

    @property
    def announcements(self) -> set[tuple[str, str, str]]:
        """The ticker, date and kind of each prosecuted announcement."""
        found = self.events[self.events["status"] == "matched"]
        keys = found[["ticker", "announcement_date", "announcement_kind"]]
        return set(keys.itertuples(index=False, name=None))

    def of_kind(self, kind: str) -> "Matches":
        """The events that match news of this kind, and the unmatched ones that might be such."""
        kinds = self.events["announcement_kind"].fillna(self.events["kind"])
        might_be = (self.events["status"] != "matched") & (kinds == "unknown")
        return Matches(self.events[(kinds == kind) | might_be])

    def funnel(self) -> dict[str, int]:
        """How many events remain after each step towards a match."""
        lost, remaining = Counter(self.events["status"]), len(self.events)
        funnel = {"prosecuted events": remaining}
        for reason, step in _STEPS.items():
            remaining -= lost[reason]
            funnel[step] = remaining
        return funnel | {"distinct announcements": len(self.announcements)}


def match_prosecutions(store: Store, tolerance: int = TOLERANCE_DAYS) -> Matches:
    """Match each event to its ticker's nearest announcement within `tolerance` trading days.

    Kinds must not contradict each other. An event without a day is matched only if exactly one
    announcement of its own kind falls in its month, or soon after its first trade.
    """
    events, calendar = store.query(_EVENTS), _trading_calendar(store)
    listed: dict[str, list[_Announcement]] = defaultdict(list)
    for ticker, date, kind in store.connection.execute(
        "SELECT ticker, date, kind FROM announcements WHERE ticker IN"
        " (SELECT ticker FROM events UNION SELECT ticker FROM prosecutions) ORDER BY 1, 2, 3"
    ):
        listed[ticker].append(_Announcement(date, kind))
    rows = [event | _match(event, listed[event["ticker"]], calendar, tolerance) for event in events]
    # News that a second case repeats is not a second miss.
    rows = [row for row in rows if row["status"] == "matched" or not row["same_as"]]
    return Matches(pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object))


def _match(
    event: Row, listed: Sequence[_Announcement], calendar: np.busdaycalendar, tolerance: int
) -> Row:
    announced, kind = event["announced"] or "", event["kind"]
    if not event["ticker"]:
        return {"status": "no_ticker"}
    if not has_month(announced) and not event["first_trade"]:
        return {"status": "no_date"}
    if not listed:
        return {"status": "ticker_not_listed"}
    if has_day(announced):
        matched_by = "day"
        near = [
            (news.kind != kind, abs(gap), news)
            for news, gap in zip(listed, _days_from(announced, listed, calendar), strict=True)
            if abs(gap) <= tolerance
            and (news.kind == kind or news.kind in VAGUE_KINDS or kind in VAGUE_KINDS)
        ]
        found = [min(near)[-1]] if near else []
    else:
        matched_by = "month"
        found = [news for news in listed if news.kind == kind and news.date.startswith(announced)]
        if not has_month(announced):
            matched_by = "first_trade"
            gaps = _days_from(event["first_trade"], found, calendar)
            found = [
                news
                for news, gap in zip(found, gaps, strict=True)
                if 0 <= gap <= _MAX_DAYS_AFTER_FIRST_TRADE
            ]
    if len(found) != 1:
        return {"status": "no_announcement"}
    return {
        "status": "matched",
        "matched_by": matched_by,
        "announcement_date": found[0].date,
        "announcement_kind": found[0].kind,
    }


def _days_from(day: str, listed: Sequence[_Announcement], calendar: np.busdaycalendar) -> list[int]:
    """Trading days from `day` to each announcement; news on a closed day counts from the next."""
    days = np.array([day, *(news.date for news in listed)], dtype="datetime64[D]")
    opened = np.busday_offset(days, 0, roll="forward", busdaycal=calendar)
    return [int(gap) for gap in np.busday_count(opened[0], opened[1:], busdaycal=calendar)]


def _trading_calendar(store: Store) -> np.busdaycalendar:
    """Weekdays, less the holidays that the market index shows."""
    traded = load_bars(store, MARKET_INDEX).dates
    # A long silence is missing data, not a holiday.
    holidays = [
        np.arange(traded[before] + DAY, traded[before + 1])
        for before in np.flatnonzero(np.isin(np.diff(traded).astype(int), range(2, 8)))
    ]
    return np.busdaycalendar(holidays=np.concatenate([traded[:0], *holidays]))
