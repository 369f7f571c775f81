"""Attach dates to a company: when its news was learned, first traded on and announced."""

from bisect import bisect_left
from collections import defaultdict
from datetime import date

from tippee.nlp.events.companies import Candidate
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
        scores: dict[str, list[float]],
    ) -> None:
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
        self._latest = max((_day_number(value) for value in self._by_value), default=0)

    def options(self, traded: Candidate, role: str) -> list[Option]:
        company = self.companies.index(traded)
        ties = [self._tie(company, moment) for moment in self.moments]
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
            row = self._attachment(company, moment)
            row |= {
                "strength": own[value],
                "sum": sum(self.scores[role][i] * ties[i] for i in found),
                "tie": max(ties[i] for i in found),
                "company": self.companies[company].confidence,
                "mentions": len(found),
                "precision": len(value),
                "companies": len(self.companies),
                "form=" + moment.form: 1,
                "worked out": all(self.moments[i].form not in ("stated", "no year") for i in found),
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

    def _tie(self, company: int, moment: Moment) -> float:
        """How surely a moment belongs to this company and not to another."""
        if len(self.companies) == 1:
            return 1
        sentences = self.wording.sentences
        before, after = self._neighbours(moment)
        beside = [n for p, n in before + after if sentences[p] == sentences[moment.first]]
        if beside:
            return 0.1 if company not in beside else 1 if len(set(beside)) == 1 else 0.7
        return 0.7 if before and before[0][1] == company else 0.2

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
