"""What the clause around a moment says happened then."""

from itertools import takewhile

from tippee.nlp.events.moments import Moment
from tippee.nlp.features import Features
from tippee.nlp.lexicon import word_set
from tippee.nlp.wording import Wording

DATES = word_set("<day> <month> <year>")
_RANGE_JOINERS = word_set(", ; and through to until or early late mid on in at least")
_LEAD_IN = word_set(
    "on in or about around between during from by beginning starting early late mid at least as "
    "no later than of approximately morning afternoon evening <word> <name> summer fall spring"
)
_CLAUSE_STARTS = word_set("| , that and ; : but then when alleges alleged")
_DEEDS = word_set("trade learn tip announce news court price offence")
_ASIDES = word_set("after before while")
_AT_ONCE = word_set("immediately promptly minutes hour hours same quickly")
_IN_TIME = word_set("days weeks next subsequently thereafter")
_REACH = 60


def date_range(wording: Wording, moment: Moment) -> tuple[int, int]:
    """The first and last term of the range or list of dates that it is part of."""
    if moment.form != "stated":
        return moment.first, moment.last
    return wording.run_around(moment.first, DATES, _RANGE_JOINERS)


def is_fronted(wording: Wording, moment: Moment) -> bool:
    """Whether it opens its clause, as in "On May 3, she bought", and so dates what follows."""
    i = date_range(wording, moment)[0] - 1
    stop = i - 8
    while i > stop and wording.terms[i] in _LEAD_IN:
        i -= 1
    return wording.terms[i] in _CLAUSE_STARTS


def describe_moments(wording: Wording, moments: list[Moment]) -> list[Features]:
    """Each moment by its wording alone."""
    rows = [_describe(wording, moment) for moment in moments]
    # Where the story is of buying, a sale only takes the profit.
    terms = wording.terms
    buying = "avoid" not in wording.cues and ("purchased" in terms or "bought" in terms)
    for row in rows:
        selling = any(row.get(f"{way}=sell") for way in ("fronted right", "trailing left"))
        row["sells what was bought" if buying else "sells"] = selling
    return rows


def _describe(wording: Wording, moment: Moment) -> Features:
    first, last = date_range(wording, moment)
    sentence = wording.sentences[first]
    start, stop = wording.bounds[sentence]
    row = wording.context(first, last)
    way = "fronted" if is_fronted(wording, moment) else "trailing"
    if moment.form not in ("stated", "step"):
        way = "gloss" if moment.form == "gloss" else f"offset {way}"
    left = _deeds(wording, range(first - 1, max(start, first - _REACH) - 1, -1))
    right = _deeds(wording, range(last + 1, min(stop, last + _REACH)))
    for side, deeds in (("left", left), ("right", right)):
        plain = [deed for deed in deeds if " " not in deed]
        row[f"{way} first {side}={plain[:1]}"] = 1
        row[f"{way} {side} deeds={deeds[:2]}"] = 1
        for deed in deeds:
            row[f"{way} {side}={deed}"] = 1
    # Whichever side it governs, the same deeds mean the same.
    governed = right if way == "fronted" else left
    for rank, deed in enumerate([deed for deed in governed if " " not in deed]):
        row[f"governs {deed}"] = 1 / (1 + rank / 2)
    row[f"{way} deeds={left[:1]} {right[:1]}"] = 1
    if sentence + 1 < len(wording.bounds) and not any(
        t in DATES for t in wording.terms[last + 1 : stop]
    ):
        for deed in _deeds(wording, range(*wording.bounds[sentence + 1])[:_REACH]):
            row[f"then={deed}"] = 1
    # "She learned of it on May 3 and bought at once" dates the trade as well.
    ahead = wording.terms[last + 1 : last + _REACH]
    undated = list(takewhile(lambda term: term not in DATES, ahead))
    row["at once"] = not _AT_ONCE.isdisjoint(undated)
    row["some time later"] = not _IN_TIME.isdisjoint(undated)
    row["quantity"] = (
        "<number>" in undated and "security" in wording.cues[last : last + len(undated)]
    )
    # A day, a month and a year are introduced by different words.
    precision = len(moment.value)
    row[f"{precision} {way} governs={[deed for deed in governed if ' ' not in deed][:1]}"] = 1
    row[f"{precision} {way} after={wording.terms[first - 1]}"] = 1
    row[f"{precision} before={wording.classes[last + 1]}"] = 1
    row[f"{precision} range={moment.first > first} {moment.last < last}"] = 1
    for i in wording.cued(max(start, first - 2 * _REACH), min(stop, last + 2 * _REACH)):
        row[f"sentence={wording.cues[i]}"] = 0.4
    row[f"form={moment.form} {moment.shift}"] = 1
    row[f"precision={precision}"] = 1
    row["ends a range"] = moment.first > first
    row["starts a range"] = moment.first == first and moment.last < last
    row["heading"] = wording.document.sentences[sentence].is_heading
    return row


def _deeds(wording: Wording, places: range) -> list[str]:
    """What is done along these terms, up to the next date; "after learning" is marked an aside."""
    deeds: list[str] = []
    for i in places:
        if wording.terms[i] in DATES:
            break
        if (deed := wording.cues[i]) in _DEEDS:
            if aside := _ASIDES.intersection(wording.classes[i - 3 : i]):
                deed = f"{min(aside)} {deed}"
            elif wording.terms[i] in ("sold", "selling", "sale", "sales"):
                deed = "sell"
            elif deed == "trade" and not wording.terms[i].endswith(("ed", "ought")):
                deed = "trading"
            if deed not in deeds:
                deeds.append(deed)
    return deeds
