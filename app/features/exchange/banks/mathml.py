"""MathML as TeX."""

import re

from bs4 import Tag

from app.base.files.basics import Unreadable
from engines.messages import Message

LAYOUTS = {
    "mfrac": r"\frac{%s}{%s}",
    "msup": "{%s}^{%s}",
    "msub": "{%s}_{%s}",
    "msubsup": "{%s}_{%s}^{%s}",
    "munderover": "{%s}_{%s}^{%s}",
}
BACKWARDS = {
    "mroot": r"\sqrt[%s]{%s}",
    "mover": r"\overset{%s}{%s}",
    "munder": r"\underset{%s}{%s}",
}
ROWS = {
    "math": "%s",
    "mrow": "%s",
    "mstyle": "%s",
    "semantics": "%s",
    "mtd": "%s",
    "mspace": r"\ %s",
    "msqrt": r"\sqrt{%s}",
}


def tex_of(element: Tag) -> str:
    """Flattened to its text, a half would read as 12; so what is not known here is refused."""
    name, children = element.name, element.find_all(True, recursive=False)
    if name in ("mi", "mn", "mo", "mtext"):
        text = re.sub(r"[{}%#&_$]", r"\\\g<0>", element.get_text().replace("\\", "∖"))
        return rf"\text{{{text}}}" if name == "mtext" else text.strip()
    if name == "annotation":
        return ""
    for child in children:
        if child.name == "annotation" and "tex" in str(child.get("encoding")).lower():
            return child.get_text()
    parts = [tex_of(child) for child in children]
    if name in ROWS:
        return ROWS[name] % "".join(parts)
    if name == "mfenced":
        left, right = (
            str(element.get(side, mark)).replace("{", r"\{").replace("}", r"\}") or "."
            for side, mark in (("open", "("), ("close", ")"))
        )
        return rf"\left{left}{','.join(parts)}\right{right}"
    if name == "mtr":
        return "&".join(parts)
    if name == "mtable":
        return r"\begin{matrix}" + r"\\".join(parts) + r"\end{matrix}"
    template = LAYOUTS.get(name) or BACKWARDS.get(name, "")
    if not template or template.count("%s") != len(parts):
        raise Unreadable(
            Message(
                "markup_mathml_unreadable",
                "A formula uses the MathML element <{name}> in a way that cannot be read.",
                name=name,
            )
        )
    return template % tuple(parts if name in LAYOUTS else reversed(parts))
