"""Where each party stands, as of the document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tippee.kb.reading import Fact, Status
from tippee.nlp.lexicon import word_set
from tippee.nlp.names import Name
from tippee.nlp.people.cast import Cast, Group
from tippee.nlp.people.roster import Member
from tippee.nlp.reliability import reliability


@dataclass(frozen=True)
class _Cue:
    """One of `words` gives the status if the words around it fit, and `unless` does not precede."""

    status: Status
    words: frozenset[str]
    left: str = ""
    right: str = ""
    unless: str = "^$"


# Not yet, or not at all: "seeks a judgment", "denied the motion to dismiss".
UNREALISED = r" (?:seeks?|seeking|sought|requests|asks|if|unless|whether|upon full) "
_REFUSED = r" (?:den(?:ied|ies|ying|ial)|reject\w+|refus\w+|not|move to|vacat\w+|revers\w+) "
_FOR_THE_SEC = (
    r"(?: of| for)?(?: the)?(?: u\.s\.)? (?:sec|commission|securities|plaintiff|government)"
)

# The strongest first: a party gets the first status that any cue gives them.
_CUES = (
    _Cue("cleared", word_set("liable guilty"), left=r" not (?:found |held )?$| declined to (?:find|hold) ", unless=r" (?:pleaded|pled|plea of) not $"),
    _Cue("cleared", word_set("acquitted acquits exonerated"), unless=" convicted "),
    _Cue("cleared", word_set("cleared clears"), left=r" (?:jury|judge|court|was|were|been) $", right=r" (?!through|by <)"),
    _Cue("cleared", word_set("favor"), left=r" (?:verdicts?|judgments?|found|ruled|rules) (?:\S+ ){0,4}(?<!its )(?<!secs )(?<!'s )(?<!commissions )$", right=rf"(?!{_FOR_THE_SEC})"),
    _Cue("cleared", word_set("overturned overturns vacated reversed"), right=r" (?:\S+ ){0,3}(?:verdict|convictions?) "),
    _Cue("cleared", word_set("overturned vacated reversed"), left=r" (?:verdict|convictions?) (?:was|were) (?:\w+ )?$"),
    _Cue("convicted", word_set("guilty"), unless=r" (?:not|to plead) $"),
    _Cue("convicted", word_set("convicted convicts sentenced conviction convictions"), unless=r" (?:if|not) $"),
    _Cue("settled", word_set("consented consenting consents settled settles")),
    _Cue("settled", word_set("settling"), left=r" (?:in|by|after) $"),
    _Cue("settled", word_set("settle"), left=r" to $", unless=r" (?:not|declined|refused) "),
    _Cue("settled", word_set("agreed agrees"), right=r"(?: , [^,]+ ,)? to (?:pay|disgorge|consent|be (?:\w+ly|enjoined|barred)|(?:the )?entry|a |an |the imposition|permanent)"),
    _Cue("settled", word_set("consent settlement settlements"), right=r" (?:(?:final )?judgments? |orders? )?(?:against|as to|with) "),
    _Cue("dismissed", word_set("dismiss dismissed dismisses dismissing dismissal"), unless=_REFUSED + r"| motions? to $| company had $"),
    _Cue("dismissed", word_set("dropped withdrew"), right=r" (?:its |the |all )+(?:\w+ ){0,2}(?:charges|claims|case)"),
    _Cue("judgment", word_set("liable"), left=r" (?:found|finds|finding|held) ", unless=" could "),
    _Cue("judgment", word_set("judgment judgments"), right=r" (?:\S+ ){0,9}(?:against|as to) ", unless=_REFUSED),
    _Cue("judgment", word_set("enjoined enjoins")),
    _Cue("judgment", word_set("ordered"), right=r" (?:\S+ ){0,3}to (?:pay|disgorge)"),
)  # fmt: skip
_TRIGGERS = frozenset().union(*(cue.words for cue in _CUES))
_STRENGTH: list[Status] = list(dict.fromkeys(cue.status for cue in _CUES))
# Verbs whose subject is the party; after the others the party follows, unless they are passive.
_OWN_ACTS = word_set(
    "consented consenting consents settled settles settling settle agreed agrees guilty liable conviction convictions"
)
_LEADS_TO_OBJECT = re.compile(
    r" (?:(?:\S+ ){0,14}(?:against|as to|with|of|v\.) (?:(?!in |for |by )\S+ ){0,8}|(?:\w+ ){0,3})$"
)
_EVERYONE = re.compile(
    r" (?:the|all|both|each|these) (?:of the )?(?:\w+ )?defendants?(?<!other defendants)(?<!remaining defendants) | defendants (?:'s )?favor "
)
_OTHERS = re.compile(r" (?:defendants|others?|individuals|another|second) ")
_PASSIVE = re.compile(r" (?:was|were|been|be|is|are) (?:\w+ )?$")
_PRONOUN_OBJECT = re.compile(r" (?:(?:\w+ ){0,4}against )?(?:him|her|them) (?:to|from|with|\.|,)")
_AGAINST_TOO = re.compile(r" and against (?:defendants? )?$")
_ONLY_IN_PART = re.compile(r" also found | on the claims? under | remaining \S+ counts ")


def find_statuses(cast: Cast, roster: Mapping[Name, Member]) -> dict[Name, Fact[Status]]:
    found: dict[Name, tuple[Status, int, int]] = {}
    for status, unit, names, named_at in _outcomes(cast, roster):
        for name in names:
            if name not in found or _STRENGTH.index(status) < _STRENGTH.index(found[name][0]):
                found[name] = status, unit, named_at
    for name, member in roster.items():
        untried: Status = "named" if member.capacity == "named" else "alleged"
        found.setdefault(name, (untried, member.unit, member.unit))
    return {
        name: Fact(status, cast.outline.span(unit, named_at), reliability(f"status {status}"))
        for name, (status, unit, named_at) in found.items()
    }


def _outcomes(
    cast: Cast, roster: Mapping[Name, Member]
) -> Iterator[tuple[Status, int, Sequence[Name], int]]:
    outline = cast.outline
    defendants = [name for name, member in roster.items() if member.capacity == "defendant"]
    for unit in outline.units_of(_TRIGGERS):
        left, right = outline.left_of(unit, 30), outline.right_of(unit, 20)
        status = _status_given(outline.lowers[unit], left, right)
        if not status or (status == "cleared" and _ONLY_IN_PART.search(left + right)):
            continue
        groups = _concerned(cast, unit, left)
        for group in groups:
            in_sentence = group.sentence == outline.sentence_of(unit)
            yield (
                status,
                unit,
                group.names,
                (group.first if group.first < unit else group.last) if in_sentence else unit,
            )
        if groups:
            continue
        context = f"{left}{outline.lowers[unit]}{right}"
        everyone = _EVERYONE.search(context) and not outline.is_heading(unit)
        if everyone or (len(roster) == 1 and not _OTHERS.search(context)):
            yield status, unit, defendants, unit


def _status_given(word: str, left: str, right: str) -> Status | None:
    if re.search(UNREALISED, left):
        return None
    for cue in _CUES:
        if word in cue.words and re.search(cue.left, left) and re.match(cue.right, right):
            if not re.search(cue.unless, left):
                return cue.status
    return None


def _concerned(cast: Cast, unit: int, left: str) -> list[Group]:
    """The parties to whom the cue at the unit applies."""
    outline, word = cast.outline, cast.outline.lowers[unit]
    subject, before, after = cast.stated_subject_at(unit), cast.before(unit), cast.after(unit)
    if after and outline.words[after.last + 1] == "'s":
        after = cast.after(after.last)
    follows = (
        after if after and _LEADS_TO_OBJECT.fullmatch(outline.between(unit, after.first)) else None
    )
    passive = _PASSIVE.search(left)
    if _PRONOUN_OBJECT.match(outline.right_of(unit, 6)):
        group = cast.topic_at(unit)
    elif word in ("guilty", "liable") and not passive and " ple" not in left[-10:]:
        group = before or follows
    elif word in ("settled", "settle") and not before:
        # "Filed a settled action against Ann" and "to settle the charges, Ann...".
        group = subject or after
    elif word in _OWN_ACTS or (passive and (subject or not follows)):
        group = subject or before
    else:
        group = follows or subject or before
    if group and group is follows:
        # "...against Ann in May, and against Carl in June".
        later = [g for g in cast.by_sentence[group.sentence][:40] if g.first > group.last]
        return [group, *(g for g in later if _AGAINST_TOO.search(outline.left_of(g.first, 3)))]
    return [group] if group else []
