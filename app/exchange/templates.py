"""Sheets to fill in."""

from app.core.errors import NotFound
from app.exchange import roster_sheet, skill_sheet
from app.exchange.banks import sheet_layout
from app.exchange.files import File
from app.exchange.tables.writing import write_table

TEMPLATES = {
    "questions": sheet_layout.TEMPLATE,
    "roster": roster_sheet.TEMPLATE,
    "skills": skill_sheet.TEMPLATE,
}
NAMES = [f"{kind}.{format}" for kind in TEMPLATES for format in ("csv", "xlsx")]


def template(name: str) -> File:
    if name not in NAMES:
        raise NotFound("template", name)
    kind, format = name.split(".")
    return File(name, write_table(format, kind, *TEMPLATES[kind]))
