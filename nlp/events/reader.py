"""Read a document's events with the trained models."""

from collections.abc import Sequence
from itertools import islice

from tippee.kb.reading import Event
from tippee.nlp.chooser import load_chooser
from tippee.nlp.document import Document
from tippee.nlp.events.assembly import assemble_events
from tippee.nlp.events.candidates import find_candidates
from tippee.nlp.events.clauses import describe_moments
from tippee.nlp.events.companies import (
    choose_companies,
    describe_mentions,
    describe_names,
)
from tippee.nlp.events.kinds import describe_kinds
from tippee.nlp.events.moments import find_moments
from tippee.nlp.events.timeline import ROLES, Timeline
from tippee.nlp.wording import Row, wording_of


def find_events(document: Document) -> tuple[Event, ...]:
    """One event for each traded company and each piece of news about it."""
    wording = wording_of(document)
    candidates = find_candidates(wording)
    rows = describe_mentions(wording, candidates)
    scores = load_chooser("company_wording").probabilities(rows)
    rows = describe_names(wording, candidates, rows, scores)
    companies = choose_companies(candidates, load_chooser("company").probabilities(rows))
    if not companies:
        return ()

    moments = find_moments(wording)
    rows = describe_moments(wording, moments)
    roles = {role: load_chooser(f"{role}_wording").probabilities(rows) for role in ROLES}
    timeline = Timeline(wording, companies, moments, rows, roles)
    options = {
        "kind": [describe_kinds(wording, company, companies) for company in companies],
        **{role: [timeline.options(company, role) for company in companies] for role in ROLES},
    }
    rated = {
        field: _probabilities(field, [[option.features for option in own] for own in found])
        for field, found in options.items()
    }
    return assemble_events(document, companies, options, rated)


def _probabilities(model: str, batches: Sequence[Sequence[Row]]) -> list[list[float]]:
    found = iter(load_chooser(model).probabilities([row for rows in batches for row in rows]))
    return [list(islice(found, len(rows))) for rows in batches]
