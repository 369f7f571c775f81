"""Dates as people write them in files, with day and month never guessed."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

YEARS = range(1900, 2100)
_DAY_AND_MONTH = re.compile(r"(\d\d?) ?[./-] ?(\d\d?) ?[./-] ?(\d{4}|\d\d)(?!\d)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d{8}")
_LONGEST = 60


class AmbiguousDate(ValueError):
    def __init__(self, text: str, why: str, other: str = "mdy") -> None:
        super().__init__(f"{text!r} {why}; give --date-order dmy or --date-order {other}")
        self.text = text


def date_order(texts: Iterable[str]) -> str:
    """Whether a column's dates are "dmy" or "mdy", going by those that fit only one."""
    proof: dict[str, str] = {}
    doubtful, outer = None, []
    for text in texts:
        if match := _DAY_AND_MONTH.match(text):
            first, second = int(match[1]), int(match[2])
            outer.append((first, int(match[3])))
            if max(first, second) <= 12 and first != second:
                doubtful = doubtful or text
            elif first != second and min(first, second) <= 12:
                proof.setdefault("dmy" if first > 12 else "mdy", text)
    if len(proof) == 2:
        raise AmbiguousDate(proof["dmy"], f"has the day first and {proof['mdy']!r} the month")
    if "dmy" in proof and _may_be_year_first(proof["dmy"], outer):
        raise AmbiguousDate(proof["dmy"], "could have the day or the year first", "ymd")
    if doubtful and not proof:
        raise AmbiguousDate(doubtful, "could have the day or the month first")
    return next(iter(proof), "")


def _may_be_year_first(example: str, outer: list[tuple[int, int]]) -> bool:
    """Of 15/03/30 and 15/04/01, the part that varies less is likelier to be the year."""
    firsts, lasts = zip(*outer, strict=True)
    varies_less = max(firsts) - min(firsts) < max(lasts) - min(lasts)
    return max(lasts) <= 31 and (varies_less or max(firsts) > 31 or "-" in example[:3])


@lru_cache(maxsize=100_000)
def parse_day(text: str, order: str = "") -> date | None:
    """The day that `text` names, or None unless it gives a year, a month and a day."""
    try:
        if match := _DAY_AND_MONTH.match(text):
            parts = dict(zip(order or "mdy", match.groups(), strict=True))
            found = date(_full_year(parts["y"]), int(parts["m"]), int(parts["d"]))
        elif _ISO.fullmatch(text):
            found = date.fromisoformat(text)
        else:
            found = _spelled_day(text)
    except (ValueError, OverflowError):
        return None
    return found if found.year in YEARS else None


def _spelled_day(text: str) -> date:
    # Six digits could be in any order, and five are some program's count of days.
    if len(text) > _LONGEST or (text.isdigit() and len(text) != 8):
        raise ValueError(text)
    first: date
    first, second = (
        parser.parse(text, default=default, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError(text)
    return first if str(first.year) in text else first.replace(_full_year(f"{first:%y}"))


def _full_year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    # Two digits mean the past, or next year's scheduled news.
    year = 2000 + int(digits)
    return year if year <= date.today().year + 1 else year - 100
