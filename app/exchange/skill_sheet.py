"""Skills and their prerequisites, one skill to a row."""

import re
from dataclasses import dataclass
from typing import Any

from app.core.errors import Invalid
from app.exchange.files import ImportLimits, Remark, Unreadable, quoted
from app.exchange.ids import SkillIds
from app.exchange.tables.cells import Row
from app.exchange.tables.layout import Layout
from app.exchange.tables.reading import read_table

LAYOUT = Layout(
    {
        "id": "skill id, id, code, mã kỹ năng, mã kĩ năng, mã",
        "name": "skill name, name, skill, title, tên kỹ năng, tên kĩ năng, kỹ năng, kĩ năng, tên",
        "prerequisites": "prerequisites, prerequisite, requires, needs, depends on, tiên quyết, "
        "kỹ năng tiên quyết, kĩ năng tiên quyết, điều kiện tiên quyết, cần học trước",
    },
    required=[["name"]],
)
TEMPLATE = (
    ["name", "prerequisites"],
    [["Addition", ""], ["Division", ""], ["Fractions", "Addition; Division"]],
)


@dataclass
class SkillSheet:
    skills: list[dict[str, Any]]
    """As in a course. A sheet without a prerequisites column says nothing about them."""
    notes: list[Remark]


def read_skills(data: bytes, ids: SkillIds, limits: ImportLimits) -> SkillSheet:
    """All or nothing, since a graph with a row left out gives wrong advice."""
    table = read_table(data, LAYOUT, limits)
    rows: dict[str, Row] = {}
    faults: dict[str, list[str]] = {}
    for row in table.rows:
        try:
            if (first := rows.setdefault(_enter(row, ids), row)) is not row:
                raise Unreadable(f"The same skill is in {first.where}.")
        except Unreadable as fault:
            faults[row.where] = [str(fault)]
    skills: list[dict[str, Any]] = [{"id": id, "name": row["name"]} for id, row in rows.items()]
    if "prerequisites" in table.headings:
        for skill, row in zip(skills, rows.values(), strict=True):
            try:
                skill["prerequisites"] = list(dict.fromkeys(_listed(row["prerequisites"], ids)))
            except Unreadable as fault:
                faults[row.where] = [str(fault)]
    if faults:
        raise Invalid.fields(faults)
    return SkillSheet(skills, table.notes)


def _enter(row: Row, ids: SkillIds) -> str:
    if not (name := row["name"]):
        raise Unreadable("The row has no name.")
    id = row["id"] or ids.find(name) or ids.make(name)
    ids.add(id, name)
    return id


def _listed(text: str, ids: SkillIds, separators: tuple[str, ...] = ("[;|\n]", ",")) -> list[str]:
    """A name may itself hold a comma, so the text is split only where it names no skill."""
    if not text:
        return []
    if id := ids.find(text):
        return [id]
    if not separators:
        raise Unreadable(f"The prerequisite {quoted(text)} is not a skill of the sheet or course.")
    parts = re.split(separators[0], text)
    return [id for part in parts for id in _listed(part.strip(), ids, separators[1:])]
