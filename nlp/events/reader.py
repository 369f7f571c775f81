"""Read a document's events with the trained models."""

from tippee.kb.reading import Event
from tippee.nlp.chooser import load_chooser
from tippee.nlp.document import Document
from tippee.nlp.events.assembly import assemble_events
from tippee.nlp.events.candidates import Candidate, find_candidates
from tippee.nlp.events.clauses import describe_moments
from tippee.nlp.events.companies import choose_companies, describe_mentions, describe_names
from tippee.nlp.events.kinds import Signs
from tippee.nlp.events.moments import find_moments
from tippee.nlp.events.option import Option
from tippee.nlp.events.timeline import ROLES, Timeline
from tippee.nlp.features import regrouped
from tippee.nlp.wording import Wording, wording_of

FIELDS = ("kind", *ROLES)


def find_events(document: Document) -> tuple[Event, ...]:
    """One event for each traded company and each piece of news about it."""
    wording = wording_of(document)
    companies = _find_companies(wording)
    if not companies:
        return ()
    moments = find_moments(wording)
    rows = describe_moments(wording, moments)
    scores = {role: load_chooser(f"{role}_wording").probabilities(rows) for role in ROLES}
    options = list_options(wording, companies, Timeline(wording, companies, moments, rows, scores))
    chances = {
        field: load_chooser(field).probabilities(
            [o.features for own in options for o in own[field]]
        )
        for field in FIELDS
    }
    return choose_events(document, companies, options, chances)


def _find_companies(wording: Wording) -> list[Candidate]:
    candidates = find_candidates(wording)
    rows = describe_mentions(wording, candidates)
    scores = load_chooser("company_wording").probabilities(rows)
    names = describe_names(wording, candidates, rows, scores)
    return choose_companies(names, load_chooser("company").probabilities(list(names.values())))


def list_options(
    wording: Wording, companies: list[Candidate], timeline: Timeline
) -> list[dict[str, list[Option]]]:
    """For each company, by field."""
    signs = Signs(wording, companies)
    return [{"kind": signs.options(company), **timeline.options(company)} for company in companies]


def choose_events(
    document: Document,
    companies: list[Candidate],
    options: list[dict[str, list[Option]]],
    chances: dict[str, list[float]],
) -> tuple[Event, ...]:
    """A field's `chances` run through the options of one company after another."""
    rated = {field: regrouped(chances[field], [own[field] for own in options]) for field in FIELDS}
    return tuple(
        event
        for n, company in enumerate(companies)
        for event in assemble_events(
            document, company, options[n], {f: rated[f][n] for f in FIELDS}
        )
    )
