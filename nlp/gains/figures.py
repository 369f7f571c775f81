"""What the words around an amount say of it: whether it is a gain, and whose."""

from dataclasses import dataclass

from tippee.nlp.features import Features
from tippee.nlp.lexicon import word_set
from tippee.nlp.money import Amount
from tippee.nlp.wording import Wording

_MAX_AMOUNTS = 300
_REACH = 50
_GROUPS = word_set(
    "they them defendants traders tippees scheme ring others individuals "
    "collectively together combined"
)
_SUBJECTS = _GROUPS | word_set("<person> <name> he she his her him who")
_MONEY_CUES = word_set(
    "gain proceeds reap avoid loss disgorge penalty interest pay equal price merger earnings"
)


@dataclass(frozen=True, slots=True)
class Figure:
    """One mention of an amount."""

    amount: Amount
    place: int
    features: Features
    # The person last named before it, and whether it is said of more than one.
    owner: str | None
    shared: bool


def find_figures(wording: Wording) -> list[Figure]:
    figures: list[Figure] = []
    for amount in wording.document.amounts[:_MAX_AMOUNTS]:
        if amount.usd:
            place = wording.at(amount.start)
            owner, shared = _owner(wording, place)
            row = _describe(wording, place)
            row[f"digits={len(str(int(amount.usd)))}"] = 1
            row["first amount"] = not figures
            row["shared"] = shared
            figures.append(Figure(amount, place, row, owner, shared))
    return figures


def _describe(wording: Wording, place: int) -> Features:
    # In "profits of $5 and $7", the words around the list describe each amount in it.
    first, last = wording.run_around(place, {"<usd>"}, {",", "and", "approximately"})
    row = wording.context(first, last)
    before, after = wording.cues_around(first, last)
    left, right = _own_cues(wording, first, before), _own_cues(wording, last, after)
    row |= {f"own left={cue}": 1 for cue in left} | {f"own right={cue}": 1 for cue in right}
    row[f"own={left[:1]} {right[:1]}"] = row[f"own left={left[:2]}"] = row[
        f"own right={right[:2]}"
    ] = 1
    start, _ = wording.bounds[wording.sentences[place]]
    lead = wording.terms[max(start, place - _REACH) : place]
    subjects = [term for term in lead if term in _SUBJECTS]
    row[f"subject={subjects[-1:]}"] = 1
    row |= {f"opening={term}": 0.3 for term in lead[:8]}
    row["amounts before"] = lead.count("<usd>")
    row["heading"] = wording.document.sentences[wording.sentences[place]].is_heading
    row["in a list"] = first != last
    return row


def _own_cues(wording: Wording, edge: int, places: list[int]) -> list[str]:
    """Only the words up to the next amount are about this one."""
    cues = [
        wording.cues[i]
        for i in places
        if wording.cues[i] in _MONEY_CUES
        and "<usd>" not in wording.terms[min(i, edge) + 1 : max(i, edge)]
    ]
    return list(dict.fromkeys(cues))


def _owner(wording: Wording, place: int) -> tuple[str | None, bool]:
    terms, people = wording.terms, wording.people
    if terms[place + 1] in ("for", "by") and place + 2 in people:
        return people[place + 2], False
    start, _ = wording.bounds[wording.sentences[place]]
    for i in range(place - 1, max(place - _REACH, 0), -1):
        if i in people:
            return people[i], "and" in (terms[i - 1], terms[i + 1]) and i + 4 < place
        if terms[i] in _GROUPS and i >= start:
            return None, True
    return None, False
