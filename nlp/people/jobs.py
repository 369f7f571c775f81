"""Each person's job and employer."""

import re
from collections.abc import Collection, Iterator

from tippee.kb.reading import Fact
from tippee.nlp.lexicon import word_set
from tippee.nlp.name_runs import JOBS
from tippee.nlp.names import Name
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.outline import END, Outline
from tippee.nlp.people.vocabulary import PREPOSITIONS, is_verb
from tippee.nlp.reliability import reliability

_JOBS = JOBS | {f"{job}s" for job in JOBS}
_NOT_IN_A_TITLE = PREPOSITIONS | word_set(
    "a an the his her their its 's former formerly then as and or , ( ) ; : — – who that both "
    "another other also fellow two three four old time longtime charges charging defendant "
    "defendants <month> <year> <number> <place> <name> <firm> <person> ."
) | {END}  # fmt: skip
_DESCRIPTION_STARTS = re.compile(r" (?:[,(—–]|was|is|were|are|served|worked) ")
_ABOUT_ANOTHER = re.compile(
    r" (?:from|to|by|against|that|his|her|their|tipped|told|whose) | with (?!a |the )| and (?:a|an|two|three) $"
)
_HELD = re.compile(
    r" (?:as|while|employment as|was|were) (?:(?:a|an|the|its|then|former|<\w+> 's) )*$"
)
_NAME_FOLLOWS = re.compile(
    r" (?:(?:of|at|for|with) (?:the )?(?:<\w+> (?:based )?)+)?(?:, )?(?:defendant )?"
)
_LEADS_TO_EMPLOYER = re.compile(
    r" (?:(?!from|who|that|by )[\w']+ |, and ){0,9}(?:of|at|for|with|to|in|by) (?:(?!of |and )[\w<>]+ ){0,5}(?:, )?"
)
_WORKS_AT = re.compile(r" (?:at|for|by|with) (?:the )?(?:<\w+> based )?")
_EMPLOYMENT = word_set("employed employment worked working works position")
_LEAD_SENTENCES = 8
_MAX_CUES = 300


def find_jobs(
    cast: Cast, people: Collection[Name]
) -> tuple[dict[Name, Fact[str]], dict[Name, Fact[str]]]:
    """The jobs and the employers. The first job that comes with an employer beats the others."""
    outline = cast.outline
    jobs: dict[Name, Fact[str]] = {}
    employers: dict[Name, Fact[str]] = {}
    for first, last, holders in _titles(cast, people):
        start, end = outline.bounds_in_text(first, last)
        title = outline.document.text[start:end]
        employer = _employer(outline, first, last, people)
        for name in holders:
            if name in people and (name not in jobs or (employer and name not in employers)):
                jobs[name] = Fact(_singular(title), outline.span(first, last), reliability("job"))
                if employer:
                    employers[name] = _employer_fact(outline, employer)
    for unit in outline.units_of(_EMPLOYMENT)[:_MAX_CUES]:
        subject, employer = (
            cast.stated_subject_at(unit),
            _firm_after(outline, unit, _WORKS_AT, people),
        )
        if (
            subject
            and employer
            and not _ABOUT_ANOTHER.search(outline.left_of(unit, 6).replace(" his employ", "")[:-5])
        ):
            for name in subject.names:
                if name in people and " who " not in outline.left_of(unit, 3):
                    employers.setdefault(name, _employer_fact(outline, employer))
    return jobs, employers


def _titles(cast: Cast, people: Collection[Name]) -> Iterator[tuple[int, int, Collection[Name]]]:
    """The first and last unit of each title, with its holders; the lead's unnamed one comes last."""
    outline, resume, unnamed = cast.outline, 0, []
    for unit in outline.units_of(_JOBS)[:_MAX_CUES]:
        if unit < resume or outline.is_heading(unit):
            continue
        first, last = _extent(outline, unit)
        resume = last + 1
        if outline.lowers[last].startswith(("member", "partner", "associate")) and outline.lowers[
            first
        ] in ("family", "business", "romantic", "trading"):
            continue
        if holders := _holders(cast, first, last):
            yield first, last, holders
        elif len(people) == 1 and outline.sentence_of(unit) < _LEAD_SENTENCES:
            if re.search(
                r" (?:charged|against) (?:a|an|the) (?:\S+ ){0,4}$|^ a (?:\S+ ){0,3}$",
                outline.left_of(first, 7),
            ):
                unnamed.append((first, last, people))
    yield from unnamed


