"""Sugiyama's layered drawing: a column for each step, ordered so that few arrows cross."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from statistics import fmean

from tippee.app.site.network.shapes import HEIGHT, Arrow, Box, Drawing, Tip, sources_first

_GAP, _SPACING, _LINE_HEIGHT, _PORT, _SWEEPS = 96, 12, 2, 7, 9

# A person's id, or a place kept free where an arrow passes through a column.
Node = Hashable
Link = tuple[str, str]


def in_columns(tips: Sequence[Tip], box_width: float) -> Drawing:
    """Every tip must be between two different people."""
    people = [person for person, _ in sources_first(tips)]
    column: dict[Node, int] = {}
    column.update(_columns(people, {(tip["tipper_id"], tip["tippee_id"]) for tip in tips}).items())
    routes = [_route(tip["tipper_id"], tip["tippee_id"], column) for tip in tips]
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    for one, other in (step for route in routes for step in pairwise(route)):
        neighbours[one].append(other)
        neighbours[other].append(one)
    middle: dict[Node, float] = {}
    bottom = -2.0 * _SPACING
    for person in people:
        if person not in middle:
            placed = _placed(_connected(person, neighbours), column, neighbours)
            shift = bottom + 2 * _SPACING - min(y - _height(n) / 2 for n, y in placed.items())
            middle |= {node: y + shift for node, y in placed.items()}
            bottom = max(middle[node] + _height(node) / 2 for node in placed)
    left = {node: place * (box_width + _GAP) for node, place in column.items()}

    def port(node: Node, towards: Node, outgoing: bool) -> tuple[float, float]:
        # Arrows that arrive on one side of a box are spread, so that each head shows.
        side = sorted(
            {n for n in neighbours[node] if column[n] == column[towards]}, key=middle.__getitem__
        )
        spread = 0 if outgoing else min(_PORT, (_height(node) - _LINE_HEIGHT) / len(side))
        offset = spread * (side.index(towards) - (len(side) - 1) / 2)
        return left[node] + box_width * (left[towards] > left[node]), middle[node] + offset

    arrows = []
    for tip, route in zip(tips, routes, strict=True):
        curves = [(port(a, b, True), port(b, a, False)) for a, b in pairwise(route)]
        path = "".join(f"L{_curve(*curve)}" for curve in curves)
        (x0, y0), (x1, y1) = curves[-1]
        arrows.append(Arrow(tip, f"M{path[1:]}", ((x0 + x1) / 2, round((y0 + y1) / 2, 1))))
    boxes = [Box(person, left[person], round(middle[person] - HEIGHT / 2)) for person in people]
    return Drawing(boxes, arrows, box_width, max(left.values(), default=0) + box_width, bottom)


def _columns(people: list[str], links: set[Link]) -> dict[str, int]:
    """Everyone to the right of those who told them, and no further left than that needs."""
    ordered = sorted(links, key=lambda link: (people.index(link[0]), people.index(link[1])))
    tellers: dict[str, list[str]] = {person: [] for person in people}
    for tipper, tippee in ordered:
        tellers[tippee].append(tipper)
    while True:
        try:
            order = list(TopologicalSorter(tellers).static_order())
            break
        except CycleError as error:
            # The tip of the circle that leads back towards the source will point left.
            tipper, tippee = min(pairwise(error.args[1]), key=lambda link: people.index(link[1]))
            tellers[tippee].remove(tipper)
            tellers[tipper] += [tippee] * (tippee not in tellers[tipper])
    column: dict[str, int] = {}
    for person in order:
        column[person] = max((column[teller] + 1 for teller in tellers[person]), default=0)
    for person in order:
        if not tellers[person]:
            column[person] = min(column[p] for p in people if person in tellers[p]) - 1
    return column


def _route(tipper: str, tippee: str, column: dict[Node, int]) -> list[Node]:
    step = 1 if column[tippee] > column[tipper] else -1
    passed = {(tipper, tippee, n): n for n in range(column[tipper] + step, column[tippee], step)}
    column.update(passed.items())
    return [tipper, *passed, tippee]


def _connected(start: Node, neighbours: dict[Node, list[Node]]) -> list[Node]:
    found: dict[Node, None] = {}
    stack = [start]
    while stack:
        if (node := stack.pop()) not in found:
            found[node] = None
            stack += reversed(neighbours[node])
    return list(found)


def _placed(
    nodes: list[Node], column: dict[Node, int], neighbours: dict[Node, list[Node]]
) -> dict[Node, float]:
    """Heights, found by sweeping left and right and moving each node level with its neighbours."""
    middle = {node: float(place * HEIGHT) for place, node in enumerate(nodes)}
    places = sorted({column[node] for node in nodes})
    for sweep in range(_SWEEPS):
        step = -1 if sweep % 2 else 1
        for place in places[::step]:
            wanted = {}
            for node in (node for node in nodes if column[node] == place):
                behind = [other for other in neighbours[node] if column[other] == place - step]
                wanted[node] = fmean(middle[other] for other in behind or neighbours[node])
            middle |= _apart(wanted)
    return middle


def _apart(wanted: dict[Node, float]) -> dict[Node, float]:
    """The nearest heights at which nodes do not touch: those that would, move as a block."""
    order = sorted(wanted, key=wanted.__getitem__)
    offsets = [0.0]
    for above, below in pairwise(order):
        offsets.append(offsets[-1] + (_height(above) + _height(below)) / 2 + _SPACING)
    blocks: list[list[float]] = []
    for node, offset in zip(order, offsets, strict=True):
        blocks.append([wanted[node] - offset])
        while blocks[1:] and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = [fmean(block) for block in blocks for _ in block]
    return {
        node: start + offset for node, start, offset in zip(order, starts, offsets, strict=True)
    }


def _height(node: Node) -> float:
    return HEIGHT if isinstance(node, str) else _LINE_HEIGHT


def _curve(start: tuple[float, float], end: tuple[float, float]) -> str:
    # It ends in a short straight, for the arrow's head to sit on.
    (x0, y0), (x1, y1) = start, end
    x = x1 + (8 if x1 < x0 else -8)
    bend = (x0 + x) / 2
    return f"{x0:g} {y0:.1f}C{bend:g} {y0:.1f} {bend:g} {y1:.1f} {x:g} {y1:.1f}H{x1:g}"
