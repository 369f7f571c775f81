"""Runs of capitalised tokens that may each be one proper name."""

import re
from collections.abc import Iterator

from tippee.nlp.document import Document, Sentence
from tippee.nlp.lexicon import MONTHS, load_lexicon


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LEGAL_FORMS = _word_set(
    "inc inc. incorporated corp corp. corporation co co. company ltd ltd. limited llc l.l.c. "
    "l.l.c lp l.p. l.p llp l.l.p. plc p.l.c. s.a. s.a sa n.v. n.v nv ag a.g. gmbh n.a. s.p.a. b.v."
)
GENERATIONS = _word_set("jr jr. sr sr. ii iii iv")
PARTICLES = _word_set("de del della der den di da du van von la le bin al el ben dos y")
# Words that stand next to a name, capitalised, without being part of it.
_OUTSIDE = _word_set(
    "the a an and or of in on at to for from by with without against as that v. v vs. vs et "
    "mr mr. mrs mrs. ms ms. messrs messrs. dr dr. hon hon. honorable judge magistrate justice "
    "defendant defendants relief plaintiff respondent respondents esq esq. cpa m.d. ph.d. ph.d "
    "ceo cfo coo president chairman chief officer director vice counsel controller treasurer "
    "secretary attorney attorneys professor former sec secs commission commissions complaint "
    "no. nos. civil section sections rule rules aka a.k.a. d/b/a usdc u.s.d.c. c.a. cv cr civ. case"
)
_TAKES_OF = _word_set("bank university corporation company department board district bureau")
_MAX_TOKENS = 12
_CAPITALISED = re.compile(r"[a-z\d]{0,3}[A-Z]|d'[A-Z]")

Run = tuple[int, int]


def find_runs(document: Document) -> list[Run]:
    """The first token of each run and the one after its last, in order."""
    ordinary = load_lexicon().never_given
    words, lowers = document.words, document.lowers
    capital = [
        word != lower and _is_name_word(word) for word, lower in zip(words, lowers, strict=True)
    ]
    # Where capitals mean nothing, an ordinary word counts only beside a neighbour from prose.
    in_prose = {
        pair
        for sentence in document.sentences
        if not sentence.is_heading
        for i in range(sentence.first + 1, sentence.stop - 1)
        if capital[i] and not (words[i].isupper() and words[i - 1].isupper())
        for pair in (lowers[i], (lowers[i], lowers[i + 1]) if capital[i + 1] else None)
    }
    runs: list[Run] = []
    for sentence in document.sentences:
        for i in range(sentence.first, sentence.stop):
            if not capital[i]:
                continue
            lower = lowers[i]
            unmarked = sentence.is_heading or i == sentence.first or words[i].isupper()
            if lower in _OUTSIDE or lower in MONTHS:
                capital[i] = _is_name_after_all(document, i)
            elif unmarked and len(lower) > 1 and lower in ordinary and lower not in LEGAL_FORMS:
                capital[i] = (
                    tuple(lowers[i : i + 2]) in in_prose
                    or (lowers[i - 1], lower) in in_prose
                    or (lower in in_prose and not _touches_capital(document, i, sentence))
                    or _completes_name(document, i)
                )
        runs += _runs_in(document, sentence, capital)
    return runs


def _touches_capital(document: Document, i: int, sentence: Sentence) -> bool:
    around = document.words[max(i - 1, sentence.first) : min(i + 2, sentence.stop)]
    return sum(word[0].isupper() for word in around) > 1


def _completes_name(document: Document, i: int) -> bool:
    """After a given name, before an initial, or just before "Inc."."""
    ahead = [word for word in document.lowers[i + 1 : i + 3] if word != ","][:1]
    return _follows_given_name(document, i) or any(
        word in LEGAL_FORMS - {"company", "co"} or _is_initial(word) for word in ahead
    )


def _is_initial(word: str) -> bool:
    return len(word) == 2 and word[1] == "." and word != "v."


def _is_name_word(word: str) -> bool:
    return word[0].isupper() or (_CAPITALISED.match(word) is not None and word[:3] != "and")


def _follows_given_name(document: Document, i: int) -> bool:
    before = document.lowers[i - 1] if i else ""
    return _is_initial(before) or before in load_lexicon().given_names


def _is_name_after_all(document: Document, i: int) -> bool:
    """The initials in "Ann V. Example" and "Ann A Example", and May as a surname or given name."""
    word, after = document.words[i], "".join(document.words[i + 1 : i + 2])
    if word in ("V.", "A"):
        return i > 0 and document.plain[i - 1] == "<name>" and after[:1].isupper()
    if document.lowers[i] in MONTHS and not after[:1].isdigit():
        return _follows_given_name(document, i) or document.plain[i + 1 : i + 2] == ["<name>"]
    return False


def _runs_in(document: Document, sentence: Sentence, capital: list[bool]) -> Iterator[Run]:
    stop = sentence.first
    for first in range(sentence.first, sentence.stop):
        if first < stop or not capital[first]:
            continue
        stop = first + 1
        while stop - first < _MAX_TOKENS and (step := _step(document, stop, sentence, capital)):
            stop += step
        if stop - first > 1 or len(document.words[first].rstrip(".")) > 1:
            yield first, stop


def _step(document: Document, i: int, sentence: Sentence, capital: list[bool]) -> int:
    """How many tokens from `i` on continue the name that has reached it."""
    if i >= sentence.stop:
        return 0
    lowers = document.lowers
    before, word = lowers[i - 1], lowers[i]
    after = lowers[i + 1] if i + 1 < sentence.stop else ""
    if word in LEGAL_FORMS and (capital[i] or word == "plc"):
        return 1
    if word == ",":
        return 2 if _is_suffix(after) and capital[i + 1] else 0
    if before in GENERATIONS or (before in LEGAL_FORMS and word not in ("of", "&")):
        return 0
    if capital[i]:
        return 1
    if not after:
        return 0
    touching = (
        document.ends[i - 1] == document.starts[i] and document.ends[i] == document.starts[i + 1]
    )
    if word == "-" and touching:
        return 2 if capital[i + 1] else 0
    if word == "&" or word in PARTICLES or (word == "of" and before in _TAKES_OF):
        if after in PARTICLES | {"-"} and i + 2 < sentence.stop and capital[i + 2]:
            return 3
        return 2 if capital[i + 1] else 0
    if word == "and" and after in ("company", "co.") and capital[i + 1]:
        return 2
    return _nickname(document, i, sentence, capital)


def _is_suffix(word: str) -> bool:
    return word in GENERATIONS or (word in LEGAL_FORMS and word not in ("company", "co", "sa"))


def _nickname(document: Document, i: int, sentence: Sentence, capital: list[bool]) -> int:
    """Ann "Nan" Example and Ann (Nan) Example."""
    if i + 3 >= sentence.stop or document.words[i] + document.words[i + 2] not in ('""', "()"):
        return 0
    plain = document.plain
    repeats = document.lowers[i + 1] == document.lowers[i - 1]
    return 4 if capital[i + 1] and plain[i - 1] == plain[i + 3] == "<name>" and not repeats else 0
