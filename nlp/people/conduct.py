"""What each of the accused is said to have done: tipped or traded, in what, for how much."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tippee.kb.reading import Fact, Tip
from tippee.nlp.lexicon import word_set
from tippee.nlp.names import Name
from tippee.nlp.people.cast import Cast, Group
from tippee.nlp.people.sums import Sum, SumList, owner_after, rounds, share_out
from tippee.nlp.people.vocabulary import TIES
from tippee.nlp.reliability import reliability

_TRADES = word_set(
    "bought buy buying purchased purchase purchasing sold sell selling traded trade trading shorted purchases sales amassed"
)
_TIPS = word_set(
    "tipped tipping tips passed passing disclosed disclosing provided providing shared communicated communicating conveyed relayed leaked recommended told gave"
)
_NOT_THEIR_ACT = re.compile(r" (?:not|never|was|were|been|the|a|an|these|those) (?:\w+ly )?$")
_SOMEONE_ELSE = word_set("who others another individuals traders people person banker trader")
_OPTIONS = re.compile(r" (?:options?|puts|calls) ")
_STOCK = re.compile(r" (?:stocks?|shares|adrs|adss) (?!options|price)")
_EMPLOYEE_OPTIONS = re.compile(r" exercis")
_GAIN_BEFORE = re.compile(
    r" (?:profit\w*|gains?|loss(?:es)?|made|reap\w+|realiz\w+|nett\w+|earn(?:ed|ing)) (?:(?!and|plus|,|interest|penalty)\S+ ){0,7}$"
)
_GAIN_AFTER = re.compile(
    r" (?:in |of |, representing |, the amount of )?(?:(?!and|plus|,)\S+ ){0,4}(?:profits?|gains?|losses) "
)
_OF_SEVERAL = re.compile(r" (?:collectively|combined|together|tippees|defendants|scheme|ring) ")
_MAX_CUES = 500


@dataclass
class Conduct:
    tipper: Fact[bool] | None = None
    trader: Fact[bool] | None = None
    instrument: Fact[str] | None = None
    gain_usd: Fact[float] | None = None


def find_conduct(
    cast: Cast, accused: Collection[Name], tips: Sequence[Tip], sum_lists: Sequence[SumList]
) -> dict[Name, Conduct]:
    outline = cast.outline
    conduct = {name: Conduct() for name in accused}
    by_text = {name.text: found for name, found in conduct.items()}
    for tip in tips:
        if not by_text[tip.tipper].tipper:
            by_text[tip.tipper].tipper = Fact(True, tip.span, reliability("tipper"))
    for name, unit in _tipping(cast):
        if name in conduct and not conduct[name].tipper:
            conduct[name].tipper = Fact(True, outline.span(unit, unit), reliability("tipper"))

    trades = _trading(cast)
    gains = _gains(cast, sum_lists)
    tipped = {tip.tippee: tip.span for tip in tips}
    for name, found in conduct.items():
        found.gain_usd = _gain(cast, gains[name])
        spans = [outline.span(unit, unit) for unit in trades[name][:1]]
        if not found.tipper:
            # Whoever is accused in the story, and did not pass the news on, used it.
            told = [p.unit for p in outline.places[name] if not outline.is_heading(p.unit)]
            spans += [tipped[name.text]] if name.text in tipped else []
            spans += [outline.span(unit, unit) for unit in told[:1] if len(told) > 1]
        if spans:
            found.trader = Fact(True, spans[0], reliability("trader"))
            found.instrument = _instrument(cast, trades[name]) or _instrument(
                cast, trades[None], alone=True
            )
    return conduct


def _actor(cast: Cast, unit: int) -> Group | None:
    """The subject of the verb, unless somebody unnamed has come between them."""
    outline = cast.outline
    subject = cast.stated_subject_at(unit)
    if subject is None:
        return None
    first, _ = outline.bounds[outline.sentence_of(unit)]
    nearest = cast.before(unit)
    for i in range(max(nearest.last if nearest else first, unit - 40), unit):
        if outline.lowers[i] in _SOMEONE_ELSE or outline.classes[i] in TIES:
            follows_name = outline.lowers[i] == "who" and nearest and i - nearest.last < 3
            if (
                not follows_name
                and outline.lowers[i - 1] != "from"
                and outline.lowers[i - 2] != "from"
            ):
                return (
                    subject
                    if outline.lowers[unit - 1] == "and" and outline.lowers[i] != "who"
                    else None
                )
    return subject


def _tipping(cast: Cast) -> Iterator[tuple[Name, int]]:
    outline = cast.outline
    for unit in outline.units_of(_TIPS)[:_MAX_CUES]:
        word, right = outline.lowers[unit], outline.right_of(unit, 8)
        if (
            word == "tips"
            or _NOT_THEIR_ACT.search(outline.left_of(unit, 2))
            or right.startswith((" by ", " to him", " to her"))
        ):
            continue
        if word in ("tipped", "tipping", "recommended") or " information " in right:
            subject = cast.stated_subject_at(unit) or (
                cast.before(unit) if word == "tipping" else None
            )
            if subject and outline.lowers[unit - 1] != "information":
                yield from ((name, unit) for name in subject.names)


def _trading(cast: Cast) -> dict[Name | None, list[int]]:
    """Where each party is said to trade; under None, where anyone is."""
    outline = cast.outline
    found: dict[Name | None, list[int]] = defaultdict(list)
    for unit in outline.units_of(_TRADES)[:_MAX_CUES]:
        left = outline.left_of(unit, 2)
        if outline.is_heading(unit) or left.endswith((" not ", " not to ")):
            continue
        found[None].append(unit)
        is_charge = (
            left.endswith((" insider ", " illegal ", " their "))
            or outline.lowers[unit + 1] == "profits"
        )
        if not is_charge and not _NOT_THEIR_ACT.search(left) and (actor := _actor(cast, unit)):
            told_to = left.endswith(" to ") and cast.before(unit) is not actor
            for name in () if told_to else actor.names:
                found[name].append(unit)
    return found


def _instrument(cast: Cast, trades: Sequence[int], alone: bool = False) -> Fact[str] | None:
    """With `alone`, only if the trades are all in one kind."""
    outline = cast.outline
    seen: dict[str, int] = {}
    for unit in trades:
        traded = outline.right_of(unit, 12)
        stock, options = _STOCK.search(traded), _OPTIONS.search(traded)
        if options and not _EMPLOYEE_OPTIONS.search(outline.left_of(unit, 15) + traded):
            seen.setdefault("options", unit)
            # In "options on Acme stock", no stock is traded.
            if (
                stock
                and stock.start() > options.start()
                and " and " not in traded[options.start() : stock.end()]
            ):
                continue
        if stock:
            seen.setdefault("stock", unit)
    if not seen or (alone and len(seen) > 1):
        return None
    unit = max(seen.values())
    _, stop = outline.bounds[outline.sentence_of(unit)]
    value = "both" if len(seen) > 1 else next(iter(seen))
    return Fact(value, outline.span(unit, min(unit + 12, stop - 1)), reliability("instrument"))


def _gains(cast: Cast, sum_lists: Sequence[SumList]) -> dict[Name, list[tuple[Sum, bool]]]:
    """The gains said to be one party's own, and whether each is named only as a sum to pay."""
    outline = cast.outline
    found: dict[Name, list[tuple[Sum, bool]]] = defaultdict(list)
    for sums in sum_lists:
        if not (_GAIN_BEFORE.search(sums.left) or _GAIN_AFTER.match(sums.right)):
            continue
        clause = outline.left_of(sums.first, 40)
        owed = " disgorg" in clause or " pay " in clause
        group = owner_after(cast, sums) or (
            cast.topic_at(sums.first) if owed else _actor(cast, sums.first)
        )
        before = cast.before(sums.first)
        if (
            not group
            and before
            and outline.words[before.last + 1] == "'s"
            and " resulted in " in sums.left + " resulted in " * ("total" in sums.left)
        ):
            group = before
        if group and not _OF_SEVERAL.search(sums.left[-90:] + sums.right[:50]):
            for each, owners in share_out(sums, group.names):
                if len(owners) == 1:
                    found[owners[0]].append((each, owed))
    return found


def _gain(cast: Cast, gains: Sequence[tuple[Sum, bool]]) -> Fact[float] | None:
    """The stated total if there is one, else the sum of the parts."""
    alleged = [found for found, owed in gains if not owed] or [found for found, _ in gains[:1]]
    exact = {
        found.amount.usd: found
        for rough in alleged
        for found in [next((f for f, _ in gains if rounds(rough.amount.usd, f.amount.usd)), rough)]
    }
    if not exact:
        return None
    largest, total = max(exact), sum(exact)
    is_total = len(exact) == 1 or total - largest >= 0.9 * largest and len(exact) > 2
    span = cast.outline.document.span(exact[largest].amount.start, exact[largest].amount.end)
    return Fact(largest if is_total else round(total, 2), span, reliability("gain_usd"))
