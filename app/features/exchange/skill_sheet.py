"""Skills and their prerequisites, one skill to a row."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from app.base.files.basics import ImportLimits, Remark, Unreadable, quoted, tidy
from app.base.files.tables.cells import Row
from app.base.files.tables.layout import ROW_NUMBER, Layout
from app.base.files.tables.reading import read_table
from app.core.errors import Invalid
from app.courses.schemas import SkillSchema
from app.features.exchange.ids import SkillIds
from engines.messages import Message

LAYOUT = Layout(
    {
        "id": "skill id, id, code, mã kỹ năng, mã kĩ năng, mã",
        "name": "skill name, name, skill, title, tên kỹ năng, tên kĩ năng, kỹ năng, kĩ năng, tên",
        "prerequisites": "prerequisites, prerequisite, requires, needs, depends on, tiên quyết, "
        "kỹ năng tiên quyết, kĩ năng tiên quyết, điều kiện tiên quyết, cần học trước",
        "number": ROW_NUMBER,
    },
    required=[["name"]],
    unused=["number"],
)
MOST_NAMES_QUOTED = 10

Problems = dict[str, list[str]]

UNKNOWN_PREREQUISITE = Message(
    "skill_row_unknown_prerequisite",
    "These prerequisites are not skills of the sheet or course: {names}.",
)


@dataclass
class SkillSheet:
    skills: list[dict[str, Any]]
    """As in a course. A sheet without a prerequisites column says nothing about them."""
    notes: list[Remark]


def read_skills(data: bytes, ids: SkillIds, limits: ImportLimits) -> SkillSheet:
    """Read every row or none, since an incomplete graph would give wrong recommendations."""
    table = read_table(data, LAYOUT, limits)
    problems: Problems = {row.where: [] for row in table.rows}
    rows: dict[str, Row] = {}
    for row in table.rows:
        with _collecting(problems, row):
            if (first := rows.setdefault(_register(row, ids), row)) is not row:
                raise Unreadable(
                    Message("skill_row_twice", "The same skill is in {where}.", where=first.where)
                )
    skills, schema = [], SkillSchema()
    for id, row in rows.items():
        skill: dict[str, Any] = {"id": id, "name": tidy(row["name"])}
        problems[row.where] += [one for each in schema.validate(skill).values() for one in each]
        if "prerequisites" in table.headings:
            with _collecting(problems, row):
                skill["prerequisites"] = _prerequisites(row["prerequisites"], ids)
        skills.append(skill)
    if any(problems.values()):
        raise Invalid.fields({where: found for where, found in problems.items() if found})
    return SkillSheet(skills, table.notes + table.left_out + _namesakes(rows, ids))


def _namesakes(rows: dict[str, Row], ids: SkillIds) -> list[Remark]:
    note = Message("skill_row_name_shared", "The skill with the id {id} has the same name.")
    firsts = ((id, row, ids.find(row["name"])) for id, row in rows.items())
    return [Remark(row.where, note.format(id=first)) for id, row, first in firsts if first != id]


@contextmanager
def _collecting(problems: Problems, row: Row) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        problems[row.where].append(error.reason)


def _register(row: Row, ids: SkillIds) -> str:
    if not (name := row["name"]):
        raise Unreadable(Message("skill_row_no_name", "The row has no name."))
    id = row["id"] or ids.find(name) or ids.make(name)
    ids.add(id, name)
    return id


def _prerequisites(text: str, ids: SkillIds) -> list[str]:
    found = {name: ids.find(name) for name in _names(text, ids)}
    if unknown := [name for name, id in found.items() if not id]:
        raise Unreadable(
            UNKNOWN_PREREQUISITE.format(names=", ".join(map(quoted, unknown[:MOST_NAMES_QUOTED])))
        )
    return list(dict.fromkeys(filter(None, found.values())))


def _names(text: str, ids: SkillIds, separators: tuple[str, ...] = ("[;|\n]", ",")) -> list[str]:
    """A name may itself hold a comma, so the text is split only where it names no skill."""
    if not text:
        return []
    if not separators or ids.find(text):
        return [text]
    parts = re.split(separators[0], text)
    return [name for part in parts for name in _names(part.strip(), ids, separators[1:])]
