"""A layered layout of a prerequisite graph: every skill lies below all that it needs.

Each connected component is laid out by itself, so that a page can wrap them to fit its width.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

Prerequisites = Mapping[str, Sequence[str]]

_SWEEPS = 3


class Slot(NamedTuple):
    """A place in a layer: a skill's box, or a lane that its arrows pass down."""

    skill_id: str
    layer: int
    is_lane: bool = False


@dataclass(frozen=True)
class GraphLayout:
    centres: dict[Slot, float]
    links: list[tuple[Slot, Slot]]
    """From one layer to the next."""


def lay_out(prerequisites: Prerequisites, box_width: int, lane_width: int) -> list[GraphLayout]:
    return [
        _place(*_layer({skill: prerequisites[skill] for skill in component}), box_width, lane_width)
        for component in _components(prerequisites)
    ]


def _components(prerequisites: Prerequisites) -> Iterator[list[str]]:
    neighbours = {skill: list(needs) for skill, needs in prerequisites.items()}
    for skill, needs in prerequisites.items():
        for need in needs:
            neighbours[need].append(skill)
    seen: set[str] = set()
    for first in prerequisites:
        if first in seen:
            continue
        seen.add(first)
        component = [first]
        for skill in component:
            found = [other for other in dict.fromkeys(neighbours[skill]) if other not in seen]
            seen.update(found)
            component.extend(found)
        yield component


def _layer(prerequisites: Prerequisites) -> tuple[list[list[Slot]], list[tuple[Slot, Slot]]]:
    depth: dict[str, int] = {}
    for skill in TopologicalSorter(prerequisites).static_order():
        depth[skill] = max((depth[need] + 1 for need in prerequisites[skill]), default=0)
    # A skill that needs nothing sinks to just above its first use, which shortens its arrows.
    for skill in sorted(depth, key=depth.__getitem__, reverse=True):
        depth |= {
            need: depth[skill] - 1 for need in prerequisites[skill] if not prerequisites[need]
        }

    links: dict[tuple[Slot, Slot], None] = {}
    for skill, needs in prerequisites.items():
        for need in needs:
            lanes = [Slot(need, layer, True) for layer in range(depth[need] + 1, depth[skill])]
            path = [Slot(need, depth[need]), *lanes, Slot(skill, depth[skill])]
            links |= dict.fromkeys(pairwise(path))
    layers: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
    boxes = [Slot(skill, depth[skill]) for skill in prerequisites]
    for slot in dict.fromkeys([*boxes, *(lower for _, lower in links)]):
        layers[slot.layer].append(slot)
    return layers, list(links)


def _place(
    layers: list[list[Slot]], links: list[tuple[Slot, Slot]], box_width: int, lane_width: int
) -> GraphLayout:
    """Sweep up and down, pulling each slot towards the mean of its neighbours."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    width = {slot: lane_width if slot.is_lane else box_width for row in layers for slot in row}
    widest = max(sum(width[slot] for slot in row) for row in layers)
    centres = dict.fromkeys(width, widest / 2)
    for rows, neighbours in [(layers[::-1], below), (layers, above)] * _SWEEPS:
        for row in rows:
            target = {s: fmean(centres[other] for other in neighbours[s] or [s]) for s in row}
            row.sort(key=target.__getitem__)
            spread = _spread([target[s] for s in row], [width[s] for s in row], widest)
            centres.update(zip(row, spread, strict=True))
    return GraphLayout(centres, links)


def _spread(targets: list[float], widths: list[int], room: float) -> list[float]:
    """Find the centres nearest to the targets at which slots neither overlap nor leave the room.

    Slots that would collide are pooled, and move as one by the mean of their targets.
    """
    packed = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    pools: list[tuple[float, int]] = []  # Each pool's sum of wanted shifts, and its size.
    for target, centre in zip(targets, packed, strict=True):
        total, size = target - centre, 1
        while pools and pools[-1][0] / pools[-1][1] > total / size:
            before = pools.pop()
            total, size = total + before[0], size + before[1]
        pools.append((total, size))
    slack = room - sum(widths)
    shifts = [min(max(total / size, 0), slack) for total, size in pools for _ in range(size)]
    return [centre + shift for centre, shift in zip(packed, shifts, strict=True)]
