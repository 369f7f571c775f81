"""Read releases: classify each one, and extract the facts of those about insider trading."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from tippee.kb.reading import Reading
from tippee.kb.records import Release
from tippee.nlp.classifier import THRESHOLD, insider_probability
from tippee.nlp.document import Document
from tippee.nlp.events import find_events
from tippee.nlp.gains import find_gain
from tippee.nlp.matter import find_cites, find_dockets, find_release_date
from tippee.nlp.people.outline import Outline
from tippee.nlp.people.parties import find_people

_BATCH = 128


def read_releases(releases: Iterable[Release]) -> Iterator[Reading]:
    """One reading for each release, in order. Each depends on its own release alone."""
    remaining = iter(releases)
    while batch := list(islice(remaining, _BATCH)):
        for release, probability in zip(batch, insider_probability(batch).tolist(), strict=True):
            is_case = probability >= THRESHOLD
            yield read_case(release, probability) if is_case else _identify(release, probability)


def read_case(release: Release, probability: float = 1.0) -> Reading:
    """Everything that a release about insider trading says."""
    document = Document(release)
    outline = Outline(document)
    people = find_people(outline)
    return replace(
        _identify(release, probability),
        insider_trading=True,
        dockets=find_dockets(document, outline.captions),
        parties=people.parties,
        tips=people.tips,
        sanctions=people.sanctions,
        events=find_events(document),
        gain_usd=find_gain(document),
    )


def _identify(release: Release, probability: float) -> Reading:
    """What is read from every release, whatever it is about."""
    cites = find_cites(release)
    return Reading(
        release.number,
        False,
        probability,
        find_release_date(release),
        cites=tuple(cites),
        cited_dates=tuple(cites.values()),
    )
