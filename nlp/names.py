"""Candidate names of people and firms, each with all its mentions in a document."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tippee.nlp.document import Document
from tippee.nlp.lexicon import load_lexicon, word_set
from tippee.nlp.name_runs import LEGAL_FORMS, find_runs
from tippee.nlp.spelling import is_variant, looks_personal, parse_name, same_person, shortens

__all__ = ["Mention", "Name", "find_names", "looks_personal", "parse_name", "same_person"]

_DEFINITION = re.compile(r""",? ?\( ?(?:the |hereinafter,? |collectively,? )?["']?""")
_ALIAS = re.compile(r"""(?i),? \(?(?:[af]/k/a/?|a\.?k\.?a\.?|also known as),? "?""")
_ENDS_IN_INITIAL = re.compile(r"[a-z] [A-Z]\.$")
_WOMENS_TITLES = word_set("ms. mrs. ms mrs")
_WOMEN = _WOMENS_TITLES | word_set("wife sister mother daughter")
# Bounds the work on a document that holds thousands of namesakes.
_MAX_NAMESAKES = 12


@dataclass(frozen=True, slots=True)
class Mention:
    """Characters `start` up to `end` of `Document.text`; tokens `first` up to `stop`."""

    text: str
    start: int
    end: int
    first: int
    stop: int
    sentence: int
    # "Acme's", or "Acmes" where the apostrophe was lost.
    possessive: bool = False


@dataclass(eq=False)
class Name:
    """`fullest` is the mention with the fullest spelling."""

    fullest: Mention
    mentions: list[Mention] = field(default_factory=list)
    # The short name that the document defines for it: Acme Widgets, Inc. ("Acme").
    defined_as: str | None = None

    @property
    def text(self) -> str:
        return self.fullest.text

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.text for mention in self.mentions))

    @property
    def has_legal_form(self) -> bool:
        return parse_name(self.text).has_legal_form

    @property
    def may_be_person(self) -> bool:
        return parse_name(self.text).may_be_person


def find_names(document: Document) -> list[Name]:
    mentions = _mentions(document)
    index = _NameIndex(document, mentions)
    definitions = _definitions(document, mentions)
    for text in index.fullest_first():
        index.place(text, definitions.get(text))
    for known, alias in pairwise(mentions):
        if _ALIAS.fullmatch(document.text, known.end, alias.start):
            index.merge(alias.text, known.text)
    names = [name for name in index.names if name.mentions]
    _give_women_their_mentions(document, names)
    for name in names:
        name.mentions.sort(key=lambda mention: mention.start)
        if _in_capitals(name.text) and looks_personal(parse_name(name.text)):
            name.fullest = replace(name.fullest, text=_recased(name))
    return sorted(names, key=lambda name: name.mentions[0].start)


def _mentions(document: Document) -> list[Mention]:
    runs = find_runs(document)
    text, starts, ends, lowers = document.text, document.starts, document.ends, document.lowers
    last_words = {lowers[stop - 1] for _, stop in runs} | LEGAL_FORMS - {"co", "sa", "ag"}
    openings = {tuple(lowers[first : first + n]) for first, stop in runs for n in (1, 2)}
    found = []
    for first, stop in runs:
        start, end, stem = starts[first], ends[stop - 1], lowers[stop - 1][:-1]
        lost_apostrophe = (
            text[end - 1] == "s"
            and len(stem) > 1
            and (stem in last_words or (*lowers[first : stop - 1], stem) in openings)
        )
        end -= lost_apostrophe
        end += lowers[stop - 1] in ("jr", "sr") and text[end : end + 1] == "."
        possessive = lost_apostrophe or text[end : end + 1] == "'"
        sentence = document.sentence_at(start).index
        found.append(Mention(text[start:end], start, end, first, stop, sentence, possessive))
    return _with_shared_surnames(document, found)


