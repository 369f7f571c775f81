"""The profits made and losses avoided by the whole scheme: a stated total, else a sum of parts."""

from collections import defaultdict
from dataclasses import dataclass

from tippee.kb.reading import Fact
from tippee.nlp.chooser import load_chooser
from tippee.nlp.document import Document
from tippee.nlp.lexicon import word_set
from tippee.nlp.money import Amount
from tippee.nlp.wording import Row, Wording, wording_of

THRESHOLD = 0.3
_MAX_AMOUNTS = 300
_MAX_VALUES = 14
_ROUNDING = 0.04
_MONEY_CUES = word_set(
    "gain reap avoid loss disgorge penalty interest pay equal price merger earnings"
)


@dataclass(frozen=True)
class Total:
    """One amount, or several to be added up."""

    parts: tuple[Amount, ...]
    features: Row

    @property
    def usd(self) -> float:
        return round(sum(part.usd for part in self.parts), 2)


def find_gain(document: Document) -> Fact[float] | None:
    """The span of a sum runs from its first part to its last."""
    wording = wording_of(document)
    scores = load_chooser("gain_wording").probabilities(describe_amounts(wording))
    totals = find_totals(wording, scores)
    chances = load_chooser("gain").probabilities([total.features for total in totals])
    return choose_gain(document, totals, chances)


def choose_gain(
    document: Document, totals: list[Total], chances: list[float]
) -> Fact[float] | None:
    if max(chances, default=0) < THRESHOLD:
        return None
    total = totals[chances.index(max(chances))]
    span = document.span(min(p.start for p in total.parts), max(p.end for p in total.parts))
    return Fact(total.usd, span, max(chances))


def amounts_of(wording: Wording) -> list[Amount]:
    return [amount for amount in wording.document.amounts[:_MAX_AMOUNTS] if amount.usd]


def describe_amounts(wording: Wording) -> list[Row]:
    """Each amount by its wording, to judge whether it is anyone's gain."""
    rows = []
    for amount in amounts_of(wording):
        place = wording.at(amount.start)
        # In "profits of $5 and $7", the words around the list describe each amount in it.
        first, last = wording.run_around(place, {"<usd>"}, {",", "and", "approximately"})
        row = wording.context(first, last)
        row[f"digits={len(str(int(amount.usd)))}"] = 1
        before, after = wording.cues_around(first, last)
        # Only the words up to the next amount on each side are about this one.
        left, right = (
            _own_cues(wording, edge, found) for edge, found in ((first, before), (last, after))
        )
        row |= {f"own left={cue}": 1 for cue in left} | {f"own right={cue}": 1 for cue in right}
        row[f"own={left[:1]} {right[:1]}"] = row[f"own left={left[:2]}"] = row[
            f"own right={right[:2]}"
        ] = 1
        row["in a list"] = first != last
        rows.append(row)
    return rows


def _own_cues(wording: Wording, edge: int, places: list[int]) -> list[str]:
    cues = [
        wording.cues[i]
        for i in places
        if wording.cues[i] in _MONEY_CUES
        and "<usd>" not in wording.terms[min(i, edge) + 1 : max(i, edge)]
    ]
    return list(dict.fromkeys(cues))


