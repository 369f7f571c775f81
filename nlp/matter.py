"""What identifies the matter: the release's date, its court cases and the releases it cites."""

import re
from dataclasses import dataclass
from typing import Literal

from tippee.kb.reading import Docket, Fact, Span
from tippee.kb.records import Release
from tippee.nlp.dates import find_dates
from tippee.nlp.document import Document
from tippee.nlp.places import find_court
from tippee.nlp.reliability import reliability

_HEADER_CHARACTERS = 1_200
_RELEASE_NUMBER = re.compile(
    r"(?i)\b(?:rel(?:ease|\.)|lr)[\s-]{0,40}(?:no\.?|number)?[\s:.-]{0,40}(?:lr-)?\d{3,5}"
)
_DATELINE = re.compile(
    r"[A-Za-z]?\b[^\w]{0,80}+(?i:(?:dated?|filed|issued):?\s{1,9})?"
    r"(([A-Za-z]{3,9})[\s.,]{0,40}+(\d\d?)[\s.,]{1,40}+(\d{4}))"
)
# What is in brackets is matched only to pass over it.
_CITED = re.compile(r"\([^()]*\)|(?<!\d)(?P<number>[12]\d{4})(?!\d)")
_CITATION = re.compile(
    r"(?:L(?:itigation|it\.?|ITIGATION)\s{1,40}(?i:rel(?:eases?|s?\.))|L\.? ?R\b\.?)"
    r"(?P<list>(?:[\s,;:.#&-]|(?i:nos?|numbers?|and|lr|lit|rel|litigation|releases?)\b"
    r"|\([^()]{0,120}\)|\d{5}[A-Za-z]?\b|/? ?[A-Z][a-z]{2,8}\.? \d\d?, \d{4}){1,400}+)"
)
_VERSUS = re.compile(
    r"(?P<plaintiff>(?i:(?:U\.? ?S\.? |United States )?(?:Securities (?:and|&) Exc?hange Commission"
    r"|S\.?E\.?C\.?)|United States(?: of America)?|U\.S\.)),? [vV][sS]?(?:\.,? ?| )"
)
_VERSUS_ALONE = re.compile(r" [vV][sS]?[. ]")
_DOCKET_NUMBER = re.compile(
    r"(?<![\w$])(?:\d{1,2} ?[:-] ?)?(?:"
    r"\d{2,4}[ -]{0,3}(?i:civ|cv|crim|cr|c)\.?[ -]{0,3}\d{2,6}"
    r"|(?i:(?:sa ?)?(?:civ|cv|cr)|c|h)\.?[ -]{0,2}(?:[A-Z]-)?\d{2}[ -]{1,3}(?:[A-Z]-)?\d{2,6}"
    r"|(?<=[.:#] )[A-Z]?\d{2}-(?:[A-Z]{1,2}-)?\d{2,6}"
    r")(?!\d)"
)
_END_OF_PARTIES = re.compile(
    r"\n|\((?![Aa]/?k|[fd]/|[A-Z][a-z]+\) [A-Z])|\[|;? "
    r"(?i:civil|civ\b|case\b|c\.a\.|nos?\b|docket|criminal|lit(?:igation|\.) rel"
    r"|usdc|u\.s\.d\.c|(?:in the )?(?:united states|u\.s\.) dist)|(?<=[a-z]{3})\. |(?<=[Aa][Ll]\.)"
    r"| (?!(?:and|or|more|unknown|for|et|al|of|the|de|van|von|in|a/k/a|aka|d/b/a|f/k/a|as"
    r"|defendants?|relief)\b)[a-z]"
)
_RELATED = re.compile(
    r"(?i)\b(?:see|related (?:civil |criminal )?(?:action|case|matter)s?|earlier|previous\w*"
    r"|separate)\b"
)
_LEAD = 1_000
_MAX_CAPTION = 1_000
_MAX_CAPTIONS = 50
_CITATION_CHARACTERS = 200


@dataclass(frozen=True)
class Caption:
    """A case's name: `start` up to `end` of the document's text, the parties from `parties` on."""

    start: int
    parties: int
    end: int
    # False for another case that the document only mentions.
    is_own: bool


def find_release_date(release: Release) -> Fact[str] | None:
    """The date that follows the release's number in its header."""
    for part in ("title", "text"):
        header = getattr(release, part)[:_HEADER_CHARACTERS]
        own = re.sub(r"\D", "", release.number)
        for number in _RELEASE_NUMBER.finditer(header):
            if release.number.startswith("LR-") and not own.startswith(
                re.sub(r"\D", "", number[0])
            ):
                continue
            if re.search(r"(?i)\bsee\b", header[: number.start()]):
                break
            if date := _date_after(header, number.end(), part):
                return date
    return None


