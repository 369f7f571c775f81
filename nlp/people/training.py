"""Fit the models that choose insiders, tips and relations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tippee.nlp.chooser import Features
from tippee.nlp.chooser_fitting import Settings, fit_chooser
from tippee.nlp.examples import Example, case_groups
from tippee.nlp.names import Name, parse_name, same_person
from tippee.nlp.people import insiders, tips
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.conduct import ROLES, find_deeds
from tippee.nlp.people.outline import Outline
from tippee.nlp.people.pairs import Pair, candidate_pairs
from tippee.nlp.people.relations import relation_features
from tippee.nlp.people.roster import Member, accused_in, find_roster
from tippee.nlp.people.ties import find_ties

_RELATION = Settings(trees=60, depth=3)
_LINEAR = Settings(regularisation=0.1, trees=0)
_SECOND_LOOK = Settings(regularisation=0.1, trees=100, learning_rate=0.05)


@dataclass
class HeldOut:
    """A labelled release, and what models that never saw its case make of it."""

    example: Example
    outline: Outline
    # The label's spelling of each name that it lists.
    labelled: dict[Name, str] = field(default_factory=dict)
    roster: dict[Name, Member] = field(default_factory=dict)
    tips: list[tuple[Pair, float]] = field(default_factory=list)
    # For each tip in turn, the probability of each relation.
    relations: list[float] = field(default_factory=list)

    def relation(self, pair: Pair) -> str | None:
        """The labelled relation, or None if the label has no such tip."""
        ends = self.labelled.get(pair.tipper), self.labelled.get(pair.tippee)
        told = (tip for tip in self.example.label["tips"] if (tip["from"], tip["to"]) == ends)
        return next((tip["relation"] for tip in told), None)


def train_people(examples: Sequence[Example], folder: Path) -> list[HeldOut]:
    """Each later model learns from the out-of-fold verdicts of the earlier ones."""
    examples = [example for example in examples if example.label["insider_trading"]]
    fit = _Fitter(case_groups(examples), folder)
    cases = [HeldOut(example, Outline(example.document)) for example in examples]
    _train_insiders(cases, fit)
    _train_tips(cases, fit)
    return cases


def _train_insiders(cases: Sequence[HeldOut], fit: "_Fitter") -> None:
    outlines = [case.outline for case in cases]
    names = list(map(insiders.candidates, outlines))
    truth = []
    for case, found in zip(cases, names, strict=True):
        case.labelled = _match(found, case.example.label["insiders"])
        truth.append([name in case.labelled for name in found])
    rows = list(map(insiders.name_features, outlines, names))
    alone = fit("insider_alone", rows, truth, _LINEAR)
    second = list(map(insiders.features_among_others, outlines, names, rows, alone))
    chances = fit("insider", [rows for _, rows in second], truth, _SECOND_LOOK)
    for case, (charges, _), found, scores in zip(cases, second, names, chances, strict=True):
        case.roster = find_roster(charges, dict(zip(found, scores, strict=True)))


def _train_tips(cases: Sequence[HeldOut], fit: "_Fitter") -> None:
    accused = [accused_in(case.roster) for case in cases]
    casts = [Cast(case.outline, names) for case, names in zip(cases, accused, strict=True)]
    ties = list(map(find_ties, casts))
    pairs = list(map(candidate_pairs, casts, accused, ties))
    truth = [
        [bool(case.relation(pair)) for pair in found]
        for case, found in zip(cases, pairs, strict=True)
    ]
    alone = fit("tip_alone", [[pair.features for pair in found] for found in pairs], truth, _LINEAR)
    chances = fit("tip", list(map(tips.features_among_others, pairs, alone)), truth, _SECOND_LOOK)

    rows, truth = [], []
    for case, cast, tied, found, scores in zip(cases, casts, ties, pairs, chances, strict=True):
        case.tips = tips.choose(found, scores)
        missed = [
            p for p, s in zip(found, scores, strict=True) if s < tips.THRESHOLD and case.relation(p)
        ]
        options = [
            (row, option == case.relation(pair))
            for pair in [*(pair for pair, _ in case.tips), *missed]
            for option, (row, _) in relation_features(cast, pair, tied).items()
        ]
        rows.append([row for row, _ in options])
        truth.append([right for _, right in options])
    for case, scores in zip(cases, fit("relation", rows, truth, _RELATION), strict=True):
        case.relations = scores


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
    fit = _Fitter([example.release.number for example in examples], folder)
    for role in ROLES:
        truth = [[party.get(role, False) for party in found] for found in parties]
        fit(role, rows, truth, Settings(regularisation=1, trees=0))


@dataclass(frozen=True)
class _Fitter:
    """Fits and saves a chooser on rows that come release by release."""

    groups: Sequence[str]
    folder: Path

    def __call__(
        self,
        name: str,
        rows: Sequence[Sequence[Features]],
        truth: Sequence[Sequence[bool]],
        settings: Settings,
    ) -> list[list[float]]:
        chooser, held_out = fit_chooser(
            [row for found in rows for row in found],
            [right for found in truth for right in found],
            [group for group, found in zip(self.groups, rows, strict=True) for _ in found],
            settings,
        )
        chooser.save(self.folder / f"{name}.npz")
        remaining = iter(held_out)
        return [list(islice(remaining, len(found))) for found in rows]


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
