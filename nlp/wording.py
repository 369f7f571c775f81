"""A document as a row of terms in which each name, date and amount is one anonymous term."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Set
from functools import cached_property, lru_cache

from tippee.nlp.cues import cue_of, find_cues
from tippee.nlp.document import Document
from tippee.nlp.features import Features
from tippee.nlp.lexicon import load_lexicon, word_set
from tippee.nlp.names import Name, looks_personal, parse_name
from tippee.nlp.places import is_state

# The older crawl lost quotes and apostrophes, so no model may lean on them.
_SKIPPED = frozenset(["the", '"', "'", "'s", "s", "-", "its", "their", "common"])
_ENUMERATION = re.compile(r"\((?<= \()(?:[0-9]{1,2}|[ivx]{1,4}|[a-h])\)(?= )")
_EDGE = "|"
_PADDING = 3
_LINKS = word_set(
    "| of in on by about with at to for from between that as be while when plus concerning "
    "regarding involving <day> <month> <year> <usd>"
)
_QUALIFIERS = frozenset(["", "about", "illegal"])
_OFFICIAL = word_set("act commission office authority exchange department division unit district")
_CUE_REACH = 40
_BAG_REACH = 6


class Wording:
    """`terms`, with their `cues`, `starts` in the text and `sentences`, are parallel lists."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.terms: list[str] = []
        self.starts: list[int] = []
        self.sentences: list[int] = []
        # The first term of each sentence and the one after its last.
        self.bounds: list[tuple[int, int]] = []
        self.shapes = {name: _shape(name) for name in document.names}
        plain, starts = _mask(document, self.shapes), document.starts
        for sentence in document.sentences:
            kept = [i for i in range(sentence.first, sentence.stop) if plain[i] not in _SKIPPED]
            first = len(self.terms) + _PADDING
            self.terms += [_EDGE] * _PADDING + [plain[i] for i in kept]
            self.starts += [sentence.start] * _PADDING + [starts[i] for i in kept]
            self.sentences += [sentence.index] * (_PADDING + len(kept))
            self.bounds.append((first, len(self.terms)))
        self.terms += [_EDGE] * (_PADDING + 1)
        self.cues = find_cues(self.terms)
        self.classes = [cue or term for cue, term in zip(self.cues, self.terms, strict=True)]
        self._cued = [i for i, cue in enumerate(self.cues) if cue]
        # The gist keeps only cues and the words that link them, so it reaches across asides.
        self._gist, self._gist_places = _gist(self.terms, self.cues)

    @cached_property
    def people(self) -> dict[int, str]:
        """Who is named at each term that stands for a person."""
        named = (name for name, shape in self.shapes.items() if shape == "<person>")
        return {self.at(mention.start): name.text for name in named for mention in name.mentions}

    def at(self, offset: int) -> int:
        """The term that holds the character, or the last one before it."""
        return max(bisect_right(self.starts, offset) - 1, _PADDING)

    def cued(self, first: int, stop: int) -> list[int]:
        """The terms from `first` up to `stop` that have a cue."""
        return self._cued[bisect_left(self._cued, first) : bisect_left(self._cued, stop)]

    def run_around(self, place: int, members: Set[str], joiners: Set[str]) -> tuple[int, int]:
        """The first and last term of the list or range in which a term stands."""
        ends = []
        for step in (-1, 1):
            end, i = place, place + step
            while abs(i - place) < _CUE_REACH and abs(i - end) <= _PADDING:
                if self.terms[i] in members and abs(i - end) > 1:
                    end = i
                elif self.terms[i] not in joiners:
                    break
                i += step
            ends.append(end)
        return ends[0], ends[1]

    def cues_around(self, first: int, last: int) -> tuple[list[int], list[int]]:
        """The cued terms on each side within the sentence, nearest first."""
        start, stop = self.bounds[self.sentences[first]]
        before = self.cued(max(start, first - _CUE_REACH), first)
        return before[::-1], self.cued(last + 1, min(stop, last + _CUE_REACH))

    def neighbours(self, first: int, last: int) -> list[str]:
        """Features for the phrases that touch the terms from `first` to `last`."""
        c, b, a = self.classes[first - 3 : first]
        x, y, z = self.classes[last + 1 : last + 4]
        before, after = self.terms[first - 1], self.terms[last + 1]
        i, j = bisect_left(self._gist_places, first), bisect_right(self._gist_places, last)
        r, q, p = self._gist[i - 3 : i]
        u, v, w = self._gist[j : j + 3]
        return [
            f"gist before={p}",
            f"gist before={q} {p}",
            f"gist before={r} {q} {p}",
            f"gist after={u}",
            f"gist after={u} {v}",
            f"gist after={u} {v} {w}",
            f"gist between={p} {u}",
            f"before={before}",
            f"before={self.terms[first - 2]} {before}",
            f"before~={b} {a}",
            f"before~={c} {b} {a}",
            f"after={after}",
            f"after={after} {self.terms[last + 2]}",
            f"after~={x} {y}",
            f"after~={x} {y} {z}",
            f"between={a} {x}",
        ]

    def context(self, first: int, last: int) -> Features:
        """`neighbours`, the words nearby, and how close each cue of the sentence comes."""
        row = dict.fromkeys(self.neighbours(first, last), 1.0)
        start, stop = self.bounds[self.sentences[first]]
        for term in self.terms[max(start, first - _BAG_REACH) : first]:
            row["left=" + term] = 0.5
        for term in self.terms[last + 1 : min(stop, last + 1 + _BAG_REACH)]:
            row["right=" + term] = 0.5
        cues = self.cues
        before, after = self.cues_around(first, last)
        for side, found, edge in (("left ", before, first), ("right ", after, last)):
            for i in reversed(found):
                row[side + cues[i]] = 4 / (3 + abs(i - edge))
            row[f"{side}cues=" + " ".join([cues[i] for i in found[:1]])] = 1
            row[f"{side}cues=" + " ".join([cues[i] for i in found[:2]])] = 1
        return row