def _extent(outline: Outline, unit: int) -> tuple[int, int]:
    """Takes in "senior" before the word, and "and director" or "of marketing" after it."""
    words = outline.lowers
    first = last = unit
    while unit - first < 4 and _may_be_in_title(outline, first - 1):
        first -= 1
    while last - unit < 12:
        joined = words[last + 1] in ("and", "of")
        ahead = (
            last + 1 + joined + (joined and words[last + 2] == "the" and words[last + 3] == "board")
        )
        stop = ahead
        while stop - ahead < 4 and _may_be_in_title(outline, stop):
            stop += 1
        heads = [i for i in range(ahead, stop) if words[i] in _JOBS]
        if stop > ahead and words[last + 1] == "of":
            last = stop - 1
        elif heads:
            last = heads[-1]
        else:
            break
    return first, last


def _may_be_in_title(outline: Outline, unit: int) -> bool:
    word = outline.words[unit]
    return word not in _NOT_IN_A_TITLE and (
        not is_verb(word) or word in ("registered", "certified", "licensed")
    )


def _holders(cast: Cast, first: int, last: int) -> tuple[Name, ...]:
    outline = cast.outline
    plural = outline.lowers[last].endswith("s") and outline.lowers[last] in _JOBS
    after, before = cast.after(last), cast.before(first)
    if after and after.first == last + 1 and outline.words[after.first] != "<firm>":
        return after.names if plural else after.names[:1]
    if outline.words[last + 1] == "'s":
        return ()
    if before:
        at, name = before.latest(first)
        gap = outline.left_of(first, first - at - 1)
        if first - at < 22 and _DESCRIPTION_STARTS.match(gap) and not _ABOUT_ANOTHER.search(gap):
            verbs = [
                w
                for w in gap.split()
                if is_verb(w)
                and w
                not in ("was", "is", "were", "are", "served", "worked", "based", "employed", "had")
            ]
            if not verbs and not gap.startswith(" , and "):
                return before.names if plural else (name,)
    if after and _NAME_FOLLOWS.fullmatch(outline.right_of(last, after.first - last - 1)):
        return after.names if plural else after.names[:1]
    left = outline.left_of(first, 8)
    if (
        (held := _HELD.search(left))
        and " who " not in left
        and not held[0].startswith((" was", " were"))
    ):
        subject = cast.stated_subject_at(first) or after
        return subject.names if subject else ()
    return ()


def _employer(outline: Outline, first: int, last: int, people: Collection[Name]) -> int | None:
    """The unit of the firm in "Acme's treasurer" or "treasurer of Acme"."""
    before = first - 1
    while outline.words[before] in ("'s", "former", "then"):
        before -= 1
    if _is_firm(outline, before, people):
        return before
    return _firm_after(outline, last, _LEADS_TO_EMPLOYER, people)


def _firm_after(
    outline: Outline, unit: int, lead: re.Pattern[str], people: Collection[Name]
) -> int | None:
    _, stop = outline.bounds[outline.sentence_of(unit)]
    for i in range(unit + 1, min(stop, unit + 16)):
        if _is_firm(outline, i, people) and outline.words[i + 1] != "based":
            gap = outline.right_of(unit, i - unit - 1)
            has_verb = any(
                is_verb(word) and word not in ("based", "registered", "employed")
                for word in gap.split()
            )
            return i if lead.fullmatch(gap) and not has_verb else None
    return None


def _is_firm(outline: Outline, unit: int, people: Collection[Name]) -> bool:
    if outline.words[unit] not in ("<firm>", "<name>") or outline.names.get(unit, None) in people:
        return False
    is_place = (
        outline.words[unit + 1 : unit + 3] == [",", "<place>"] and outline.words[unit] != "<firm>"
    )
    return unit in outline.names and not is_place


def _employer_fact(outline: Outline, unit: int) -> Fact[str]:
    return Fact(outline.names[unit].text, outline.span(unit, unit), reliability("employer"))


def _singular(title: str) -> str:
    *_, last = title.lower().split()
    return title[:-1] if last[:-1] in JOBS and " of " not in title else title
