"""Finds drafted questions that unreleased homework or an exam asks under other ids.

Drafting from an unchanged package can give the same questions again. If a teacher has set the
earlier ones, publishing the new ones as practice would show their keys.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.forms import CURRENT_FORMS
from app.courses.quizzes.models import Question
from app.courses.syllabus import syllabus_of
from engines.messages import Message

REPEATS_A_SECRET = Message(
    "drafts_repeat_secret_questions",
    "Homework or an exam that is not released yet asks some of these questions, and publishing "
    "would show their keys. Discard the quiz, or approve it after that release.",
)


def repeats_a_secret(db: Db, course_id: str, drafted: Iterable[Mapping[str, Any]]) -> bool:
    secret_ids = syllabus_of(db, course_id).sharing.secret_questions(now())
    secret = db.execute(CURRENT_FORMS.where(in_list(Question.id, secret_ids)))
    return not {_asked(row.form) for row in secret}.isdisjoint(map(_asked, drafted))


def _asked(form: Mapping[str, Any]) -> Hashable:
    """Options are left out if they are wrong, since other ones do not hide the key."""
    right = frozenset(one["text"] for one in form.get("options", ()) if one.get("correct"))
    return form["type"], form["text"], right
