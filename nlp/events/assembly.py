"""Turn the rated options of a company into one event or several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tippee.kb.dates import no_later, overlap
from tippee.kb.reading import Event, Fact
from tippee.nlp.document import Document
from tippee.nlp.events.candidates import Candidate
from tippee.nlp.events.option import Option
from tippee.nlp.events.tickers import find_ticker

THRESHOLD = 0.35


def assemble_events(
    document: Document,
    company: Candidate,
    options: Mapping[str, Sequence[Option]],
    chances: Mapping[str, Sequence[float]],
) -> list[Event]:
    """An event for each announcement, and for each kind of news that has none.

    The `chances` take the company for granted; a fact's confidence does not.
    """
    joint = {field: [round(c * company.confidence, 4) for c in chances[field]] for field in options}
    facts = {field: _accepted(document, options[field], joint[field]) for field in options}
    fullest = company.fullest
    name = Fact(fullest.text, document.span(fullest.start, fullest.end), company.confidence)
    bare = Event(name, company.spellings, find_ticker(document, company))
    announcements = sorted(facts["announced"], key=lambda fact: fact.value)
    # News cannot be out before the first trade on it; the surer of the two dates stands.
    trade = next(iter(facts["first_trade"]), None)
    if trade and all(
        news.confidence < trade.confidence and not no_later(trade.value, news.value)
        for news in announcements
    ):
        announcements = []
    events = [replace(bare, announced=fact) for fact in announcements] or [bare]
    events = _with_kinds(events, facts["kind"], bare)
    events = _with_dates(events, "first_trade", facts["first_trade"])
    return _with_dates(events, "learned", facts["learned"])


def _accepted(
    document: Document, options: Sequence[Option], chances: Sequence[float]
) -> list[Fact[str]]:
    """The likeliest option, then any other that is likely and is not the same date again."""
    facts: list[Fact[str]] = []
    for chance, option in sorted(zip(chances, options, strict=True), key=lambda pair: -pair[0]):
        repeats = any(overlap(fact.value, option.value) for fact in facts)
        if chance >= THRESHOLD and not repeats:
            facts.append(Fact(option.value, document.span(option.start, option.end), chance))
    return facts


def _with_kinds(events: list[Event], kinds: list[Fact[str]], bare: Event) -> list[Event]:
    """Each announcement takes the kind that is told nearest to it."""

    def nearest(event: Event) -> Fact[str] | None:
        date = event.announced
        return min(
            kinds, key=lambda k: abs(k.span.start - date.span.start) if date else 0, default=None
        )

    events = [replace(event, kind=nearest(event)) for event in events]
    taken = [event.kind for event in events]
    return events + [replace(bare, kind=kind) for kind in kinds if kind not in taken]


def _with_dates(events: list[Event], role: str, dates: list[Fact[str]]) -> list[Event]:
    """Each date goes to the first announcement that does not come before it."""
    chosen: dict[int, Fact[str]] = {}
    for date in dates:
        for i, event in enumerate(events):
            news = event.announced
            if news is None or no_later(date.value, news.value):
                chosen.setdefault(i, date)
                break
    return [
        replace(event, **{role: chosen.get(i)})  # type: ignore[arg-type]
        for i, event in enumerate(events)
    ]
