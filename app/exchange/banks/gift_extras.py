"""What GIFT has no syntax for, carried in a comment that other programs pass over.

The comment repeats nothing, so whatever is edited in the question itself holds.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from app.exchange.banks.entries import Form
from app.exchange.files import Unreadable

COMMENT = re.compile(r"//\s*quizloop:")
FIELDS = (
    "points",
    "scheme",
    "shuffle",
    "case_sensitive",
    "accent_sensitive",
    "guidance",
    "skill_id",
    "indicator_id",
    "voided",
)


def comment(extras: Form) -> str:
    # Moodle looks for [id:…] and [tag:…] in every comment.
    return "// quizloop: " + json.dumps(extras, ensure_ascii=False).replace("[", "\\u005b")


def read(comments: Iterable[str]) -> Form:
    for line in comments:
        if start := COMMENT.match(line):
            try:
                return msgspec.json.decode(line[start.end() :], type=dict[str, Any])
            except (msgspec.DecodeError, RecursionError):
                raise Unreadable("Its `// quizloop:` comment is damaged.") from None
    return {}


def apply(extras: Form, form: Form) -> Form:
    """The question that was exported, from its nearest GIFT type and its extras."""
    kind = extras.get("type")
    if kind == "ordering" and form["type"] == "matching":
        pairs = sorted(form.pop("pairs"), key=lambda pair: pair["match"].zfill(3))
        form |= {"type": kind, "items": [pair["prompt"] for pair in pairs]}
        del form["distractors"]
    elif kind == "statements" and form["type"] == "matching":
        remarks = extras.get("feedback")
        statements = [
            {
                "text": pair["prompt"],
                "correct": pair["match"],
                "feedback": remarks.get(str(place)) if isinstance(remarks, dict) else None,
            }
            for place, pair in enumerate(form.pop("pairs"), 1)
        ]
        form |= {"type": kind, "statements": statements}
        del form["distractors"]
    elif kind == "true_false" and "options" in form:
        form["type"] = kind
    if extras.get("scheme", "weighted") != "weighted":
        # The weights were written for other programs; the scheme implies them.
        for option in form.get("options", ()):
            option["credit"] = None
    return form | {name: extras[name] for name in FIELDS if name in extras}
