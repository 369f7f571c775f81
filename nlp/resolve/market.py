"""What resolution knows of the market: listed companies, their bars and their announcements."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import OSA

from tippee.kb.bars import Bars
from tippee.kb.names import company_key, company_words

# The SEC hands out CIKs in rising order: the first year of each hundred thousand from a million.
_CIK_YEARS = dict(enumerate((1995, 1999, 2002, 2004, 2007, 2010, 2014, 2017, 2020, 2021, 2023), 10))
_LETTERS_A_MISPRINT = 6
# EDGAR files "A. B. Example Co" under "Example A B Co".
_INITIALS_LAST = re.compile(r"^(\w{2,}) ((?:[A-Z] ){1,3})(?=(?i:co|corp|inc)\b)")


@dataclass(frozen=True)
class Held:
    """A name or a ticker, and when a company had it. An end that is unknown is open."""

    value: str
    since: str | None = None
    until: str | None = None

    @property
    def dated(self) -> bool:
        return bool(self.since or self.until)

    def during(self, start: str, end: str | None = None) -> bool:
        """Whether it was held at some time from one day, month or year to another."""
        return (self.since or "") <= f"{end or start}~" and start <= (self.until or "~")


@dataclass(eq=False)
class Listed:
    id: str
    name: str
    cik: int | None = None
    names: list[Held] = field(default_factory=list)
    tickers: list[Held] = field(default_factory=list)

    def registered_by(self, when: str) -> bool:
        """False if its CIK was handed out later, as that of a namesake or a successor is."""
        return not when or _CIK_YEARS.get((self.cik or 0) // 100_000, 0) <= int(when[:4])


def resemble(one: str, other: str) -> bool:
    return shortens(one, other) or shortens(other, one)


def shortens(short: str, full: str) -> bool:
    """Whether a name is how another opens or ends, or all of it but for a misprint."""
    part, keys = company_words(short), (company_key(short), company_key(full))
    misprints = min(min(map(len, keys)) // _LETTERS_A_MISPRINT, 2)
    whole = company_words(full)
    return part in (whole[: len(part)], whole[-len(part) :]) or OSA.distance(*keys) <= misprints


def _keys(name: str, company: Listed) -> set[str]:
    """The keys of a listed name, as the list writes it and as prose may."""
    keys = {company_key(name), company_key(_INITIALS_LAST.sub(r"\2\1 ", name))}
    initials = "".join(word[0] for word in company_words(name))
    if len(initials) > 2 and initials.upper() in (ticker.value for ticker in company.tickers):
        keys.add(initials)
    return keys


def _no_bars(ticker: str, since: str, until: str) -> Bars:
    return Bars(ticker, np.array([], "datetime64[D]"), np.array([]), np.array([]))


class Market:
    """`series` has each ticker's first and last bar; `announcements` gives days with kinds."""

    def __init__(
        self,
        companies: Iterable[Listed] = (),
        series: Mapping[str, Held] | None = None,
        bars: Callable[[str, str, str], Bars] = _no_bars,
        announcements: Callable[[str], Sequence[tuple[str, str]]] = lambda ticker: (),
    ) -> None:
        self.series, self.bars, self.announcements = series or {}, bars, announcements
        self._named: dict[str, list[tuple[Listed, Held]]] = defaultdict(list)
        self._holders: dict[str, list[tuple[Listed, Held]]] = defaultdict(list)
        self._worded: dict[str, list[tuple[Listed, Held]]] = defaultdict(list)
        for company in companies:
            for name in company.names:
                for word in set(company_words(name.value)):
                    self._worded[word].append((company, name))
                for key in _keys(name.value, company):
                    self._named[key].append((company, name))
            for ticker in company.tickers:
                self._holders[ticker.value].append((company, ticker))

    def named(self, name: str) -> Sequence[tuple[Listed, Held]]:
        """The companies that ever bore the name, legal form aside."""
        return self._named.get(company_key(name), ())

    def similar(self, name: str) -> list[Listed]:
        """The companies whose name it shortens, or that have it for a ticker."""
        worded = self._worded.get("".join(company_words(name)[:1]), ())
        found = [company for company, held in worded if shortens(name, held.value)]
        return found + [company for company, _ in self.holders(name)]

    def holders(self, ticker: str) -> Sequence[tuple[Listed, Held]]:
        return self._holders.get(ticker, ())

    def covers(self, ticker: str | None, when: str) -> bool:
        series = self.series.get(ticker or "")
        return bool(series and series.during(when))
