"""Tell a release's header from its body, and find the headline and date in it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from tippee.ingest.written_dates import parse_day

_MONTH = r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
# The SEC has printed "Aug. 7, 2025", "September28, 2023" and "June 11. 2019".
_DATE = re.compile(rf"\b({_MONTH})[a-z]{{0,6}}\.? ?(\d\d?)(?:[.,] ?| )(\d{{4}})\b", re.I)
_NUMBER_LINE = re.compile(r"\bRel(?:ease|\.) ?(?:Nos?\b|Number|#|\d)|\bLR-\d|IMMEDIATE REL", re.I)
_LETTERHEAD = re.compile(
    r"(?:(?:U\. ?S\.|UNITED STATES(?: OF AMERICA)?|SECURITIES (?:AND|&) EXCHANGE COMMISSION"
    r"|before the|Washington,? D\.? ?C\.?|\d{5}),? ?)+(?:\S+,(?: \S+){1,2})?"
    r"|\W.{0,80}PAGE #?\d.{0,80}",
    re.I,
)
_CAPTION = re.compile(
    r"\b[vV][sS]?\. |(?i:\bIn the Matter of\b|^In re\b|\b(?:Action|Case|Civ\.?|File|Docket) No\b"
    r"|\d[-: ]?(?:cv|civ|cr)\b|\bCivil Action \d|\([NSEWMC]?\.? ?D\. ?[A-Z])"
)
_SENTENCE_END = re.compile(r"""[.:?!]["”’)]?$""")
_LONGEST_HEADLINE = 400
_MOST_LINES = 12


@dataclass(frozen=True)
class Header:
    # The headline, else the caption.
    title: str
    date: str | None
    has_body: bool


def read_header(text: str) -> Header:
    paragraphs = [" ".join(part.split()) for part in re.split(r"\n[ \t]{0,200}\n", text)]
    lines = list(takewhile(lambda paragraph: not _is_prose(paragraph), paragraphs))
    named = [
        line
        for line in lines
        if line.count(" ") >= 2
        and len(line) <= _LONGEST_HEADLINE
        and not (_NUMBER_LINE.search(line) or _LETTERHEAD.fullmatch(line) or _DATE.fullmatch(line))
    ]
    # In double-spaced typing no paragraph is a sentence, and none is a headline.
    headlines = [line for line in named if not _CAPTION.search(line) and len(lines) <= _MOST_LINES]
    numbered = next(filter(_NUMBER_LINE.search, paragraphs[:8]), "")
    return Header(
        title=max(headlines, key=len) if headlines else next(iter(named), ""),
        date=printed_date(numbered[:300]),
        has_body=len(lines) < len(paragraphs) or len(lines) > _MOST_LINES or len(text) > 1500,
    )


def printed_date(text: str) -> str | None:
    match = _DATE.search(" ".join(text.split()))
    day = parse_day(" ".join(match.groups())) if match else None
    return day.isoformat() if day else None


def _is_prose(paragraph: str) -> bool:
    """Headlines and captions are mostly capitalised, or lack a full stop."""
    words = paragraph.split()
    lower = sum(word[0].islower() for word in words)
    if len(paragraph) > _LONGEST_HEADLINE:
        return lower >= 0.3 * len(words)
    caption = _CAPTION.search(paragraph) and lower < 0.5 * len(words)
    return (
        lower >= max(2, 0.3 * len(words)) and not caption and bool(_SENTENCE_END.search(paragraph))
    )
