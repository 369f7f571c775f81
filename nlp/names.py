"""Candidate names of people and firms, each with all its mentions in a document."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tippee.kb.names import company_key, words
from tippee.nlp.document import Document
from tippee.nlp.lexicon import load_lexicon
from tippee.nlp.name_runs import GENERATIONS, LEGAL_FORMS, find_runs

_DEFINITION = re.compile(r""",? ?\((?:the |hereinafter,? |collectively,? )?["']?""")
_ENDS_IN_INITIAL = re.compile(r"[a-z] [A-Z]\.$")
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


@dataclass(frozen=True, slots=True)
class NameParts:
    """A spelling in lower-case words. `core` leaves out initials, "Jr." and legal forms."""

    core: tuple[str, ...]
    initials: frozenset[str]
    generation: str | None
    has_legal_form: bool
    may_be_person: bool
    key: str


@lru_cache(maxsize=50_000)
def parse_name(text: str) -> NameParts:
    found = words(text) or [text]
    generation = found.pop() if len(found) > 1 and found[-1] in GENERATIONS else None
    legal = any(word in LEGAL_FORMS for word in found[1:])
    core = [word for word in found if len(word) > 1 and word not in LEGAL_FORMS] or found
    initials = frozenset(word[0] for word in found if word not in (core[0], core[-1]))
    person = not legal and len(core) <= 5 and not re.search(r"[\d&]| of ", text)
    return NameParts(tuple(core), initials, generation, legal, person, company_key(text))


def looks_personal(parts: NameParts) -> bool:
    """Whether the spelling alone shows a person's full name."""
    lexicon = load_lexicon()
    if not parts.may_be_person or len(parts.core) < 2:
        return False
    if parts.core[0] in lexicon.given_names:
        return len(parts.core) == 2 or parts.core[-1] not in lexicon.ordinary
    return bool(parts.initials or parts.generation) and parts.core[0] not in lexicon.ordinary


def same_person(a: NameParts, b: NameParts) -> bool:
    """The same first and last name, and no clash of middle initials or of Jr. and Sr."""
    return (
        (a.core[0], a.core[-1]) == (b.core[0], b.core[-1])
        and bool(a.initials & b.initials or not (a.initials and b.initials))
        and (a.generation == b.generation or not (a.generation and b.generation))
    )


def find_names(document: Document) -> list[Name]:
    mentions = _mentions(document)
    spellings = defaultdict(list)
    for mention in mentions:
        spellings[mention.text].append(mention)
    definitions = _definitions(document, mentions)
    index = _NameIndex()
    # Fuller spellings come first, so that each shorter one finds the name that it shortens.
    for text in sorted(spellings, key=lambda text: _fullness(document, spellings[text])):
        group = spellings[text]
        defined = index.by_spelling.get(definitions.get(text, ""))
        owners = [defined] if defined else index.owners(text)
        if not owners:
            owners = [index.add(group[0])]
        if defined:
            defined.defined_as = text
        index.by_spelling[text] = owners[0]
        index.remember(text, owners[0], defined is not None)
        _assign(group, owners)
    for name in index.names:
        name.mentions.sort(key=lambda mention: mention.start)
    return sorted(index.names, key=lambda name: name.mentions[0].start)


def _mentions(document: Document) -> list[Mention]:
    runs = find_runs(document)
    text, starts, ends, lowers = document.text, document.starts, document.ends, document.lowers
    last_words = {lowers[stop - 1] for _, stop in runs}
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
        if len(core) == 1 and is_given and core[0] not in surnames and continues:
            if parts.may_be_person and len(parts.core) > 1 and not parts.generation:
                mentions[i] = replace(short, text=f"{short.text} {full.text.split()[-1]}")
    return mentions


def _definitions(document: Document, mentions: list[Mention]) -> dict[str, str]:
    """Each short name that is defined in brackets, with the spelling that it follows."""
    found: dict[str, str] = {}
    for full, short in zip(mentions, mentions[1:], strict=False):  # noqa: RUF007
        if (
            _DEFINITION.fullmatch(document.text, full.end, short.start)
            and document.text[short.end : short.end + 1] in ('"', ")", "'")
            and _abbreviates(short.text, full.text)
        ):
            found.setdefault(short.text, full.text)
    return found


def _abbreviates(short: str, full: str) -> bool:
    """Whether the letters of `short` come in `full`, in order."""
    letters = iter(full.lower())
    return len(short) < len(full) and all(c in letters for c in short.lower() if c.isalpha())


def _fullness(document: Document, group: list[Mention]) -> tuple[bool, int, bool, int]:
    """Sorts the spellings of prose before those of headings, and longer before shorter."""
    text = group[0].text
    parts = parse_name(text)
    size = len(parts.core) + len(parts.initials) + bool(parts.generation) + parts.has_legal_form
    return size == 1, -size, text.isupper(), -len(text)


class _NameIndex:
    """The names found so far, under each way in which a shorter spelling can refer to them."""

    def __init__(self) -> None:
        self.names: list[Name] = []
        self.by_spelling: dict[str, Name] = {}
        self._by_key: dict[str, Name] = {}
        self._by_surname: dict[str, list[Name]] = defaultdict(list)
        self._by_opening: dict[tuple[str, ...], list[Name]] = defaultdict(list)

    def add(self, mention: Mention) -> Name:
        name, parts = Name(mention), parse_name(mention.text)
        self.names.append(name)
        if parts.may_be_person:
            self._by_surname[parts.core[-1]].append(name)
        for length in range(1, len(parts.core) + 1):
            self._by_opening[parts.core[:length]].append(name)
        return name

    def remember(self, text: str, name: Name, defined: bool) -> None:
        parts = parse_name(text)
        if defined or len(parts.core) > 1 or parts.has_legal_form:
            self._by_key.setdefault(parts.key, name)

    def owners(self, text: str) -> list[Name]:
        """The names that a spelling may refer to; several for a surname that people share."""
        parts = parse_name(text)
        namesakes = self._by_surname.get(parts.core[-1], [])[:_MAX_NAMESAKES]
        if parts.may_be_person and (
            people := [n for n in namesakes if _shortens_person(parts, parse_name(n.text))]
        ):
            return [n for n in people if _has_given_name(n)] or people
        if parts.key in self._by_key:
            return [self._by_key[parts.key]]
        if looks_personal(parts):
            return []
        longer = self._by_opening.get(parts.core, [])[:_MAX_NAMESAKES]
        return sorted(longer, key=lambda name: not name.has_legal_form)[:1]


def _has_given_name(name: Name) -> bool:
    parts = parse_name(name.text)
    lexicon = load_lexicon()
    return parts.core[0] in lexicon.given_names or parts.core[0] not in lexicon.ordinary


def _shortens_person(short: NameParts, full: NameParts) -> bool:
    if short.generation and full.generation and short.generation != full.generation:
        return False
    if len(short.core) == 1:
        ordinary = load_lexicon().ordinary
        is_thing = short.core[0] in ordinary and full.core[0] not in load_lexicon().given_names
        initials_fit = short.initials <= {full.core[0][0], *full.initials}
        return initials_fit and not (is_thing and not full.initials)
    # Someone known by a middle name, or by the end of a long surname.
    return same_person(short, full) or (
        short.core == full.core[-len(short.core) :] and _is_tail(short, full)
    )


def _is_tail(short: NameParts, full: NameParts) -> bool:
    lexicon = load_lexicon()
    return (
        len(short.core) < len(full.core)
        and full.core[0] in lexicon.given_names
        and short.core[-1] not in lexicon.ordinary
    )


def _assign(group: list[Mention], owners: list[Name]) -> None:
    """A spelling that fits several names goes to the one first mentioned."""
    owner = min(owners, key=lambda name: min((m.start for m in name.mentions[:50]), default=0))
    owner.mentions += group
