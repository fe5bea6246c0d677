"""Sheets to fill in."""

from app.base.files.basics import File
from app.base.files.tables.writing import write_table
from app.core.errors import NotFound
from app.features.exchange.banks import sheet_layout

TEMPLATES = {
    "questions": sheet_layout.TEMPLATE,
    "roster": (["id", "name", "email"], [["007", "Học Sinh Một", ""], ["008", "Student Two", ""]]),
    "skills": (
        ["name", "prerequisites"],
        [["Addition", ""], ["Division", ""], ["Fractions", "Addition; Division"]],
    ),
}
NAMES = [f"{kind}.{format}" for kind in TEMPLATES for format in ("csv", "xlsx")]


def template(name: str) -> File:
    if name not in NAMES:
        raise NotFound("template", name)
    kind, format = name.split(".")
    return File(name, write_table(format, kind, *TEMPLATES[kind]))
