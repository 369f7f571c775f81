"""Mark the events of separate cases that are about one piece of news."""

from collections import defaultdict
from collections.abc import Sequence

from tippee.kb.dates import days_apart, has_day, precision
from tippee.kb.store import Row
from tippee.nlp.resolve.events import SAME_NEWS_DAYS, SAME_TAKEOVER_DAYS

# Charges come within five years of the news, and their last releases some years after that.
_YEARS_IN_COURT = 8


def mark_same_news(events: Sequence[Row], cases: Sequence[Row]) -> None:
    """Point each at the best dated event about its news, if exactly one fits."""
    years = {case["id"]: case["year"] for case in cases}
    known: dict[str, list[Row]] = defaultdict(list)
    for event in sorted(events, key=lambda e: (-len(e["announced"] or ""), not _when(e))):
        others = known[event["ticker"] or event["company_id"]]
        fitting = [other for other in others if _retells(event, other, years)]
        event["same_as"] = fitting[0]["id"] if len(fitting) == 1 else None
        if not event["same_as"]:
            others.append(event)


def _retells(event: Row, other: Row, years: dict[str, int | None]) -> bool:
    """`other` is dated at least as well as `event`."""
    if has_day(event["announced"]):
        return days_apart(event["announced"], other["announced"]) <= SAME_NEWS_DAYS
    if event["case_id"] == other["case_id"] or event["kind"] != other["kind"]:
        return False
    if event["kind"] != "merger":
        month = precision(event["announced"]) == "month"
        return month and not days_apart(event["announced"], other["announced"])
    if when := _when(event):
        return days_apart(when, _when(other)) <= SAME_TAKEOVER_DAYS
    told, news = years[event["case_id"]], int(_when(other)[:4] or 0)
    return bool(told and news and 0 <= told - news <= _YEARS_IN_COURT)


def _when(event: Row) -> str:
    return str(event["announced"] or event["first_trade"] or event["learned"] or "")
