"""A quiz as GIFT that Moodle imports, and that reads back here as the same questions."""

import re
from collections.abc import Iterable, Mapping
from decimal import MAX_PREC, Decimal, localcontext
from urllib.parse import unquote

from app.exchange.banks import gift_extras
from app.exchange.banks.entries import ANY_NUMBER, Form
from app.exchange.banks.gift_syntax import STYLE, WEIGHT, escaped
from app.exchange.banks.images import Image
from engines.grading.scores import exact

USUAL = {"points": 1, "case_sensitive": False, "accent_sensitive": True}


def write_gift(
    questions: Iterable[Form], skills: Mapping[str, str], images: Mapping[str, Image]
) -> str:
    """`questions` are canonical forms. `skills` gives a name for each skill or indicator id."""
    paragraphs, category = [], ""
    for question in questions:
        skill = skills.get(question.get("indicator_id") or question.get("skill_id", ""), "")
        if skill != category:
            # Moodle undoes no other escape in a category.
            name = " ".join(skill.split()).replace("\\", "\\\\").replace("/", "//")
            paragraphs.append(f"$CATEGORY: $course$/top/{name}")
            category = skill
        paragraphs.append(_question(question))
    gift = "\n\n".join(paragraphs) + "\n"
    return re.sub(r"\]\(image\\:([^\s()]+)\)", lambda found: _embedded(found, images), gift)


def _embedded(reference: re.Match[str], images: Mapping[str, Image]) -> str:
    if image := images.get(unquote(reference[1])):
        return escaped(f"](data:{image['media_type']};base64,{image['data']})")
    return reference[0]


def _question(question: Form) -> str:
    labels = [("id", question["id"]), *(("tag", tag) for tag in question.get("tags", ()))]
    lines = ["// " + " ".join(f"[{kind}:{_label(text)}]" for kind, text in labels)]
    if extras := _extras(question):
        lines.append(gift_extras.comment(extras))
    title = f"::{escaped(question['title'])}::" if "title" in question else ""
    opening = "{#" if question["type"] == "numeric" else "{"
    lines.append(f"{title}[markdown]{escaped(question['text'])} {opening}")
    lines += [f"\t{answer}" for answer in _answers(question)]
    if "feedback" in question:
        lines.append(f"\t####{_text(question['feedback'])}")
    return "\n".join([*lines, "}"])


def _label(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]").replace("\n", " ")


def _text(text: str) -> str:
    """Names the style again where the text's own start could be taken for a style or a weight."""
    return ("[markdown]" if STYLE.match(text) or WEIGHT.match(text) else "") + escaped(text)


def _side(text: str) -> str:
    """A text in which an arrow could be taken for the middle of a pair."""
    return _text(text).replace("->", "-\\>")


def _extras(question: Form) -> Form:
    extras = {
        name: question[name]
        for name in gift_extras.FIELDS
        if name in question and question[name] != USUAL.get(name)
    }
    kind = question["type"]
    if kind in ("ordering", "statements") or (kind == "true_false" and not _is_plain(question)):
        extras["type"] = kind
    statements = enumerate(question.get("statements", ()), 1)
    if remarks := {
        str(place): each["feedback"] for place, each in statements if "feedback" in each
    }:
        extras["feedback"] = remarks
    return extras


def _is_plain(true_false: Form) -> bool:
    true, false = true_false["options"]
    is_labelled = (true["text"], false["text"]) == ("True", "False")
    return is_labelled and true["correct"] != false["correct"] and "credit" not in true | false


def _answers(question: Form) -> list[str]:
    match question["type"]:
        case "true_false" if _is_plain(question):
            wrong, right = sorted(question["options"], key=lambda option: option["correct"])
            feedback = (_feedback(wrong) or " #") + _feedback(right)
            return [right["text"].upper() + ("" if feedback == " #" else feedback)]
        case "single_choice" | "true_false":
            return [_option(option) for option in question["options"]]
        case "multiple_choice":
            return [_ticked(option, question) for option in question["options"]]
        case "numeric":
            return [_key(key, _interval(key)) for key in question["answers"]]
        case "short_text":
            return [_key(key, _side(key["text"])) for key in question["answers"]]
        case "essay":
            return []
    return [f"={_side(prompt)} -> {_text(match)}" for prompt, match in _pairs(question)]


def _pairs(question: Form) -> list[tuple[str, str]]:
    """GIFT has no ordering or statements, but either can be asked as matching."""
    if question["type"] == "ordering":
        return [(item, str(place)) for place, item in enumerate(question["items"], 1)]
    if question["type"] == "statements":
        pairs = [(each["text"], str(each["correct"])) for each in question["statements"]]
        unused = sorted({"True", "False"} - {verdict for _, verdict in pairs})
    else:
        pairs = [(pair["prompt"], pair["match"]) for pair in question["pairs"]]
        unused = question.get("distractors", [])
    return pairs + [("", match) for match in unused]


def _option(option: Form) -> str:
    mark = "=" if option["correct"] else f"~{_weight(max(option.get('credit', 0), 0) or None)}"
    return f"{mark}{_text(option['text'])}{_feedback(option)}"


def _ticked(option: Form, question: Form) -> str:
    share = Decimal(1) / sum(each["correct"] == option["correct"] for each in question["options"])
    credit = share if option["correct"] else -share
    if question["scheme"] == "weighted":
        credit = option.get("credit", max(credit, Decimal(0)))
    return f"~{_weight(credit or None)}{_text(option['text'])}{_feedback(option)}"


def _key(key: Form, accepted: str) -> str:
    return f"={_weight(key.get('credit'))}{accepted}{_feedback(key)}"


def _interval(key: Form) -> str:
    if "value" not in key:
        return "*" if ANY_NUMBER.items() <= key.items() else f"{key['min']}..{key['max']}"
    with localcontext(prec=MAX_PREC):
        relative = abs(exact(key["value"])) * exact(key.get("tolerance_percent", 0)).scaleb(-2)
        tolerance = key.get("tolerance") or f"{relative.normalize():g}"
    return f"{key['value']}:{tolerance}"


def _weight(credit: Decimal | float | None) -> str:
    return "" if credit is None else f"%{round(exact(credit) * 100, 5).normalize():f}%"


def _feedback(part: Form) -> str:
    return f" #{_text(part['feedback'])}" if part.get("feedback") else ""