def find_totals(wording: Wording, scores: list[float]) -> list[Total]:
    """Each likely amount alone, and the likely sums."""
    amounts = amounts_of(wording)
    mentions: dict[float, list[int]] = defaultdict(list)
    for i in sorted(range(len(amounts)), key=lambda i: -scores[i]):
        mentions[amounts[i].usd].append(i)
    ranked = [found[0] for found in mentions.values() if scores[found[0]] > 0.03][:_MAX_VALUES]
    places = [wording.at(amount.start) for amount in amounts]

    def near(i: int, cue: str, reach: int) -> bool:
        return cue in wording.cues[max(places[i] - reach, 0) : places[i] + 4]

    def restates(i: int, j: int) -> bool:
        a, b = amounts[i].usd, amounts[j].usd
        return abs(a - b) < 1 or (
            _digits(a) < _digits(b) and _digits(a) <= 3 and abs(a - b) < _ROUNDING * b
        )

    distinct = [
        i
        for i in ranked
        if not any(
            restates(i, j)
            and (scores[j] > 0.3 and _digits(amounts[j].usd) > _digits(amounts[i].usd))
            for j in ranked
            if j != i
        )
    ]
    groups: dict[frozenset[int], set[str]] = defaultdict(set)
    for i in ranked:
        groups[frozenset([i])].add("alone")
    for count in range(2, len(distinct) + 1):
        if scores[distinct[count - 1]] > 0.15:
            groups[frozenset(distinct[:count])].add("likeliest")
    likely = [i for i in distinct if scores[i] > 0.3]
    subsets: dict[tuple[str, int], list[int]] = defaultdict(list)
    for i in likely:
        for sentence in {wording.sentences[places[j]] for j in mentions[amounts[i].usd]}:
            subsets["one sentence", sentence].append(i)
        subsets["by disgorgement", near(i, "disgorge", 8)].append(i)
        if amounts[i].usd < max(amounts[j].usd for j in likely):
            subsets["all but the largest", 0].append(i)
    for (way, _), subset in subsets.items():
        if len(subset) > 1:
            groups[frozenset(subset)].add(way)

    sums = {group: sum(amounts[i].usd for i in group) for group in groups}
    totals = []
    for group, ways in groups.items():
        usd, inside = sums[group], [scores[i] for i in group]
        outside = [
            i
            for i in ranked
            if i not in group and not any(restates(i, j) or restates(j, i) for j in group)
        ]
        twins = [g for g in groups if g.isdisjoint(group) and abs(sums[g] - usd) <= _ROUNDING * usd]
        largest = max(group, key=lambda i: amounts[i].usd)
        every = [j for i in group for j in mentions[amounts[i].usd]]
        rest = usd - amounts[largest].usd
        row: Row = dict.fromkeys(sorted(ways), 1.0)
        row |= {
            "parts": len(group),
            "weakest": min(inside),
            "mean": sum(inside) / len(inside),
            "left out": max((scores[i] for i in outside), default=0),
            "all left out": sum(scores[i] for i in outside),
            "larger left out": max((scores[i] for i in outside if amounts[i].usd > usd), default=0),
            "share left out": sum(scores[i] * min(amounts[i].usd / usd, 3) for i in outside),
            "earlier left out": max((scores[i] for i in outside if i < min(every)), default=0),
            "equals a sum": any(len(g) > 1 for g in twins),
            "equals an amount": max((scores[min(g)] for g in twins if len(g) == 1), default=0),
            "more exact twin": any(_digits(sums[g]) > _digits(usd) and len(g) == 1 for g in twins),
            "rest of the largest": rest / amounts[largest].usd,
            "digits": _digits(amounts[largest].usd),
            "least digits": min(_digits(amounts[i].usd) for i in group),
            "mentions": len(every) / len(group),
            "first sentence": wording.sentences[places[min(every)]],
            "largest first": min(mentions[amounts[largest].usd]) == min(every),
            "sentences apart": wording.sentences[places[max(group)]]
            - wording.sentences[places[min(group)]],
            "total left out": max((scores[i] for i in outside if near(i, "total", 10)), default=0),
        }
        for cue in ("total", "about", "disgorge", "avoid", "interest", "gain"):
            row[f"largest near {cue}"] = any(
                near(j, cue, 10) for j in mentions[amounts[largest].usd]
            )
            row[f"share near {cue}"] = sum(near(i, cue, 10) for i in group) / len(group)
        if len(group) == 1:
            row |= {f"{key}": 1.0 for key in wording.neighbours(places[largest], places[largest])}
        totals.append(Total(tuple(amounts[i] for i in sorted(group)), row))
    return totals


def _digits(usd: float) -> int:
    """How many significant digits the whole dollars have."""
    return len(str(round(usd)).rstrip("0"))
