"""Disgorgement, interest, penalties, prison terms and bars that were ordered or agreed."""

import re
from collections.abc import Iterator, Sequence

from tippee.kb.reading import Sanction, SanctionKind, Span
from tippee.nlp.lexicon import word_set
from tippee.nlp.names import Name
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.statuses import UNREALISED
from tippee.nlp.people.sums import SumList, owner_after, rounds, share_out
from tippee.nlp.reliability import reliability

_MONEY_WORD = re.compile(
    r"(?<= )(?:(?P<disgorgement>disgorg\w+)|(?P<interest>(?<!percent )(?<!% )interest)|(?P<penalty>penalt\w+|fine[ds]?))(?= )"
)
_KIND_FOLLOWS = re.compile(
    r" (?:\) )?(?:in |as |of |representing |, representing )?(?:(?!plus|and|with|to |for |including)\w+ ){0,3}$"
)
_JOINED = re.compile(
    r" (?:of (?:\w+ ){1,4})?(?:, |and |plus |with )+(?:pre ?judgment |civil |money |monetary )*"
)
_NOT_A_SANCTION = re.compile(
    UNREALISED + r"| (?:freez\w+|frozen|faces?|up to|maximum of|vacated|award\w*) "
)
_ANOTHER_SUM = re.compile(
    r" (?:total\w*|forfeit\w*|restitution|waiv\w+|all but|assessment|and (?:to )?pay) "
)
_PAYS_PROFITS = re.compile(
    r" (?:, representing|, the amount of|in) (?:\w+ ){0,4}(?:profits|gains|losses) "
)

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905  # fmt: skip
_VALUES = {word: i + 1 for i, word in enumerate(_NUMBERS)} | {"a": 1, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}  # fmt: skip
_COUNT = rf"(?:\d{{1,3}}(?:\.\d)?|(?:(?:twenty|thirty|forty|fifty) )?(?:{'|'.join(_VALUES)}))"
_TERM = re.compile(
    rf"(?<= )(?P<count>{_COUNT})(?P<half> and a half)? (?:\( \d+ \) )?(?P<unit>year|month)s?"
    rf"(?: (?:and |, )(?:(?P<months>{_COUNT}) months?|(?:a|one|1) day))? "
)
_NOT_PRISON = re.compile(
    r"(?:'s |of |in |term of |period of )?(?:probation|supervis|home|house|community|conditional|suspended|later|after|earlier|ago)"
)
_PRISON_FOLLOWS = re.compile(r"(?:\S+ ){0,3}(?:prison|imprisonment|incarceration|jail)")
_SENTENCED = re.compile(
    r" (?:sentenc\w+ (?:\S+ ){0,25}(?:to|of) (?:serve )?|(?:prison|imprisonment) (?:\w+ )?(?:of|for) )$"
)
_BARS = word_set(
    "bar bars barred barring prohibit prohibits prohibited prohibiting suspend suspending suspended suspends"
)
_BARRED_FROM = re.compile(
    r" (?:officers?|directors?|associat\w+|industry|penny|practic\w+|advisory) "
)
_CLAUSE_END = re.compile(
    r" (?:;|\( \w+ \)|(?:and|,) (?:to )?(?:order|pay|requir|impos|enjoin)\w*) "
)
_EACH = re.compile(r" (?:each|apiece) ")
_MAX_TERMS = 200


def find_sanctions(cast: Cast, sum_lists: Sequence[SumList]) -> tuple[Sanction, ...]:
    """Each once, however often and however roundly the document repeats it."""
    distinct: dict[tuple[object, ...], Sanction] = {}
    for found in (*_payments(cast, sum_lists), *_prison_terms(cast), *_bars(cast)):
        distinct.setdefault(
            (found.kind, frozenset(found.parties), found.amount_usd, found.months), found
        )
    sanctions = list(distinct.values())
    return tuple(s for s in sanctions if not any(_repeats(s, other) for other in sanctions))


def _repeats(vague: Sanction, exact: Sanction) -> bool:
    if vague is exact or vague.kind != exact.kind or not set(vague.parties) <= set(exact.parties):
        return False
    if vague.amount_usd and exact.amount_usd:
        return vague.amount_usd == exact.amount_usd or rounds(vague.amount_usd, exact.amount_usd)
    return vague.months in (None, exact.months)


def _payments(cast: Cast, sum_lists: Sequence[SumList]) -> Iterator[Sanction]:
    outline = cast.outline
    for sums in sum_lists:
        kinds = _kinds(sums)
        if not kinds or _NOT_A_SANCTION.search(clause := outline.left_of(sums.first, 60)):
            continue
        group = owner_after(cast, sums) or cast.topic_at(sums.first)
        if group and group.sentence != outline.sentence_of(sums.first) and " defendants " in clause:
            group = None
        names = group.names if group else ()
        if group and outline.left_of(group.first, 2).endswith(
            (" severally with ", " jointly with ")
        ):
            names = (*others.names, *names) if (others := cast.topic_at(group.first)) else names
        shares = share_out(sums, names if len(kinds) == 1 else names[:1])
        # Only the words since the parties were named can say that each of them owes it.
        nearby = (
            outline.left_of(sums.first, min(sums.first - group.first, 60))
            if group and group.first < sums.first
            else clause
        )
        severally = _EACH.search(sums.left[-60:] + sums.right[:30]) or (
            _EACH.search(nearby) and "jointly" not in nearby
        )
        for i, (found, owing) in enumerate(shares):
            owing = owing if len(kinds) == 1 else names
            span = outline.document.span(found.amount.start, found.amount.end)
            for debtors in [[name] for name in owing] if severally and owing else [owing]:
                yield _sanction(kinds[i % len(kinds)], debtors, span, usd=found.amount.usd)