def find_cites(release: Release) -> dict[str, Fact[str] | None]:
    """The other litigation releases that it refers to, each with the date that it gives them."""
    text, cites = release.text, dict[str, Fact[str] | None]()
    for citation in _CITATION.finditer(text):
        for cited in _CITED.finditer(text, *citation.span("list")):
            number = f"LR-{cited['number']}"
            if cited["number"] and not release.number.startswith(number) and not cites.get(number):
                cites[number] = _date_after(text, cited.end(), "text")
    return cites


def _date_after(text: str, end: int, part: Literal["text", "title"]) -> Fact[str] | None:
    """The day that directly follows a release's number, however loosely punctuated."""
    if found := _DATELINE.match(text, end):
        for date in find_dates("{} {}, {}".format(*found.groups()[1:]).title()):
            if date.day and date.iso:
                return Fact(date.iso, Span(*found.span(1), part), reliability("date"))
    return None


def find_captions(document: Document) -> list[Caption]:
    """Those of the header are the document's own; without a header, the first is."""
    text, found = document.text, []
    for versus in _VERSUS_ALONE.finditer(text):
        named = _VERSUS.search(text, max(versus.start() - 50, 0), versus.end() + 2)
        if named and named.end() > versus.start():
            limit = min(named.end() + _MAX_CAPTION, len(text))
            stops = (p.search(text, named.end(), limit) for p in (_END_OF_PARTIES, _DOCKET_NUMBER))
            end = min((stop.start() for stop in stops if stop), default=limit)
            found.append(
                (
                    named.start(),
                    named.end(),
                    named.end() + len(text[named.end() : end].rstrip(" ,;:")),
                )
            )
        if len(found) == _MAX_CAPTIONS:
            break
    prose = _prose_start(document)
    related = _RELATED.search(text, 0, prose)
    own = [bounds for bounds in found if bounds[0] < (related.start() if related else prose)]
    if not own and not _DOCKET_NUMBER.search(text, 0, prose):
        by_the_sec = (
            b for b in found if "sec" in text[b[0] : b[1]].lower() and b[0] < prose + _LEAD
        )
        own = [b for b in by_the_sec if not _RELATED.search(text, max(b[0] - 150, 0), b[0])][:1]
    return [Caption(*bounds, bounds in own) for bounds in found if bounds[1] < bounds[2]]


def find_dockets(document: Document, captions: list[Caption]) -> tuple[Docket, ...]:
    text = document.text
    dockets: dict[str, Docket] = {}
    starts = [caption.start for caption in captions[1:]] + [len(text)]
    for caption, following in zip(captions, starts, strict=False):
        if caption.is_own:
            end = min(caption.end + _CITATION_CHARACTERS, following)
            name = _fact(document, "caption", caption.start, caption.end)
            docket = _docket(document, name, caption.end, end)
            dockets.setdefault(docket.number.value if docket.number else name.value, docket)
    if not dockets:
        first_other = captions[0].start if captions else len(text)
        docket = _docket(document, None, 0, first_other)
        return (docket,) if docket.number or docket.court else ()
    return tuple(dockets.values())


def _docket(document: Document, caption: Fact[str] | None, start: int, end: int) -> Docket:
    text = document.text
    number = _DOCKET_NUMBER.search(text, start, end)
    court = find_court(text, start, end) if caption else None
    court = court or _court_of_filing(document)
    return Docket(
        _fact(document, "docket", *number.span()) if number else None,
        Fact(court[0], document.span(*court[1:]), reliability("court")) if court else None,
        caption,
    )


def _court_of_filing(document: Document) -> tuple[str, int, int] | None:
    """The first court in the prose; a prosecutor's district is not one."""
    for sentence in document.sentences:
        if "ourt" in sentence.text or "Judge" in sentence.text or "iled" in sentence.text:
            court = find_court(document.text, sentence.start, sentence.end)
            if court and "Attorney" not in document.text[max(court[1] - 40, 0) : court[1]]:
                return court
    return None


def _fact(document: Document, field: str, start: int, end: int) -> Fact[str]:
    return Fact(document.text[start:end], document.span(start, end), reliability(field))


def _prose_start(document: Document) -> int:
    """Where the first three words in lower case stand."""
    prose = re.search(r" [a-z]{3,} [a-z]{2,} [a-z]{3,} | (?:today|announced) ", document.text)
    return prose.start() if prose else len(document.text)
