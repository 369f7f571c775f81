"""Which names are parties, and in what capacity."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tippee.kb.reading import Capacity
from tippee.nlp.lexicon import load_lexicon
from tippee.nlp.names import Name, looks_personal, parse_name
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.insiders import THRESHOLD
from tippee.nlp.people.outline import Outline

_CHARGED_BEFORE = re.compile(
    r" (?:defendants?(?: are| is)?(?: [,:])?|charg(?:ed|es|ing)|sued|sues|indicted|enjoin\w+"
    r"|against|judgments? as to|settlements? with|fraud by)"
    r"(?: (?!with|in |for|that|on |to |by |from)\S+){0,8} $"
)
_FIRM_CHARGED_BEFORE = re.compile(
    r" (?:defendants?|charged|charges|sued|against|judgments? as to)(?: [,:-])? $"
)
_CHARGED_AFTER = re.compile(
    r"(?: , [^,]+ ,)?(?: (?:has|have|had|was|were|also|each|both|previously|been|all|,|who))* "
    r"(?:consented|settled|charged|indicted|pleaded|pled|convicted|sentenced|enjoined|violated"
    r"|agreed to (?:settle|pay|the entry))"
    r"| , whom? the \S+ (?:\w+ )?charged"
)
_UNKNOWN_DEFENDANTS = re.compile(r"(?i)unknown|purchasers|traders")
_IN_A_LIST = frozenset([",", "and", "<person>", "<name>", "<firm>", ":", ";"])
_NAMED_AS = re.compile(r" (?:as|is|are|was|were) (?:a |the )?$")
_REACH = 40


@dataclass(frozen=True)
class Member:
    """`accused` is the probability that a person traded or tipped, if that is what we hold."""

    name: Name
    is_person: bool
    capacity: Capacity
    accused: float | None
    # Where the document gives the capacity.
    unit: int


def find_roster(outline: Outline, insider: Mapping[Name, float]) -> dict[Name, Member]:
    """In order of first mention. A relief defendant is never held to be an insider."""
    accused = {name: p for name, p in insider.items() if p >= THRESHOLD}
    captioned = dict(_captioned(outline))
    people = {
        name
        for name, places in outline.places.items()
        if name in accused or _is_person(name, name in captioned)
        if not any(_sits_in_judgment(outline, place.unit) for place in places[:3])
    }
    possible = [n for n in outline.places if n in people or n in captioned or n.has_legal_form]
    cast = Cast(outline, possible)
    relief = dict(_relief_defendants(cast))
    charged = dict(_charged(cast, people)) | captioned
    # With "et al." or nobody else to be the defendant, the accused are the defendants.
    captions = [outline.document.text[c.parties : c.end] for c in outline.captions if c.is_own]
    open_list = not charged.keys() & accused.keys() or any("et al" in c.lower() for c in captions)

    roster = {}
    for name in outline.places:
        first, is_person = outline.places[name][0].unit, name in people
        if name in relief:
            roster[name] = Member(name, is_person, "relief_defendant", None, relief[name])
        elif name in charged or (is_person and name in accused and open_list):
            chance = accused.get(name) if is_person else None
            roster[name] = Member(name, is_person, "defendant", chance, charged.get(name, first))
        elif is_person and name in accused:
            roster[name] = Member(name, True, "named", accused[name], first)
    return roster


def _sits_in_judgment(outline: Outline, unit: int) -> bool:
    return outline.words[unit - 1] in ("judge", "honorable", "hon.", "magistrate", "justice")


def _is_person(name: Name, captioned: bool) -> bool:
    parts = parse_name(name.text)
    if looks_personal(parts):
        return True
    ordinary = load_lexicon().never_given
    if not parts.may_be_person or len(parts.core) < 2 or ordinary.intersection(parts.core):
        return False
    return captioned or any(parse_name(m.text).core == parts.core[-1:] for m in name.mentions[:20])


def _captioned(outline: Outline) -> Iterator[tuple[Name, int]]:
    for caption in outline.captions:
        if caption.is_own:
            unknown = _UNKNOWN_DEFENDANTS.search(
                outline.document.text, caption.parties, caption.end
            )
            for unit in range(
                outline.unit_at(caption.parties), outline.unit_at(caption.end - 1) + 1
            ):
                name = outline.names.get(unit)
                # "Unknown Purchasers of Options of Acme" does not make Acme a defendant.
                if name and outline.words[unit] != "<place>" and not _is_alias(outline, unit):
                    if not (unknown and outline.words[unit] != "<person>"):
                        yield name, unit


def _is_alias(outline: Outline, unit: int) -> bool:
    return bool(
        re.search(r" (?:aka|[adf] / [kb] / a|[adf]/[kb]/a|a\.k\.a\.) $", outline.left_of(unit, 5))
    )


def _charged(cast: Cast, people: set[Name]) -> Iterator[tuple[Name, int]]:
    outline = cast.outline
    for group in cast.groups:
        if outline.is_heading(group.first):
            continue
        left = outline.left_of(group.first, 11)
        cue = _CHARGED_BEFORE if group.names[0] in people else _FIRM_CHARGED_BEFORE
        if not (cue.search(left) or _CHARGED_AFTER.match(outline.right_of(group.last, 16))):
            continue
        for name, unit in zip(group.names, group.units, strict=True):
            is_listed = name in people or outline.words[unit + 1] != "'s"
            if is_listed and not _is_alias(outline, unit):
                yield name, unit


def _relief_defendants(cast: Cast) -> Iterator[tuple[Name, int]]:
    """The list after "relief defendants", or before it: "names Ann as a relief defendant"."""
    outline = cast.outline
    words = outline.words
    for cue in outline.units_of({"relief"}):
        if words[cue + 1] not in ("defendant", "defendants"):
            continue
        plural = words[cue + 1] == "defendants"
        named_as = _NAMED_AS.search(outline.left_of(cue, 2))
        after = _list_from(outline, cue + 2, 1)
        if words[cue + 2] in ("claim", "claims", "against") and (group := cast.after(cue)):
            after = (
                list(group.units)
                if group.first - cue < 10 and words[group.last + 1] != "'s"
                else []
            )
            after = after or _list_from(outline, group.last + 4, 1)
        before = _list_from(outline, cue - 1, -1) if words[cue - 1] in (",", "(") else []
        if named_as and not after and (group := cast.before(cue)):
            before = list(reversed(group.units)) if words[group.last + 1] != "'s" else []
        listed = before if before and (words[cue + 2] in (",", ")") or not after) else after
        yield from ((outline.names[unit], unit) for unit in (listed if plural else listed[:1]))


def _list_from(outline: Outline, start: int, step: int) -> list[int]:
    found = []
    for unit in range(start, min(max(start + step * _REACH, 0), len(outline.words)), step):
        if outline.words[unit] not in _IN_A_LIST:
            break
        if unit in outline.names:
            found.append(unit)
    return found
