"""Lay out a case's tips as boxes and arrows, with the information flowing away from its sources."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Tip = Mapping[str, Any]

HEIGHT = 46
_ROW, _NARROW_ROW, _GAP, _INDENT, _LANE = 58, 74, 104, 26, 7


@dataclass(frozen=True)
class Box:
    person: str
    x: float
    y: float


@dataclass(frozen=True)
class Arrow:
    tip: Tip
    path: str
    # Where its label goes. A second arrow into a box has none: there is room for one.
    label: tuple[float, float] | None


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    arrows: list[Arrow]
    box_width: float
    width: float
    height: float
    box_height: float = HEIGHT


def draw(tips: Sequence[Tip], box_width: float, *, narrow: bool = False) -> Drawing:
    """Left to right with a column for each step; or, `narrow`, indented with a row a person."""
    depths, branches = _forest(tips)
    if narrow:
        boxes = {
            person: Box(person, depths[person] * _INDENT, row * _NARROW_ROW)
            for row, person in enumerate(_depth_first(branches))
        }
    else:
        boxes = {
            person: Box(person, depths[person] * (box_width + _GAP), row * _ROW)
            for person, row in _centred_rows(branches).items()
        }
    right = max((box.x + box_width for box in boxes.values()), default=0)
    arrows, lanes = [], 0
    for tip in tips:
        source, target = boxes[tip["tipper_id"]], boxes[tip["tippee_id"]]
        branch = target.person in branches[source.person]
        if branch and narrow:
            path = f"M{source.x + _INDENT / 3:g} {source.y + HEIGHT:g}V{_middle(target)}H{target.x}"
            arrows.append(Arrow(tip, path, (target.x + 2, target.y - 6)))
        elif target.x > source.x and not narrow:
            label = (target.x - 12, target.y + HEIGHT / 2 - 6) if branch else None
            arrows.append(Arrow(tip, _onward(source, target, box_width, branch), label))
        else:
            lanes += 1
            edge = right if narrow else max(source.x, target.x) + box_width
            lane = edge + 10 + _LANE * (lanes % 5)
            path = (
                f"M{source.x + box_width:g} {_middle(source, 8)}H{lane:g}"
                f"V{_middle(target, -8)}H{target.x + box_width:g}"
            )
            arrows.append(Arrow(tip, path, None))
    return Drawing(
        list(boxes.values()),
        arrows,
        box_width,
        right + (12 + _LANE * min(lanes, 4) if lanes else 0),
        max((box.y + HEIGHT for box in boxes.values()), default=0),
    )


def _forest(tips: Sequence[Tip]) -> tuple[dict[str, int], dict[str | None, list[str]]]:
    """Each person's steps from a source, and whom each was first to tell; sources are None's."""
    told = defaultdict(list)
    for tip in tips:
        told[tip["tipper_id"]].append(tip["tippee_id"])
    tippees = {tip["tippee_id"] for tip in tips}
    depths: dict[str, int] = {}
    branches: dict[str | None, list[str]] = defaultdict(list)
    # People who told only each other have no source, and one of them stands in for it.
    for source in sorted(told, key=lambda person: (person in tippees, -len(told[person]))):
        if source in depths:
            continue
        branches[None].append(source)
        depths[source], queue = 0, [source]
        for person in queue:
            for tippee in told.get(person, ()):
                if tippee not in depths:
                    depths[tippee] = depths[person] + 1
                    branches[person].append(tippee)
                    queue.append(tippee)
    return depths, branches


def _depth_first(branches: dict[str | None, list[str]]) -> list[str]:
    order, stack = [], branches[None][::-1]
    while stack:
        order.append(stack.pop())
        stack += branches[order[-1]][::-1]
    return order


def _centred_rows(branches: dict[str | None, list[str]]) -> dict[str, float]:
    order = _depth_first(branches)
    leaves = (person for person in order if not branches[person])
    rows = {person: float(row) for row, person in enumerate(leaves)}
    for person in reversed(order):
        if told := branches[person]:
            rows[person] = (rows[told[0]] + rows[told[-1]]) / 2
    return rows


def _onward(source: Box, target: Box, box_width: float, branch: bool) -> str:
    start, end = _middle(source), _middle(target, 0 if branch else 12)
    left = source.x + box_width
    bend = f"C{left + 26:g} {start} {left + 12:g} {end} {left + 40:g} {end}"
    return f"M{left:g} {start}{bend}H{target.x:g}"


def _middle(box: Box, offset: float = 0) -> str:
    return f"{box.y + HEIGHT / 2 + offset:g}"
