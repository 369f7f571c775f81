"""Attach dates to a company: when its news was learned, first traded on and announced."""

from bisect import bisect_left
from collections import defaultdict
from datetime import date
from math import log

from tippee.nlp.events.candidates import Candidate
from tippee.nlp.events.clauses import DATES, date_range, is_fronted
from tippee.nlp.events.moments import Moment
from tippee.nlp.events.option import Option
from tippee.nlp.wording import Row, Wording

ROLES = ("announced", "first_trade", "learned")
_MIN_SCORE = 0.02
_MAX_OPTIONS = 12
_FAR = 400


class Timeline:
    """`scores` says, for each role, how far each moment's wording suggests it."""

    def __init__(
        self,
        wording: Wording,
        companies: list[Candidate],
        moments: list[Moment],
        rows: list[Row],
        scores: dict[str, list[float]],
    ) -> None:
        self.rows = rows
        self.wording, self.companies, self.moments, self.scores = (
            wording,
            companies,
            moments,
            scores,
        )
        self._mentions = sorted((p, n) for n, c in enumerate(companies) for p in c.places)
        self._places = [place for place, _ in self._mentions]
        self._by_value: dict[str, list[int]] = defaultdict(list)
        for i, moment in enumerate(moments):
            self._by_value[moment.value].append(i)
        self._ties = [self._owners(i) for i in range(len(moments))]
        self._latest = max((_day_number(value) for value in self._by_value), default=0)

    def options(self, traded: Candidate, role: str) -> list[Option]:
        company = self.companies.index(traded)
        ties = [owners.get(company, 0.08) for owners in self._ties]
        strength = {
            r: {
                value: max(self.scores[r][i] * ties[i] for i in found)
                for value, found in self._by_value.items()
            }
            for r in ROLES
        }
        own = strength[role]
        values = sorted(own, key=own.__getitem__, reverse=True)[:_MAX_OPTIONS]
        values = [v for v in values if max(strength[r][v] for r in ROLES) > _MIN_SCORE]
        leaders = {r: max(strength[r], key=strength[r].__getitem__, default="") for r in ROLES}
        options = []
        for value in values:
            found = self._by_value[value]
            best = max(found, key=lambda i: self.scores[role][i] * ties[i])
            moment, day = self.moments[best], _day_number(value)
            row = self.rows[best] | self._attachment(company, moment)
            row |= {
                "strength": own[value],
                "sum": sum(self.scores[role][i] * ties[i] for i in found),
                "tie": max(ties[i] for i in found),
                "company": self.companies[company].confidence,
                "mentions": len(found),
                "precision": len(value),
                "weekend": len(value) == 10 and day % 7 in (0, 6),
                "odds": log(own[value] + 0.002),
                "share": own[value] / sum(own.values()),
                "companies": len(self.companies),
                f"form={moment.form} {moment.shift}": 1,
                "worked out": all(self.moments[i].form != "stated" for i in found),
                "age": self._latest - day,
            }
            for r in ROLES:
                row[f"score {r}"] = self.scores[r][best]
                row[f"strength {r}"] = strength[r][value]
                if r != role:
                    row[f"best {r}"] = strength[r][leaders[r]]
                    if strength[r][leaders[r]] > 0.15:
                        row[f"days to {r}"] = _day_number(leaders[r]) - day
                        row[f"agrees with {r}"] = _overlap(value, leaders[r])
            for relation in ("finer", "coarser", "earlier", "later"):
                row[relation] = 0
            for other in values:
                if other != value:
                    relation = _relation(other, value)
                    row[relation] = max(row[relation], own[other])
            row["lead"] = own[value] - max(row["earlier"], row["later"], row["finer"])
            options.append(Option(value, moment.start, moment.end, row))
        return options

    def _neighbours(self, moment: Moment) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The mentions of traded companies before and after a moment, nearest first."""
        i = bisect_left(self._places, moment.first)
        return self._mentions[max(i - 6, 0) : i][::-1], self._mentions[i : i + 6]

    def _owners(self, index: int) -> dict[int, float]:
        """How surely a moment belongs to each company that is named near it."""
        if len(self.companies) == 1:
            return {0: 1}
        wording, moment = self.wording, self.moments[index]
        start, stop = wording.bounds[wording.sentences[moment.first]]
        first, last = date_range(wording, moment)
        dates = [
            i
            for i in range(max(start, first - 80), min(stop, last + 80))
            if wording.terms[i] in DATES
        ]
        left = self._named(max((i for i in dates if i < first), default=start), first)
        right = self._named(last, min((i for i in dates if i > last), default=stop))
        leads = is_fronted(wording, moment) or wording.terms[first - 1] not in ("on", "in")
        before, _ = self._neighbours(moment)
        ranked = [
            *((right, left[::-1]) if leads else (left[::-1], right)),
            self._named(start, stop),
            [n for _, n in before[:1]],
        ]
        owners: dict[int, float] = {}
        for named in ranked:
            weight = 0.3 if owners else 1
            for n in named:
                owners.setdefault(n, weight if n == named[0] else 0.7 * weight)
        return owners

    def _named(self, first: int, stop: int) -> list[int]:
        found = self._mentions[bisect_left(self._places, first) : bisect_left(self._places, stop)]
        return [company for _, company in found]

    def _attachment(self, company: int, moment: Moment) -> Row:
        sentences = self.wording.sentences
        row: Row = {}
        for side, mentions in zip(("left", "right"), self._neighbours(moment), strict=True):
            own = next((p for p, n in mentions if n == company), None)
            rival = next((p for p, n in mentions if n != company), None)
            for whose, place in (("own", own), ("rival", rival)):
                row[f"{whose} {side}"] = _FAR if place is None else abs(place - moment.first)
                row[f"{whose} {side} sentences"] = (
                    20 if place is None else abs(sentences[place] - sentences[moment.first])
                )
            row[f"nearest {side}"] = row[f"own {side}"] < row[f"rival {side}"]
        row["nearest"] = min(row["own left"], row["own right"]) < min(
            row["rival left"], row["rival right"]
        )
        return row


def _day_number(value: str) -> int:
    """A month or year counts as its middle."""
    return date.fromisoformat(value + {4: "-07-01", 7: "-15", 10: ""}[len(value)]).toordinal()


def _overlap(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def _relation(other: str, value: str) -> str:
    if _overlap(other, value):
        return "finer" if len(other) > len(value) else "coarser"
    return "earlier" if other < value else "later"
