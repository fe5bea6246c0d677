"""The skill graph as boxes and arrows. `parts/charts.html` draws it as SVG."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from app.console.charts.layers import GraphLayout, Slot, lay_out
from app.console.charts.levels import Level

_BOX_WIDTH, _GUTTER, _LANE_WIDTH = 164, 12, 14
_LINE_HEIGHT, _PADDING, _ARROW_HEIGHT = 15, 32, 28
_LETTERS_A_LINE, _MOST_LINES = 23, 4


@dataclass(frozen=True)
class MappedSkill:
    id: str
    name: str
    prerequisites: Sequence[str]
    level: Level
    mastery: float | None
    url: str


@dataclass(frozen=True)
class Box:
    skill: MappedSkill
    lines: list[str]
    needs: list[str]
    x: int
    y: int
    height: int
    width: int = _BOX_WIDTH


@dataclass(frozen=True)
class Strand:
    """Skills that are joined to each other and to no others."""

    boxes: list[Box]
    arrows: str
    width: int
    height: int


def skill_map(skills: Sequence[MappedSkill]) -> list[Strand]:
    """Prerequisites that are not among `skills` are left out, so any part of a course will do."""
    by_id = {skill.id: skill for skill in skills}
    graph = {skill.id: [need for need in skill.prerequisites if need in by_id] for skill in skills}
    return [_draw(layout, by_id) for layout in lay_out(graph, _BOX_WIDTH + _GUTTER, _LANE_WIDTH)]


def _draw(layout: GraphLayout, skills: Mapping[str, MappedSkill]) -> Strand:
    lines = {
        slot: textwrap.wrap(
            skills[slot.skill_id].name, _LETTERS_A_LINE, max_lines=_MOST_LINES, placeholder="…"
        )
        for slot in sorted(layout.centres, key=lambda slot: (slot.layer, layout.centres[slot]))
        if not slot.is_lane
    }
    heights: dict[int, int] = {}
    for slot, name in lines.items():
        heights[slot.layer] = max(heights.get(slot.layer, 0), _PADDING + len(name) * _LINE_HEIGHT)
    tops = [2]
    for height in heights.values():
        tops.append(tops[-1] + height + _ARROW_HEIGHT)

    def box(slot: Slot) -> Box:
        skill = skills[slot.skill_id]
        needs = [skills[need].name for need in skill.prerequisites if need in skills]
        left = round(layout.centres[slot] - _BOX_WIDTH / 2)
        return Box(skill, lines[slot], needs, left, tops[slot.layer], heights[slot.layer])

    def arrow(upper: Slot, lower: Slot) -> str:
        start, end = round(layout.centres[upper]), round(layout.centres[lower])
        top, bottom = tops[lower.layer] - _ARROW_HEIGHT, tops[lower.layer]
        tip = f"v{heights[lower.layer] + 6}" if lower.is_lane else "v5m-4-5l4 5l4-5"
        return f"M{start} {top}C{start} {top + 16} {end} {top + 6} {end} {bottom - 6}{tip}"

    return Strand(
        boxes=[box(slot) for slot in lines],
        arrows="".join(arrow(*link) for link in layout.links),
        width=round(
            max(
                centre + (_LANE_WIDTH if slot.is_lane else _BOX_WIDTH + _GUTTER) / 2
                for slot, centre in layout.centres.items()
            )
        ),
        height=tops[-1] - _ARROW_HEIGHT + 2,
    )
