"""The points in time that a story mentions: dates, and phrases such as "the next day"."""

import re
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from tippee.nlp.wording import Row, Wording

_COUNTS = {
    word: n
    for n, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 1
    )
}
_UNIT = re.compile(r"(?:days?|weeks?|morning|evening|afternoon|night|hours?|minutes|month)\Z")
_RELATIVE = re.compile(
    rf"""\b(?:
      (?P<pointer>next|following|previous|prior|preceding|same|that)[ ]
      | (?P<count>{"|".join(_COUNTS)}|[0-9]{{1,2}}|a|the)[ ]
    )?(?P<business>(?:trading|business)[ ])?
    (?P<unit>day|week|morning|evening|afternoon|night|hour|minute|month)(?P<plural>s)?\b
    (?:[ ](?:immediately[ ])?
      (?P<direction>before|prior|preceding|ahead|leading|earlier|after|following|later|of)\b
    )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BACKWARD = ("previous", "prior", "preceding", "before", "ahead", "leading", "earlier")
_ANCHOR_REACH = 12


@dataclass(frozen=True, slots=True)
class Moment:
    """Characters `start` up to `end`, which are the terms from `first` to `last`."""

    value: str
    start: int
    end: int
    first: int
    last: int
    # How the value came about: "stated", "no year", or the way in which it was worked out.
    form: str


def find_moments(wording: Wording) -> list[Moment]:
    """In order of appearance."""
    document = wording.document
    stated = []
    for found in document.dates:
        if value := found.iso:
            place = wording.at(found.start)
            form = "stated" if found.year_stated else "no year"
            stated.append(Moment(value, found.start, found.end, place, place, form))
    days = [m for m in stated if len(m.value) == 10 and not _is_procedural(wording, m)]
    worked_out = []
    for i, term in enumerate(wording.terms):
        if term in _UNITS and days:
            start = wording.starts[i]
            for match in _RELATIVE.finditer(document.text, max(start - 20, 0), start + 32):
                if match.start("unit") == start and (moment := _work_out(wording, match, days)):
                    worked_out.append(moment)
                    if moment.form.startswith("step") and len(moment.value) == 10:
                        days.insert(bisect_left(days, moment.start, key=lambda m: m.start), moment)
    return sorted(stated + worked_out, key=lambda moment: moment.start)


_UNITS = frozenset(
    ["day", "days", "week", "weeks", "morning", "evening", "afternoon", "night", "hour", "hours", "minutes", "month"]
)


def _is_procedural(wording: Wording, moment: Moment) -> bool:
    """Whether a date is that of the release, a filing or a ruling, and so no anchor."""
    before, after = wording.cues_around(moment.first, moment.last)
    heading = wording.document.sentences[wording.sentences[moment.first]].is_heading
    near = [wording.cues[i] for i in before[:1] or after[:1]]
    return heading or near == ["court"]


def _work_out(wording: Wording, match: re.Match[str], days: list[Moment]) -> Moment | None:
    pointer, count, unit, direction = (
        (match[part] or "").lower() for part in ("pointer", "count", "unit", "direction")
    )
    if not (pointer or direction):
        return None
    first, last = (
        wording.at(match.start("pointer" if pointer else "unit")),
        wording.at(match.end() - 1),
    )
    first = min(first, wording.at(match.start()) + (count in ("a", "the")))
    place = bisect_left(days, match.start(), key=lambda moment: moment.start)
    earlier, later = (
        days[max(place - _ANCHOR_REACH, 0) : place],
        days[place : place + _ANCHOR_REACH],
    )
    sign = -1 if (pointer or direction) in _BACKWARD else 1
    number = _COUNTS.get(count) or (int(count) if count.isdigit() else 1)
    same_day = pointer in ("same", "that") or direction == "of" or unit in ("hour", "minute")
    vague = unit == "month" or (unit == "week" and count in ("", "the"))
    vague |= bool(match["plural"]) and unit in ("day", "week") and number == 1
    shift = 0 if same_day and pointer not in ("next", "following") else sign * number
    shift *= 7 if unit == "week" else 1

    if pointer or direction in ("later", "earlier"):
        form, anchor = "step", earlier[-1] if earlier else None
    elif earlier and first - earlier[-1].last <= 3 and "<" not in wording.terms[first - 1][:1] * 0:
        # "On May 3, the day before the announcement" dates the announcement.
        form, anchor, shift = "gloss", earlier[-1], -shift
    elif later and later[0].first - last < 12 and _together(wording, later[0].first, last):
        form, anchor = "offset", later[0]
    else:
        form, anchor = (
            "offset from news",
            _announcement(wording, earlier, later) if sign < 0 else None,
        )
        anchor = anchor or (earlier[-1] if earlier else None)
    if anchor is None:
        return None
    value = _shifted(anchor.value, shift, bool(match["business"]))
    if vague:
        value = (
            anchor.value[:7]
            if unit != "month" or not shift
            else _shifted(anchor.value[:8] + "15", 30 * shift, False)[:7]
        )
    form += " vague" if vague else " same" if not shift else " back" if shift < 0 else " on"
    return Moment(value, *match.span(), first, last, form)


def _together(wording: Wording, a: int, b: int) -> bool:
    return wording.sentences[a] == wording.sentences[b]


def _announcement(wording: Wording, earlier: list[Moment], later: list[Moment]) -> Moment | None:
    """The nearest day that stands by a word of announcing."""
    for moment in (*reversed(earlier), *later):
        if "announce" in wording.cues[moment.first - 3 : moment.last + 6]:
            return moment
    return None


def _shifted(day: str, days: int, business: bool) -> str:
    if business:
        return str(np.busday_offset(day, days, roll="backward" if days > 0 else "forward"))
    return str(np.datetime64(day) + days)


def describe_moments(wording: Wording, moments: list[Moment]) -> list[Row]:
    """Each moment by its wording alone."""
    rows = []
    for moment in moments:
        row = wording.context(moment.first, moment.last)
        row["form=" + moment.form] = 1
        row[f"precision={len(moment.value)}"] = 1
        if moment.form not in ("stated", "no year"):
            kind = moment.form.split()[0]
            row |= {
                f"{kind}={key}": v for key, v in row.items() if key.startswith(("left ", "right "))
            }
        row["heading"] = wording.document.sentences[wording.sentences[moment.first]].is_heading
        rows.append(row)
    return rows
