"""Which of a document's names are companies whose securities were traded."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from tippee.nlp.document import Document
from tippee.nlp.lexicon import load_lexicon
from tippee.nlp.names import Name, parse_name
from tippee.nlp.wording import Row, Wording, name_shape

THRESHOLD = 0.4
_MAX_COMPANIES = 60
_MAX_MENTIONS = 25
_TICKER = re.compile(
    r"""\.?(?:'?s)?,?(?:[ ]\([^()]{1,40}\),?)?[ ]
    (?:\((?:[^():]{1,40}[;,][ ]|"[^"]{1,40}"[ ]or[ ])?(?i:NYSE|Nasdaq|AMEX|OTC|TSX)[A-Za-z ]{0,22}:[ ]?
      | (?:[^A-Z.;]|NYSE|NASDAQ|Nasdaq|New[ ]York[ ]Stock[ ]Exchange){0,90}?(?:ticker|symbol):?[ ]"?
    )(?P<ticker>[A-Z]{1,5}(?:[.-][A-Z])?)\b""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Candidate:
    """A name, with the terms at which it is mentioned."""

    name: Name
    places: list[int]
    confidence: float = 0


def find_candidates(wording: Wording) -> list[Candidate]:
    return [
        Candidate(name, sorted({wording.at(mention.start) for mention in name.mentions}))
        for name in wording.document.names
    ]


def describe_names(wording: Wording, candidates: list[Candidate]) -> list[Row]:
    """Each name by its form and by the words around its mentions."""
    return [_describe(wording, candidate) for candidate in candidates]


def _describe(wording: Wording, candidate: Candidate) -> Row:
    name, places = candidate.name, candidate.places[:_MAX_MENTIONS]
    parts, lexicon = parse_name(name.text), load_lexicon()
    shape = name_shape(name)
    features: list[str] = []
    for place in places:
        features += wording.neighbours(place, place)
        before, after = wording.cues_around(place, place)
        features += [f"left {wording.cues[i]}" for i in before[:2] if place - i < 7]
        features += [f"right {wording.cues[i]}" for i in after[:2] if i - place < 7]
    row: Row = dict(Counter(features))
    row["shape=" + (shape if shape[0] == "<" else "ordinary")] = 1
    row["legal form"] = parts.has_legal_form
    row["given name"] = parts.core[0] in lexicon.given_names
    row["words"] = len(parts.core)
    row["ordinary last word"] = parts.core[-1] in lexicon.ordinary
    row["capitals"] = name.text.isupper()
    row["mentions"] = len(candidate.places)
    row["defined"] = name.defined_as is not None
    row["in heading"] = wording.document.sentences[name.mentions[0].sentence].is_heading
    return row


def compare_names(wording: Wording, candidates: list[Candidate], scores: list[float]) -> list[Row]:
    """Each name against its rivals, given how each scored alone."""
    best = sorted(scores, reverse=True)
    score_at = {p: s for c, s in zip(candidates, scores, strict=True) for p in c.places}
    most = max(
        (len(c.places) for c, s in zip(candidates, scores, strict=True) if s > 0.1), default=1
    )
    rows = []
    for candidate, score in zip(candidates, scores, strict=True):
        rival = best[0] if score < best[0] else max(best[1:2], default=0)
        row = {
            "score": score,
            "rival": rival,
            "lead": score - rival,
            "share": score / sum(best),
            "all scores": sum(best),
            "mentions": len(candidate.places),
            "share of mentions": len(candidate.places) / most,
            "legal form": candidate.name.has_legal_form,
            "listed with": max(
                (score_at.get(i, 0) for p in candidate.places for i in _listed_with(wording, p)),
                default=0,
            ),
        }
        rows.append(row)
    return rows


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


def find_ticker(document: Document, name: Name) -> tuple[int, int] | None:
    """Where a ticker is given right after the name, as in Acme Corp. (NYSE: ACME)."""
    for mention in name.mentions[:_MAX_MENTIONS]:
        if match := _TICKER.match(document.text, mention.end):
            return match.span("ticker")
    return None
