"""Dates as exact as their source gives them: YYYY-MM-DD, YYYY-MM or YYYY."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date

_PRECISIONS = {len("YYYY-MM-DD"): "day", len("YYYY-MM"): "month", len("YYYY"): "year"}


def precision(when: str | None) -> str | None:
    return _PRECISIONS.get(len(when or ""))


def has_day(when: str | None) -> bool:
    return precision(when) == "day"


def has_month(when: str | None) -> bool:
    """True of a day too."""
    return precision(when) in ("day", "month")


def first_day(when: str) -> date:
    return date.fromisoformat(f"{when}-01-01"[:10])


def last_day(when: str) -> date:
    if has_day(when):
        return first_day(when)
    month = first_day(f"{when}-12"[:7])
    return month.replace(day=monthrange(month.year, month.month)[1])


def overlap(one: str, other: str) -> bool:
    """Whether one date lies within the other, as a day does in its month."""
    return one.startswith(other) or other.startswith(one)


def no_later(one: str, other: str) -> bool:
    """Whether the first may have come no later than the second."""
    return one <= other or overlap(one, other)


def days_apart(one: str, other: str) -> int:
    """At the coarser of their precisions."""
    length = min(len(one), len(other))
    return abs((first_day(one[:length]) - first_day(other[:length])).days)


def checked_date(text: str) -> str:
    with suppress(ValueError):
        if re.fullmatch(r"(19|20)\d\d(-\d\d){0,2}", text):
            return first_day(text).isoformat()[: len(text)]
    raise ValueError(f"{text!r} is not a date such as 2015-03-31, 2015-03 or 2015")
