"""Fit the models that choose insiders, tips and relations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tippee.nlp.chooser_fitting import Fitter, Settings
from tippee.nlp.examples import Example, Label
from tippee.nlp.names import Name, parse_name, same_person
from tippee.nlp.people import insiders, tips
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.conduct import ROLES, find_deeds
from tippee.nlp.people.outline import Outline
from tippee.nlp.people.pairs import Pair, candidate_pairs
from tippee.nlp.people.relations import choose_relation, relation_features
from tippee.nlp.people.roster import Member, accused_in, find_roster
from tippee.nlp.people.ties import find_ties

_RELATION = Settings(trees=60, depth=3)
_LINEAR = Settings(regularisation=0.1, trees=0)
_SECOND_LOOK = Settings(regularisation=0.1, trees=100, learning_rate=0.05)


@dataclass
class _Case:
    """A labelled release, and what models that never saw its case make of it."""

    example: Example
    outline: Outline
    # The label's spelling of each name that it lists.
    labelled: dict[Name, str] = field(default_factory=dict)
    roster: dict[Name, Member] = field(default_factory=dict)
    tips: list[Label] = field(default_factory=list)

    def relation(self, pair: Pair) -> str | None:
        """The labelled relation, or None if the label has no such tip."""
        ends = self.labelled.get(pair.tipper), self.labelled.get(pair.tippee)
        told = (tip for tip in self.example.label["tips"] if (tip["from"], tip["to"]) == ends)
        return next((tip["relation"] for tip in told), None)


def train_people(examples: Sequence[Example], fitter: Fitter) -> list[Label]:
    """Write the models, and return the insiders and tips that they find in cases unseen.

    Each later model learns from the out-of-fold verdicts of the earlier ones.
    """
    cases = [_Case(example, Outline(example.document)) for example in examples]
    _train_insiders(cases, fitter)
    _train_tips(cases, fitter)
    return [
        {"insiders": [name.text for name in accused_in(case.roster)], "tips": case.tips}
        for case in cases
    ]


def _train_insiders(cases: Sequence[_Case], fitter: Fitter) -> None:
    outlines = [case.outline for case in cases]
    names = list(map(insiders.candidates, outlines))
    truth = []
    for case, found in zip(cases, names, strict=True):
        case.labelled = _match(found, case.example.label["insiders"])
        truth.append([name in case.labelled for name in found])
    rows = list(map(insiders.name_features, outlines, names))
    alone = fitter.fit("insider_alone", rows, truth, _LINEAR)
    second = list(map(insiders.features_among_others, outlines, names, rows, alone))
    chances = fitter.fit("insider", [rows for _, rows in second], truth, _SECOND_LOOK)
    for case, (charges, _), found, scores in zip(cases, second, names, chances, strict=True):
        case.roster = find_roster(charges, dict(zip(found, scores, strict=True)))


def _train_tips(cases: Sequence[_Case], fitter: Fitter) -> None:
    accused = [accused_in(case.roster) for case in cases]
    casts = [Cast(case.outline, names) for case, names in zip(cases, accused, strict=True)]
    ties = list(map(find_ties, casts))
    pairs = list(map(candidate_pairs, casts, accused, ties))
    truth = [
        [bool(case.relation(pair)) for pair in found]
        for case, found in zip(cases, pairs, strict=True)
    ]
    alone = fitter.fit(
        "tip_alone", [[pair.features for pair in found] for found in pairs], truth, _LINEAR
    )
    chances = fitter.fit(
        "tip", list(map(tips.features_among_others, pairs, alone)), truth, _SECOND_LOOK
    )

    chosen = [[pair for pair, _ in kept] for kept in map(tips.choose, pairs, chances)]
    rows, truth = [], []
    for case, cast, tied, found, kept in zip(cases, casts, ties, pairs, chosen, strict=True):
        missed = [pair for pair in found if pair not in kept and case.relation(pair)]
        options = [
            (row, option == case.relation(pair))
            for pair in (*kept, *missed)
            for option, (row, _) in relation_features(cast, pair, tied).items()
        ]
        rows.append([row for row, _ in options])
        truth.append([right for _, right in options])
    chances = fitter.fit("relation", rows, truth, _RELATION)
    for case, kept, scores in zip(cases, chosen, map(iter, chances), strict=True):
        for pair in kept:
            relation, _ = choose_relation(scores)
            ends = {"from": pair.tipper.text, "to": pair.tippee.text}
            case.tips.append(ends | {"relation": relation or "unknown"})


def train_roles(examples: Sequence[Example], folder: Path) -> None:
    """Who is a tipper and who a trader, from releases with labelled details."""
    rows, parties = [], []
    for example in examples:
        outline = Outline(example.document)
        roster = insiders.find_parties(outline)
        accused = accused_in(roster)
        deeds = find_deeds(
            Cast(outline, roster), accused, tips.find_tips(Cast(outline, accused), accused)
        )
        labelled = {
            party["name"]: party
            for party in example.label["parties"]
            if party["status"] not in ("cleared", "dismissed")
        }
        matched = _match(list(accused), list(labelled))
        rows.append([deeds[name].features for name in matched])
        parties.append([labelled[person] for person in matched.values()])
    fitter = Fitter([example.release.number for example in examples], folder)
    for role in ROLES:
        truth = [[party.get(role, False) for party in found] for found in parties]
        fitter.fit(role, rows, truth, Settings(regularisation=1, trees=0))


def _match(names: Sequence[Name], labelled: Sequence[str]) -> dict[Name, str]:
    """The candidate for each labelled person; of several, the one mentioned most."""
    found: dict[Name, str] = {}
    for person in labelled:
        fits = [
            n
            for n in names
            if n not in found and same_person(parse_name(n.text), parse_name(person))
        ]
        if fits:
            found[max(fits, key=lambda name: len(name.mentions))] = person
    return found