def _with_shared_surnames(document: Document, mentions: list[Mention]) -> list[Mention]:
    """Writes out the surname of the first in "Ann and Carl Sample"."""
    given_names = load_lexicon().given_names
    surnames = {parse_name(m.text).core[-1] for m in mentions if len(parse_name(m.text).core) > 1}
    for i in range(len(mentions) - 2, -1, -1):
        short, full = mentions[i], mentions[i + 1]
        if document.text[short.end : full.start] not in (" and ", " AND ", ", and ", ", "):
            continue
        core, parts = parse_name(short.text).core, parse_name(full.text)
        is_given = core[0] in given_names or _ENDS_IN_INITIAL.search(short.text)
        is_listed = full.first - short.stop > 1 or document.words[short.stop] != ","
        continues = is_listed or full.end - full.start < len(full.text)
        has_surname = parts.may_be_person and len(parts.core) > 1 and not parts.generation
        if len(core) == 1 and is_given and core[0] not in surnames and continues and has_surname:
            mentions[i] = replace(short, text=f"{short.text} {full.text.split()[-1]}")
    return mentions


def _definitions(document: Document, mentions: list[Mention]) -> dict[str, str]:
    """Each short name that is defined in brackets, with the spelling that it follows."""
    found: dict[str, str] = {}
    for full, short in pairwise(mentions):
        if (
            _DEFINITION.fullmatch(document.text, full.end, short.start)
            and document.text.startswith(('"', ")", "'", " )"), short.end)
            and _abbreviates(short.text, full.text)
        ):
            found.setdefault(short.text, full.text)
    return found


def _abbreviates(short: str, full: str) -> bool:
    """Whether the letters of `short` come in `full`, in order."""
    letters = iter(full.lower())
    return len(short) < len(full) and all(c in letters for c in short.lower() if c.isalpha())


def _give_women_their_mentions(document: Document, names: list[Name]) -> None:
    """A shared surname after "Ms." is the namesake whom the text calls a wife or the like."""

    def follows(mention: Mention, cues: frozenset[str], reach: int) -> bool:
        return not cues.isdisjoint(document.lowers[max(mention.first - reach, 0) : mention.first])

    if _WOMENS_TITLES.isdisjoint(document.lowers):
        return
    women = {
        parse_name(name.text).core[-1]: name
        for name in names
        if any(follows(m, _WOMEN, 2) and name.text.split()[0] in m.text for m in name.mentions)
    }
    for name in names:
        woman = women.get(parse_name(name.text).core[-1], name)
        hers = {m for m in name.mentions if m.stop - m.first == 1 and follows(m, _WOMENS_TITLES, 1)}
        if woman is not name and len(hers) < len(name.mentions):
            name.mentions = [mention for mention in name.mentions if mention not in hers]
            woman.mentions += hers


def _in_capitals(text: str) -> bool:
    return text.replace("Mc", "").isupper()


def _recased(name: Name) -> str:
    """A caption's capitals as the prose writes the same words, else as names are written."""
    seen = {
        word.upper(): word
        for text in name.spellings
        for word in text.split()
        if not _in_capitals(word)
    }
    return " ".join(
        seen.get(word.upper(), word if word in ("II", "III", "IV") else word.title())
        for word in name.text.split()
    )


