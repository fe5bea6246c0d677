"""A class as a table of students by skills. `parts/charts.html` draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from markupsafe import Markup

from app.console.charts.levels import Level, Scale, percent
from app.features.reports.service import GridCell


@dataclass(frozen=True)
class Heading:
    id: str
    name: str
    url: str


@dataclass(frozen=True)
class HeatMap:
    skills: Sequence[Heading]
    rows: Sequence[tuple[Heading, Markup]]


def heat_map(
    students: Sequence[Heading],
    skills: Sequence[Heading],
    masteries: Mapping[str, Mapping[str, GridCell]],
    scale: Scale,
) -> HeatMap:
    """Build the table. `masteries` is by student and skill, where there is evidence.

    A year group has tens of thousands of cells, which a template loop is too slow for.
    """
    skill_ids = [skill.id for skill in skills]

    def cells(known: Mapping[str, GridCell]) -> Markup:
        return Markup(
            "".join(
                _cell(scale.level_of(one), percent(one.mastery)) if one else "<td></td>"
                for one in map(known.get, skill_ids)
            )
        )

    return HeatMap(skills, [(one, cells(masteries.get(one.id, {}))) for one in students])


@cache
def _cell(level: Level, number: int) -> str:
    text = "?" if level == "unsure" else number
    return f'<td class="{level}">{text}</td>'
