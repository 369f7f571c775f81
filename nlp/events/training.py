"""Fit the models of events. Each learns from the out-of-fold scores of those before."""

from collections.abc import Sequence
from itertools import chain

from tippee.kb.names import company_key
from tippee.kb.reading import Event
from tippee.nlp.chooser import load_chooser
from tippee.nlp.chooser_fitting import CHOICE, WORDING, Claim, Fitter, Settings
from tippee.nlp.events.candidates import Candidate, find_candidates
from tippee.nlp.events.clauses import describe_moments
from tippee.nlp.events.companies import (
    choose_companies,
    describe_mentions,
    describe_names,
)
from tippee.nlp.events.moments import find_moments
from tippee.nlp.events.option import Option
from tippee.nlp.events.reader import FIELDS, choose_events, list_options
from tippee.nlp.events.timeline import ROLES, Timeline
from tippee.nlp.examples import Example, Label

# Trees pay for dates, which compete with one another, but not for kinds.
_KIND = Settings(regularisation=0.15, trees=0)
_LIKELY = {"announced": 0.6, "first_trade": 0.35, "learned": 0.35}


def train_events(cases: Sequence[Example], fitter: Fitter) -> list[tuple[Event, ...]]:
    """Write the models, and return what they find in cases that they never saw."""
    companies = _train_companies(cases, fitter)
    timelines = _train_moments(cases, companies, fitter)
    options = list(map(list_options, (case.wording for case in cases), companies, timelines))
    chances = {field: _train_field(field, cases, companies, options, fitter) for field in FIELDS}
    return [
        choose_events(case.document, companies[n], options[n], {f: chances[f][n] for f in FIELDS})
        for n, case in enumerate(cases)
    ]


def _train_companies(cases: Sequence[Example], fitter: Fitter) -> list[list[Candidate]]:
    wordings = [case.wording for case in cases]
    found = list(map(find_candidates, wordings))
    mentions = list(map(describe_mentions, wordings, found))
    at_mentions = (
        [bool(_events_of(case.label, c)) for c in candidates for _ in c.places]
        for case, candidates in zip(cases, found, strict=True)
    )
    scores = fitter.fit("company_wording", mentions, at_mentions, WORDING)
    names = list(map(describe_names, wordings, found, mentions, scores))
    truths = (
        [bool(_events_of(case.label, candidate)) for candidate in described]
        for case, described in zip(cases, names, strict=True)
    )
    chances = fitter.fit("company", (list(own.values()) for own in names), truths, CHOICE)
    return list(map(choose_companies, names, chances))


def _train_moments(
    cases: Sequence[Example], companies: list[list[Candidate]], fitter: Fitter
) -> list[Timeline]:
    wordings = [case.wording for case in cases]
    # Where no company is named, the labels hold no dates and so say nothing of their wording.
    moments = [
        find_moments(case.wording) if case.label["events"] or own else []
        for case, own in zip(cases, companies, strict=True)
    ]
    rows = list(map(describe_moments, wordings, moments))
    scores = {}
    for role in ROLES:
        claims = [
            [_date_claim(case.label, role, moment.value) for moment in found]
            for case, found in zip(cases, moments, strict=True)
        ]
        scores[role] = fitter.fit_mentions(f"{role}_wording", rows, claims, _LIKELY[role])
    by_case = ({role: scores[role][n] for role in ROLES} for n in range(len(cases)))
    return list(map(Timeline, wordings, companies, moments, rows, by_case))


def _train_field(
    field: str,
    cases: Sequence[Example],
    companies: list[list[Candidate]],
    options: list[list[dict[str, list[Option]]]],
    fitter: Fitter,
) -> list[list[float]]:
    """Learns only from companies that were traded: of any other, every value is wrong."""
    told = [
        [
            (option, {event[field] for event in _events_of(case.label, company)})
            for company, own in zip(found, by_company, strict=True)
            for option in own[field]
        ]
        for case, found, by_company in zip(cases, companies, options, strict=True)
    ]
    held_out = fitter.fit(
        field,
        ([option.features for option, values in own if values] for own in told),
        ([option.value in values for option, values in own if values] for own in told),
        _KIND if field == "kind" else CHOICE,
    )
    others = [option.features for own in told for option, values in own if not values]
    traded, untraded = chain(*held_out), iter(load_chooser(field).probabilities(others))
    return [[next(traded if values else untraded) for _, values in own] for own in told]


def _events_of(label: Label, company: Candidate) -> list[Label]:
    key = company_key(company.fullest.text)
    return [event for event in label["events"] if company_key(event["company"]) == key]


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
