"""Which of a document's names are companies whose securities were traded."""

import re
from dataclasses import replace
from itertools import islice
from math import log

from tippee.nlp.document import Document
from tippee.nlp.events.candidates import Candidate
from tippee.nlp.lexicon import load_lexicon
from tippee.nlp.names import Name, parse_name
from tippee.nlp.wording import Row, Wording, name_shape

THRESHOLD = 0.4
_MAX_COMPANIES = 60
_NAMES = frozenset(["<firm>", "<name>", "<person>"])
_LIST_JOINERS = frozenset([",", ";", "and"])
_TICKER = re.compile(
    r"""\.?(?:'?s)?,?(?:[ ]\([^()]{1,40}\),?)?[ ]
    (?:\((?:[^():]{1,40}[;,][ ]|"[^"]{1,40}"[ ]or[ ])?(?i:NYSE|Nasdaq|AMEX|OTC|TSX)[A-Za-z ]{0,22}:[ ]?
      | (?:[^A-Z.;]|NYSE|NASDAQ|Nasdaq|New[ ]York[ ]Stock[ ]Exchange){0,90}?(?:ticker|symbol):?[ ]"?
    )(?P<ticker>[A-Z]{1,5}(?:[.-][A-Z])?)\b""",
    re.VERBOSE,
)


def describe_mentions(wording: Wording, candidates: list[Candidate]) -> list[Row]:
    """A row for each place of each candidate, in order, from the words around it."""
    rows = []
    for candidate in candidates:
        shape = f"shape={_shape(candidate.name)}"
        for place in candidate.places:
            first, last = wording.run_around(place, _NAMES, _LIST_JOINERS)
            row = dict.fromkeys(wording.neighbours(first, last), 1.0)
            before, after = wording.cues_around(first, last)
            for i in before[:4]:
                row["left " + wording.cues[i]] = 0.5
            for i in after[:3]:
                row["right " + wording.cues[i]] = 0.5
            row[shape] = 1
            row["listed"] = first != last
            rows.append(row)
    return rows


def describe_names(
    wording: Wording, candidates: list[Candidate], rows: list[Row], scores: list[float]
) -> list[Row]:
    """Each name by its form, by what its mentions scored, and against its rivals."""
    lexicon, sentences = load_lexicon(), wording.document.sentences
    remaining, mention_rows = iter(scores), iter(rows)
    own = [list(islice(remaining, len(candidate.places))) for candidate in candidates]
    peaks = [max(found) for found in own]
    sums = [sum(found) for found in own]
    top_peaks, top_sums = ([*sorted(found, reverse=True), 0, 0] for found in (peaks, sums))
    peak_at = {p: peak for c, peak in zip(candidates, peaks, strict=True) for p in c.places}
    described = []
    for candidate, found, peak, total in zip(candidates, own, peaks, sums, strict=True):
        name, places = candidate.name, candidate.places
        parts = parse_name(name.text)
        row: Row = {}
        for mention_row in islice(mention_rows, len(places)):
            row |= mention_row
        row |= {
            "peak": peak,
            "peak odds": log((peak + 1e-3) / (1.001 - peak)),
            "sum": total,
            "mean": total / len(found),
            "lowest": min(found),
            "first": found[0],
            "rival peak": top_peaks[peak == top_peaks[0]],
            "lead": peak - top_peaks[peak == top_peaks[0]],
            "share": total / (total + top_sums[total == top_sums[0]] + 0.01),
            "mentions": len(places),
            "position": places[0] / len(wording.terms),
            "listed with": max(
                (peak_at.get(i, 0) for p in places for i in _listed_with(wording, p)), default=0
            ),
            "legal form": parts.has_legal_form,
            "given name": parts.core[0] in lexicon.given_names,
            "words": len(parts.core),
            "ordinary last word": parts.core[-1] in lexicon.ordinary,
            "capitals": name.text.isupper(),
            "defined": name.defined_as is not None,
            "in heading": sentences[candidate.mentions[0].sentence].is_heading,
        }
        described.append(row)
    return described


def _shape(name: Name) -> str:
    shape = name_shape(name)
    return shape if shape[0] == "<" else "ordinary"


def choose_companies(candidates: list[Candidate], chances: list[float]) -> list[Candidate]:
    return [
        replace(candidate, confidence=chance)
        for candidate, chance in zip(candidates, chances, strict=True)
        if chance >= THRESHOLD
    ][:_MAX_COMPANIES]


def _listed_with(wording: Wording, place: int) -> list[int]:
    """The terms on each side that a comma or "and" joins to this one."""
    found = []
    for step in (-1, 1):
        i = place + step
        while wording.terms[i] in (",", "and", ";") and abs(i - place) < 3:
            i += step
        if i != place + step:
            found.append(i)
    return found


def find_ticker(document: Document, company: Candidate) -> tuple[int, int] | None:
    """Where a ticker is given right after the name, as in Acme Corp. (NYSE: ACME)."""
    for mention in company.mentions:
        if match := _TICKER.match(document.text, mention.end):
            return match.span("ticker")
    return None
