"""Fit the models that choose insiders, tips and relations."""

from collections.abc import Sequence
from dataclasses import dataclass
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
from tippee.nlp.people.roster import find_roster
from tippee.nlp.people.ties import find_ties

_LINEAR = Settings(trees=0)
_SECOND_LOOK = Settings(regularisation=0.1, trees=100, learning_rate=0.05)


@dataclass
class HeldOut:
    """What models that never saw a release's case make of it."""

    insiders: dict[Name, float]
    tips: list[tuple[tips.Pair, float]]
    relations: dict[tuple[Name, Name], dict[str, float]]


def train_people(examples: Sequence[Example], folder: Path) -> dict[str, HeldOut]:
    """Each later model learns from the out-of-fold verdicts of the earlier ones."""
    examples = [example for example in examples if example.label["insider_trading"]]
    fit = _Fitter(case_groups(examples), folder)
    outlines = [Outline(example.document) for example in examples]

    names = [insiders.candidates(outline) for outline in outlines]
    labelled = [_match(n, e.label["insiders"]) for n, e in zip(names, examples, strict=True)]
    truth = [[name in found for name in n] for n, found in zip(names, labelled, strict=True)]
    rows = list(map(insiders.name_features, outlines, names))
    alone = fit("insider_alone", rows, truth, _LINEAR)
    rows = list(map(insiders.features_among_others, outlines, names, rows, alone))
    verdicts = [
        dict(zip(*z, strict=True))
        for z in zip(names, fit("insider", rows, truth, _SECOND_LOOK), strict=True)
    ]

    chosen = [{n: p for n, p in found.items() if p >= insiders.THRESHOLD} for found in verdicts]
    casts = list(map(Cast, outlines, chosen))
    ties = list(map(find_ties, casts))
    pairs = list(map(tips.candidate_pairs, casts, chosen, ties))
    told = [
        {(tip["from"], tip["to"]): tip["relation"] for tip in example.label["tips"]}
        for example in examples
    ]
    relations = [
        [known.get((found.get(pair.tipper), found.get(pair.tippee))) for pair in candidates]
        for candidates, found, known in zip(pairs, labelled, told, strict=True)
    ]
    truth = [[relation is not None for relation in found] for found in relations]
    alone = fit("tip_alone", [[pair.features for pair in p] for p in pairs], truth, _LINEAR)
    scores = fit("tip", list(map(tips.features_among_others, pairs, alone)), truth, _SECOND_LOOK)

    picked = list(map(tips.choose, pairs, scores))
    options = [
        [
            (pair, option, row, option == relation)
            for pair, relation, score in zip(candidates, found, scored, strict=True)
            if score >= tips.THRESHOLD or relation
            for option, (row, _) in tips.relation_features(cast, pair, tied).items()
        ]
        for cast, tied, candidates, found, scored in zip(
            casts, ties, pairs, relations, scores, strict=True
        )
    ]
    rows = [[row for _, _, row, _ in found] for found in options]
    truth = [[right for *_, right in found] for found in options]
    related = fit("relation", rows, truth, Settings(trees=60, depth=3))

    held_out = {}
    for i, example in enumerate(examples):
        result = held_out[example.release.number] = HeldOut(verdicts[i], picked[i], {})
        for (pair, option, *_), score in zip(options[i], related[i], strict=True):
            result.relations.setdefault((pair.tipper, pair.tippee), {})[option] = score
    return held_out


def train_roles(examples: Sequence[Example], folder: Path) -> None:
    """Who is a tipper and who a trader, from releases with labelled details."""
    rows, parties = [], []
    for example in examples:
        outline = Outline(example.document)
        roster = find_roster(outline, insiders.insider_probabilities(outline))
        accused = {name: member.accused for name, member in roster.items() if member.accused}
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
