"""MathML as TeX."""

import re

from bs4 import Tag

from app.base.files.basics import Unreadable
from engines.messages import Message

# As in a TeX macro, #1 stands for the first child.
LAYOUTS = {
    "mfrac": r"\frac{#1}{#2}",
    "msup": "{#1}^{#2}",
    "msub": "{#1}_{#2}",
    "msubsup": "{#1}_{#2}^{#3}",
    "munderover": "{#1}_{#2}^{#3}",
    "mroot": r"\sqrt[#2]{#1}",
    "mover": r"\overset{#2}{#1}",
    "munder": r"\underset{#2}{#1}",
}
GROUPS = ("math", "mrow", "mstyle", "semantics", "mtd")
ROWS = dict.fromkeys(GROUPS, "%s") | {"mspace": r"\ %s", "msqrt": r"\sqrt{%s}"}
UNREADABLE_ELEMENT = Message(
    "markup_mathml_unreadable",
    "A formula uses the MathML element <{name}> in a way that cannot be read.",
)


def tex_of(element: Tag) -> str:
    """Convert an element. An unknown one is an error, since as plain text ½ would read as 12."""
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
    if name not in LAYOUTS or LAYOUTS[name].count("#") != len(parts):
        raise Unreadable(UNREADABLE_ELEMENT.format(name=name))
    return re.sub(r"#(\d)", lambda child: parts[int(child[1]) - 1], LAYOUTS[name])