def _kinds(sums: SumList) -> list[SanctionKind]:
    """What the amounts are for; nothing for a total of several kinds."""
    if re.search(r" total of (?:\w+ )?$", sums.left):
        return []
    before, after = list(_MONEY_WORD.finditer(sums.left)), list(_MONEY_WORD.finditer(sums.right))
    if 1 < len(sums.sums) <= len(before):
        return [_kind(word) for word in before[-len(sums.sums) :]]
    if after and _KIND_FOLLOWS.match(sums.right[: after[0].start()]):
        if len(after) > 1:
            gap, rest = sums.right[after[0].end() : after[1].start()], sums.right[after[1].end() :]
            has_own_amount = re.fullmatch(r" (?:thereon )?(?:of|in the amount of|totaling) ", rest)
            if _JOINED.fullmatch(gap) and "plus" not in gap and not has_own_amount:
                return []
        return [_kind(after[0])]
    if (
        before
        and len((gap := sums.left[before[-1].end() :]).split()) <= 14
        and not _ANOTHER_SUM.search(gap)
    ):
        joined = len(before) > 1 and _JOINED.fullmatch(
            sums.left[before[-2].end() : before[-1].start()]
        )
        belongs_to_previous = (
            len(before) == 2 and re.match(r" (?:in|as) ", sums.left) and before[0].start() < 20
        )
        return [] if joined and not belongs_to_previous else [_kind(before[-1])]
    pays = re.search(r" (?:pay|payment of) $", sums.left)
    return (
        ["disgorgement"]
        if pays and _PAYS_PROFITS.match(sums.right) and "interest and" not in sums.right
        else []
    )


def _kind(word: re.Match[str]) -> SanctionKind:
    return "disgorgement" if word["disgorgement"] else "interest" if word["interest"] else "penalty"


def _prison_terms(cast: Cast) -> Iterator[Sanction]:
    outline = cast.outline
    for unit in outline.units_of({"year", "years", "month", "months"})[:_MAX_TERMS]:
        left = outline.left_of(unit, 40)
        phrase = f"{left}{outline.lowers[unit]}{outline.right_of(unit, 12)}"
        if "sentenc" not in phrase and "prison" not in phrase:
            continue
        for term in _TERM.finditer(phrase):
            before, after = phrase[: term.start()], phrase[term.end() :]
            if (
                term.start("unit") != len(left)
                or _NOT_PRISON.match(after)
                or _NOT_A_SANCTION.search(before)
            ):
                continue
            group = cast.topic_at(unit)
            if (
                group
                and (_SENTENCED.search(before) or _PRISON_FOLLOWS.match(after))
                and "maximum" not in before
            ):
                span = outline.span(unit - len(phrase[term.start() : len(left)].split()), unit)
                yield from (
                    _sanction("prison", [n], span, months=_months(term)) for n in group.names
                )


def _bars(cast: Cast) -> Iterator[Sanction]:
    outline = cast.outline
    for unit in outline.units_of(_BARS)[:_MAX_TERMS]:
        left, right = (
            outline.left_of(unit, 7),
            _CLAUSE_END.split(outline.right_of(unit, 45))[0] + " ",
        )
        if outline.is_heading(unit) or not _BARRED_FROM.search(left + right[:90]):
            continue
        if _NOT_A_SANCTION.search(outline.left_of(unit, 90)):
            continue
        after = cast.after(unit)
        follows = after and re.fullmatch(
            r" (?:against |on )?(?:defendants? )?", outline.between(unit, after.first)
        )
        group = after if follows else cast.topic_at(unit)
        term = _TERM.search(left) or _TERM.search(right)
        for name in group.names if group else ():
            yield _sanction("bar", [name], outline.span(unit, unit), months=term and _months(term))


def _months(term: re.Match[str]) -> float:
    count = _count(term["count"]) + (0.5 if term["half"] else 0)
    return count * (12 if term["unit"] == "year" else 1) + _count(term["months"] or "")


def _count(words: str) -> float:
    return sum(_VALUES.get(word) or float(word) for word in words.split())


def _sanction(
    kind: SanctionKind,
    names: Sequence[Name],
    span: Span,
    usd: float | None = None,
    months: float | None = None,
) -> Sanction:
    parties = tuple(dict.fromkeys(name.text for name in names))
    return Sanction(kind, parties, span, reliability(f"sanction {kind}"), usd, months)
