"""Turn the rated options of each company into one event or several."""

from collections.abc import Mapping, Sequence

from tippee.kb.reading import Event, Fact
from tippee.nlp.document import Document
from tippee.nlp.events.candidates import Candidate
from tippee.nlp.events.companies import find_ticker
from tippee.nlp.events.option import Option

THRESHOLDS = {"kind": 0.35, "announced": 0.35, "first_trade": 0.3, "learned": 0.28}
_FURTHER_EVENT = 0.5


def assemble_events(
    document: Document,
    companies: Sequence[Candidate],
    options: Mapping[str, Sequence[Sequence[Option]]],
    chances: Mapping[str, Sequence[Sequence[float]]],
) -> tuple[Event, ...]:
    """`options` and their `chances` are by field, then by company."""
    events = []
    for n, company in enumerate(companies):
        name = company.name
        facts = {
            field: _accepted(document, options[field][n], chances[field][n], threshold)
            for field, threshold in THRESHOLDS.items()
        }
        named = Fact(
            name.text, document.span(name.fullest.start, name.fullest.end), company.confidence
        )
        ticker = None
        if place := find_ticker(document, company):
            ticker = Fact(document.text[slice(*place)], document.span(*place), company.confidence)
        events += [Event(named, company.spellings, ticker, **fields) for fields in _split(facts)]
    return tuple(events)


def _accepted(
    document: Document, options: Sequence[Option], chances: Sequence[float], threshold: float
) -> list[Fact[str]]:
    """The likeliest option, then any other that is likely and is not the same date again."""
    facts: list[Fact[str]] = []
    for chance, option in sorted(zip(chances, options, strict=True), key=lambda pair: -pair[0]):
        repeats = any(
            f.value.startswith(option.value) or option.value.startswith(f.value) for f in facts
        )
        if chance >= (_FURTHER_EVENT if facts else threshold) and not repeats:
            facts.append(Fact(option.value, document.span(option.start, option.end), chance))
    return facts


def _split(facts: Mapping[str, list[Fact[str]]]) -> list[dict[str, Fact[str]]]:
    count = max(len(facts["announced"]), len(facts["kind"]), 1)
    return [
        {f: found[min(i, len(found) - 1)] for f, found in facts.items() if found}
        for i in range(count)
    ]
