"""The names that could be traded companies, each with the loose short forms that stand for it."""

from dataclasses import dataclass, field

from tippee.kb.names import words
from tippee.nlp.lexicon import load_lexicon
from tippee.nlp.names import Mention, Name, parse_name
from tippee.nlp.wording import Wording, name_shape

_MAX_NAMES = 600
_MAX_MENTIONS = 25


@dataclass(eq=False)
class Candidate:
    name: Name
    mentions: list[Mention]
    # The terms at which it is mentioned.
    places: list[int] = field(default_factory=list)
    confidence: float = 0

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.text for mention in self.mentions))


def find_candidates(wording: Wording) -> list[Candidate]:
    names = [n for n in wording.document.names if name_shape(n) not in ("<person>", "<place>")]
    everyone = [Candidate(name, list(name.mentions)) for name in names[:_MAX_NAMES]]
    firms = [candidate for candidate in everyone if candidate.name.has_legal_form]
    firms.sort(key=lambda firm: -len(firm.mentions))
    candidates = []
    for candidate in everyone:
        owners = firms[:40] if name_shape(candidate.name) == "<name>" else []
        if owner := next(
            (f for f in owners if _stands_for(candidate.name.text, f.name.text)), None
        ):
            owner.mentions += candidate.mentions
        else:
            candidates.append(candidate)
    for candidate in candidates:
        candidate.mentions.sort(key=lambda mention: mention.start)
        candidate.places = sorted({wording.at(m.start) for m in candidate.mentions[:_MAX_MENTIONS]})
    return candidates


def _stands_for(short: str, full: str) -> bool:
    """As "AWC", "ACMW", "Widgets" and "Acme Wid" may for "Acme Widgets Corp.", though undefined."""
    own, whole = parse_name(short).core, parse_name(full).core
    if short.isupper() and len(own) == 1 and len(short) <= 5:
        if load_lexicon().plain(short) != "<name>" or own[0][0] != whole[0][0]:
            return False
        initials = "".join(word[0] for word in words(full))
        letters = iter("".join(words(full)))
        return initials.startswith(own[0]) or (len(short) > 2 and all(c in letters for c in own[0]))
    if len(own) == 1 and own[0] in load_lexicon().ordinary:
        return False
    return any(all(map(str.startswith, whole[i:], own)) for i in range(len(whole) - len(own) + 1))