class _NameIndex:
    """The names found so far, under each way in which another spelling can refer to them."""

    def __init__(self, document: Document, mentions: list[Mention]) -> None:
        self.names: list[Name] = []
        self._groups: dict[str, list[Mention]] = defaultdict(list)
        # Where each spelling first stands in prose; one that only headings use is missing.
        self._in_prose: dict[str, int] = {}
        for mention in mentions:
            self._groups[mention.text].append(mention)
            if not document.sentences[mention.sentence].is_heading:
                self._in_prose.setdefault(mention.text, mention.start)
        self._by_spelling: dict[str, Name] = {}
        self._by_key: dict[str, Name] = {}
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        self._by_opening: dict[tuple[str, ...], list[Name]] = defaultdict(list)
        self._introduced: dict[Name, int] = {}

    def fullest_first(self) -> list[str]:
        """So that each spelling finds the name that it shortens. Prose is surer than headings."""

        def rank(text: str) -> tuple[bool, bool, int, bool, int]:
            parts = parse_name(text)
            short = len(parts.core) == 1 and not parts.has_legal_form
            return short, text not in self._in_prose, -parts.size, _in_capitals(text), -len(text)

        return sorted(self._groups, key=rank)

    def place(self, text: str, defined_by: str | None) -> None:
        parts, group = parse_name(text), self._groups[text]
        defined = self._by_spelling.get(defined_by or "")
        name = defined or self._person(text) or self._firm(text) or self._add(group[0])
        known = parse_name(name.text)
        if defined:
            name.defined_as = text
        elif (parts.size, len(text)) > (known.size, len(name.text)) and (
            looks_personal(parts)
            or (parts.size > known.size and (same_person(parts, known) or parts.key == known.key))
        ):
            name.fullest = group[0]
        name.mentions += group
        self._by_spelling[text] = name
        if text in self._in_prose:
            self._introduced[name] = min(self._in_prose[text], self._introduced.get(name, 1 << 30))
        if defined or len(parts.core) > 1 or parts.has_legal_form:
            self._by_key.setdefault(parts.key, name)

    def merge(self, alias: str, text: str) -> None:
        absorbed, name = self._by_spelling[alias], self._by_spelling[text]
        if absorbed is not name and name.mentions:
            name.mentions += absorbed.mentions
            absorbed.mentions = []

    def _add(self, mention: Mention) -> Name:
        name, parts = Name(mention), parse_name(mention.text)
        self.names.append(name)
        for length, word in enumerate(parts.core, 1):
            self._by_opening[parts.core[:length]].append(name)
            if parts.may_be_person:
                self._by_word[word].append(name)
        return name

    def _person(self, text: str) -> Name | None:
        """A surname that people share goes to the one whom the prose introduces first."""
        parts = parse_name(text)
        namesakes = self._by_word.get(parts.core[-1], [])[:_MAX_NAMESAKES]
        fitting = [name for name in namesakes if shortens(parts, parse_name(name.text))]
        if not fitting and parts.may_be_person and len(parts.core) > 1:
            alike = namesakes + self._by_word.get(parts.core[0], [])[:_MAX_NAMESAKES]
            fitting = [name for name in alike if self._is_variant(text, name)]
        if not fitting and text not in self._in_prose:
            # A headline runs on into a name: "COURT BARS ACME EXECUTIVE ANN EXAMPLE".
            ends = ((name, parse_name(name.text).core) for name in namesakes)
            fitting = [
                name
                for name, core in ends
                if len(core) > 1
                and parts.core[-len(core) :] == core
                and len(parts.core) > len(core)
            ]
        ordinary = load_lexicon().never_given

        def rank(name: Name) -> tuple[bool, bool, int]:
            core = parse_name(name.text).core
            return (
                core[-1] != parts.core[-1],
                core[0] in ordinary,
                self._introduced.get(name, 1 << 30),
            )

        return min(fitting, key=rank, default=None)

    def _is_variant(self, text: str, name: Name) -> bool:
        """Two names in one sentence are two people, however alike."""
        personal = looks_personal(parse_name(text)) or load_lexicon().ordinary.isdisjoint(
            parse_name(text).core
        )
        if not (personal and is_variant(text, name.text)):
            return False
        sentences = {mention.sentence for mention in self._groups[text]}
        return sentences.isdisjoint(mention.sentence for mention in name.mentions[:200])

    def _firm(self, text: str) -> Name | None:
        parts = parse_name(text)
        if parts.key in self._by_key:
            return self._by_key[parts.key]
        is_person = looks_personal(parts) or (
            len(parts.core) > 1
            and text.split()[-1] in self._groups
            and parts.core[-1] not in load_lexicon().ordinary
        )
        if is_person or parts.has_legal_form:
            return None
        start = self._in_prose.get(text, 1 << 30)
        # "Acme", introduced before "Acme Energy Services", is the parent and not its short name.
        longer = [
            name
            for name in self._by_opening.get(parts.core, [])[:_MAX_NAMESAKES]
            if name.has_legal_form
            or self._introduced.get(name, 0) <= start
            or len(self._groups[text]) < 3
        ]
        return min(longer, key=lambda name: not name.has_legal_form, default=None)