@lru_cache(maxsize=1)
def wording_of(document: Document) -> Wording:
    """Events and gain are read one after the other, and share this."""
    return Wording(document)


def _gist(terms: list[str], cues: list[str]) -> tuple[list[str], list[int]]:
    words, places, previous = [], [], ""
    for i, (term, cue) in enumerate(zip(terms, cues, strict=True)):
        if cue not in _QUALIFIERS or term in _LINKS:
            word = cue or term
            if word != previous or word == _EDGE:
                # Who acquires and who is acquired shows only in the form of the word.
                words.append(term if cue == "merger" else word)
                places.append(i)
                previous = word
    return words, places


def is_official(word: str) -> bool:
    """Whether a name that ends in this word is that of a law, a court, an agency or a paper."""
    return word in _OFFICIAL or cue_of(word) in ("court", "accused")


def _shape(name: Name) -> str:
    """What a name looks like. One of ordinary words, such as Exchange Act, shows its last."""
    parts, lexicon = parse_name(name.text), load_lexicon()
    if parts.has_legal_form:
        return "<firm>"
    if is_state(name.text) or " ".join(parts.core) in lexicon.places:
        return "<place>"
    if looks_personal(parts):
        return "<person>"
    if all(word in lexicon.ordinary for word in parts.core) and len(name.mentions) < 4:
        last = parts.core[-1]
        if len(parts.core) == 1 or is_official(last):
            return last
    return "<name>"


def _mask(document: Document, shapes: dict[Name, str]) -> list[str]:
    """`Document.plain`, with each name, date and amount reduced to its first token."""
    plain = list(document.plain)

    def reduce(first: int, stop: int, term: str) -> None:
        if first < stop:
            plain[first:stop] = [term] + ["-"] * (stop - first - 1)

    text = document.text
    for name, shape in shapes.items():
        previous_end = -99
        for mention in name.mentions:
            if mention.start - previous_end < 9 and "(" in text[previous_end : mention.start]:
                # A short name defined in brackets would hide the words that follow the long one.
                closed = document.token_from(text.find(")", mention.end, mention.end + 4) + 1)
                reduce(document.token_from(previous_end), max(closed, mention.stop), "-")
            else:
                reduce(mention.first, mention.stop, shape)
            previous_end = mention.end
    for number in _ENUMERATION.finditer(text):
        reduce(document.token_at(number.start()), document.token_from(number.end()), "-")
    for date in document.dates:
        term = "<day>" if date.day else "<month>" if date.month else "<year>"
        reduce(document.token_at(date.start), document.token_from(date.end), term)
    for amount in document.amounts:
        reduce(document.token_at(amount.start), document.token_from(amount.end), "<usd>")
    return plain
