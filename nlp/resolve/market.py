"""What resolution knows of the market: listed companies, their bars and their announcements."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tippee.kb.bars import Bars
from tippee.kb.names import company_key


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
        for company in companies:
            for name in company.names or [Held(company.name)]:
                self._named[company_key(name.value)].append((company, name))
            for ticker in company.tickers:
                self._holders[ticker.value].append((company, ticker))

    def named(self, name: str) -> Sequence[tuple[Listed, Held]]:
        """The companies that ever bore the name, legal form aside."""
        return self._named.get(company_key(name), ())

    def holders(self, ticker: str) -> Sequence[tuple[Listed, Held]]:
        return self._holders.get(ticker, ())

    def covers(self, ticker: str, when: str) -> bool:
        return ticker in self.series and self.series[ticker].during(when)
