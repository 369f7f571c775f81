"""Fit the models of events and gains. Each learns from the out-of-fold scores of those before."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from pathlib import Path

from tippee.kb.names import company_key
from tippee.kb.reading import Event, Fact
from tippee.nlp.chooser_fitting import Settings, fit_chooser
from tippee.nlp.events.assembly import assemble_events
from tippee.nlp.events.companies import (
    Candidate,
    choose_companies,
    compare_names,
    describe_names,
    find_candidates,
)
from tippee.nlp.events.kinds import describe_kinds
from tippee.nlp.events.moments import describe_moments, find_moments
from tippee.nlp.events.timeline import ROLES, Timeline
from tippee.nlp.examples import Example, Label, case_groups
from tippee.nlp.gain import amounts_of, choose_gain, describe_amounts, find_totals
from tippee.nlp.wording import Row, Wording

_WORDING = Settings(regularisation=0.5, trees=0)
_CHOICE = Settings(trees=100, tree_features=60)
_SAME_AMOUNT = 0.02


def train_events(examples: Sequence[Example], folder: Path) -> None:
    trainer = Trainer(examples, folder)
    trainer.events(trainer.companies())
    trainer.gains()


class Trainer:
    """Each method writes its models, and returns what they find in cases that they never saw."""

    def __init__(self, examples: Sequence[Example], folder: Path) -> None:
        cases = [example for example in examples if example.label["insider_trading"]]
        self.folder = folder
        self.labels = [example.label for example in cases]
        self.wordings = [Wording(example.document) for example in cases]
        self.groups = case_groups(cases)

    def companies(self) -> list[list[Candidate]]:
        found = [find_candidates(wording) for wording in self.wordings]
        truths = [
            [bool(_events_of(label, candidate)) for candidate in candidates]
            for label, candidates in zip(self.labels, found, strict=True)
        ]
        rows = map(describe_names, self.wordings, found)
        scores = self._fit("company_wording", _WORDING, rows, truths)
        rows = map(compare_names, self.wordings, found, scores)
        return list(map(choose_companies, found, self._fit("company", _CHOICE, rows, truths)))

    def events(self, companies: list[list[Candidate]]) -> list[tuple[Event, ...]]:
        timelines = self._timelines(companies)
        options = [
            {
                "kind": [describe_kinds(timeline.wording, company, own) for company in own],
                **{role: [timeline.options(company, role) for company in own] for role in ROLES},
            }
            for timeline, own in zip(timelines, companies, strict=True)
        ]
        rated: list[dict[str, list[list[float]]]] = [{} for _ in options]
        for field in ("kind", *ROLES):
            rows = ([o.features for own in found[field] for o in own] for found in options)
            truths = (
                [
                    any(event[field] == option.value for event in _events_of(label, company))
                    for company, choices in zip(own, found[field], strict=True)
                    for option in choices
                ]
                for label, own, found in zip(self.labels, companies, options, strict=True)
            )
            chances = self._fit(field, _CHOICE, rows, truths)
            for into, flat, found in zip(rated, chances, options, strict=True):
                into[field] = _regrouped(flat, found[field])
        documents = [wording.document for wording in self.wordings]
        return list(map(assemble_events, documents, companies, options, rated))

    def gains(self) -> list[Fact[float] | None]:
        gains = [label["gain_usd"] or 0 for label in self.labels]
        rows = map(describe_amounts, self.wordings)
        scores = self._fit("gain_wording", _WORDING, rows, map(_are_gains, self.wordings, gains))
        totals = list(map(find_totals, self.wordings, scores))
        chances = self._fit(
            "gain",
            _CHOICE,
            ([total.features for total in found] for found in totals),
            (
                [_same(t.usd, gain) for t in found]
                for found, gain in zip(totals, gains, strict=True)
            ),
        )
        return list(map(choose_gain, (w.document for w in self.wordings), totals, chances))

    def _timelines(self, companies: list[list[Candidate]]) -> list[Timeline]:
        # Where no company is named, the labels hold no dates and so say nothing of their wording.
        moments = [
            find_moments(wording) if label["events"] or own else []
            for wording, label, own in zip(self.wordings, self.labels, companies, strict=True)
        ]
        rows = list(map(describe_moments, self.wordings, moments))
        scores: list[dict[str, list[float]]] = [{} for _ in moments]
        for role in ROLES:
            truths = (
                [any(event[role] == moment.value for event in label["events"]) for moment in found]
                for label, found in zip(self.labels, moments, strict=True)
            )
            for into, own in zip(
                scores, self._fit(f"{role}_wording", _WORDING, rows, truths), strict=True
            ):
                into[role] = own
        return list(map(Timeline, self.wordings, companies, moments, scores))

    def _fit(
        self, name: str, settings: Settings, rows: Iterable[list[Row]], truths: Iterable[list[bool]]
    ) -> list[list[float]]:
        """Takes and returns one list for each document."""
        batches = list(rows)
        chooser, chances = fit_chooser(
            [row for batch in batches for row in batch],
            [truth for batch in truths for truth in batch],
            [group for group, batch in zip(self.groups, batches, strict=True) for _ in batch],
            settings,
        )
        chooser.save(self.folder / f"{name}.npz")
        return _regrouped(chances, batches)


def _regrouped(values: list[float], like: Sequence[Sequence[object]]) -> list[list[float]]:
    remaining = iter(values)
    return [list(islice(remaining, len(batch))) for batch in like]


def _events_of(label: Label, company: Candidate) -> list[Label]:
    key = company_key(company.name.text)
    return [event for event in label["events"] if company_key(event["company"]) == key]


def _same(usd: float, gain: float) -> bool:
    return abs(usd - gain) <= _SAME_AMOUNT * gain


def _are_gains(wording: Wording, gain: float) -> list[bool]:
    """The labels give only the whole, so its parts are taken to be the fewest that add up to it."""
    amounts = amounts_of(wording)
    smaller = list(dict.fromkeys(a.usd for a in amounts if a.usd < gain))[:18]
    sums = (parts for count in range(2, 7) for parts in combinations(smaller, count))
    parts = next((parts for parts in sums if abs(sum(parts) - gain) < 1), ())
    return [_same(amount.usd, gain) or amount.usd in parts for amount in amounts]
