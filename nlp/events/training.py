"""Fit the models of events and gains. Each learns from the out-of-fold scores of those before."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, combinations
from pathlib import Path

from tippee.kb.names import company_key
from tippee.kb.reading import Event, Fact
from tippee.nlp.chooser import read_chooser
from tippee.nlp.chooser_fitting import Settings, fit_chooser
from tippee.nlp.events.amounts import Figure, find_figures
from tippee.nlp.events.candidates import Candidate, find_candidates
from tippee.nlp.events.clauses import describe_moments
from tippee.nlp.events.companies import (
    choose_companies,
    describe_mentions,
    describe_names,
)
from tippee.nlp.events.moments import find_moments
from tippee.nlp.events.option import Option, regrouped
from tippee.nlp.events.reader import FIELDS, choose_events, list_options
from tippee.nlp.events.timeline import ROLES, Timeline
from tippee.nlp.events.totals import find_totals
from tippee.nlp.examples import Example, Label, case_groups
from tippee.nlp.gain import choose_gain
from tippee.nlp.wording import Row, Wording

_WORDING = Settings(regularisation=0.5, trees=0)
_CHOICE = Settings(regularisation=0.04, trees=160, learning_rate=0.04, tree_features=60)
# Trees pay for dates, which compete with one another, but not for kinds.
_KIND = Settings(regularisation=0.15, trees=0)
_SAME_AMOUNT = 0.02
# How likely a mention must look at first to count as an example without a label to show it.
_LIKELY = {"announced": 0.6, "first_trade": 0.35, "learned": 0.35, "gain": 0.6}

# What a label says of a mention: the labelled value that it has, "" if it may be of the same
# kind all the same (a later trade, a part of the total), or None if it is not.
Claim = str | float | None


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
        mentions = list(map(describe_mentions, self.wordings, found))
        at_mentions = (
            [bool(_events_of(label, c)) for c in candidates for _ in c.places]
            for label, candidates in zip(self.labels, found, strict=True)
        )
        scores = self._fit("company_wording", _WORDING, mentions, at_mentions)
        names = list(map(describe_names, self.wordings, found, mentions, scores))
        truths = (
            [bool(_events_of(label, candidate)) for candidate in described]
            for label, described in zip(self.labels, names, strict=True)
        )
        chances = self._fit("company", _CHOICE, (list(own.values()) for own in names), truths)
        return list(map(choose_companies, names, chances))

    def events(self, companies: list[list[Candidate]]) -> list[tuple[Event, ...]]:
        options = list(map(list_options, self.wordings, companies, self._timelines(companies)))
        chances = {field: self._fit_field(field, companies, options) for field in FIELDS}
        return [
            choose_events(
                wording.document, companies[n], options[n], {f: chances[f][n] for f in FIELDS}
            )
            for n, wording in enumerate(self.wordings)
        ]

    def gains(self) -> list[Fact[float] | None]:
        gains = [label["gain_usd"] or 0 for label in self.labels]
        figures = list(map(find_figures, self.wordings))
        rows = [[figure.features for figure in found] for found in figures]
        claims = list(map(_gain_claims, figures, gains))
        scores = self._fit_wording("gain", rows, claims)
        are_whole = ([c == gain for c in own] for own, gain in zip(claims, gains, strict=True))
        wholes = self._fit("gain_whole", _WORDING, rows, are_whole)
        totals = list(map(find_totals, self.wordings, figures, scores, wholes))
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
            claims = [
                [_date_claim(label, role, moment.value) for moment in found]
                for label, found in zip(self.labels, moments, strict=True)
            ]
            for into, own in zip(scores, self._fit_wording(role, rows, claims), strict=True):
                into[role] = own
        return list(map(Timeline, self.wordings, companies, moments, rows, scores))

    def _fit_field(
        self,
        field: str,
        companies: list[list[Candidate]],
        options: list[list[dict[str, list[Option]]]],
    ) -> list[list[float]]:
        """Learns only from companies that were traded: of any other, every value is wrong."""
        told = [
            [
                (option, {event[field] for event in _events_of(label, company)})
                for company, own in zip(found, by_company, strict=True)
                for option in own[field]
            ]
            for label, found, by_company in zip(self.labels, companies, options, strict=True)
        ]
        held_out = self._fit(
            field,
            _KIND if field == "kind" else _CHOICE,
            ([option.features for option, values in own if values] for own in told),
            ([option.value in values for option, values in own if values] for own in told),
        )
        others = [option.features for own in told for option, values in own if not values]
        rated = (
            chain(*held_out),
            iter(read_chooser(self.folder / f"{field}.npz").probabilities(others)),
        )
        return [[next(rated[not values]) for _, values in own] for own in told]

    def _fit_wording(
        self, field: str, rows: list[list[Row]], claims: list[list[Claim]]
    ) -> list[list[float]]:
        """Labels give values, not places, so a first fit decides which mentions state them."""
        name = f"{field}_wording"
        scores = self._fit(name, _WORDING, rows, ([bool(c) for c in own] for own in claims))
        return self._fit(
            name, _WORDING, rows, map(partial(_settle, _LIKELY[field]), claims, scores)
        )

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
        return regrouped(chances, batches)


def _events_of(label: Label, company: Candidate) -> list[Label]:
    key = company_key(company.fullest.text)
    return [event for event in label["events"] if company_key(event["company"]) == key]


def _same(usd: float, gain: float) -> bool:
    return abs(usd - gain) <= _SAME_AMOUNT * gain


def _settle(likely: float, claims: list[Claim], scores: list[float]) -> list[bool]:
    """Each labelled value is stated at its likeliest mention, and wherever else it seems to be."""
    best = {
        claim: score
        for score, claim in sorted(zip(scores, claims, strict=True), key=lambda p: p[0])
    }
    return [
        claim is not None and (score > likely or (bool(claim) and score == best[claim]))
        for claim, score in zip(claims, scores, strict=True)
    ]


def _date_claim(label: Label, role: str, value: str) -> Claim:
    labelled = [event[role] for event in label["events"] if event[role]]
    if value in labelled:
        return value
    if not label["events"] or any(date.startswith(value) for date in labelled):
        return ""
    # Labels hold only the first tip and trade; others may follow until the news is out.
    news = max(event["announced"] or "9999" for event in label["events"])
    follows = role != "announced" and any(date < value <= news for date in labelled)
    return "" if follows else None


def _gain_claims(figures: list[Figure], gain: float) -> list[Claim]:
    """The labels give only the whole, so its parts are taken to be the fewest that add up to it."""
    amounts = [figure.amount.usd for figure in figures]
    smaller = list(dict.fromkeys(usd for usd in amounts if usd < gain))[:18]
    sums = (parts for count in range(2, 7) for parts in combinations(smaller, count))
    parts = next((parts for parts in sums if abs(sum(parts) - gain) < 1), ())
    return [
        gain if _same(usd, gain) else usd if usd in parts else "" if usd < gain * 1.1 else None
        for usd in amounts
    ]
