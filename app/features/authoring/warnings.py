"""What checking by computation finds in a teacher's questions. It never stops a save."""

import threading
from collections.abc import Iterable
from hashlib import sha256

from cachetools import LRUCache
from sqlalchemy import select

from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Course
from app.courses.quizzes.question_schemas import Form
from app.courses.quizzes.question_variables import with_decimal_mark
from engines.checking.checker import Checker
from engines.checking.findings import NOT_ALL_CHECKED, Finding

# One request does a bounded amount of checking. What it finishes is kept, so the next goes further.
STEPS_FOR_A_REQUEST = 30_000
STEPS_FOR_A_WRITE = 100_000
_known: LRUCache[bytes, list[Finding]] = LRUCache(20_000)
_lock = threading.Lock()


def warnings_of(forms: Iterable[Form], locale: str) -> dict[str, list[Finding]]:
    """By question id. All are of one course, whose locale this is."""
    checker = Checker(locale, STEPS_FOR_A_REQUEST)
    return {form["id"]: _checked(form, checker) for form in forms}


def listed_warnings(forms: Iterable[Form], locale: str) -> list[Form]:
    """For new questions. If the steps run out, the last entry says so and the rest are left."""
    listed, checker = [], Checker(locale, STEPS_FOR_A_WRITE)
    for form in forms:
        if findings := _checked(form, checker):
            listed.append({"question_id": form["id"], "warnings": findings})
        if checker.steps_left < 0:
            break
    return listed


def with_warnings(db: Db, views: list[Form]) -> list[Form]:
    """Questions as `get_question` gives them, with `warnings` for those that have some."""
    courses = select(Course.id, Course.locale)
    courses = courses.where(in_list(Course.id, {view["course_id"] for view in views}))
    locales = dict(db.execute(courses).all())
    found: dict[str, list[Finding]] = {}
    for locale in set(locales.values()):
        found |= warnings_of((one for one in views if locales[one["course_id"]] == locale), locale)
    return [one | {"warnings": found[one["id"]]} if found[one["id"]] else one for one in views]


def _checked(form: Form, checker: Checker) -> list[Finding]:
    key = sha256(repr((checker.locale, form)).encode()).digest()
    with _lock:
        if key in _known:
            return _known[key]
    # What all of a request's steps could not finish is kept too, or it would use up every request.
    has_all_steps = checker.steps_left >= STEPS_FOR_A_REQUEST
    findings = checker.question(with_decimal_mark(form, checker.locale))
    if has_all_steps or _is_complete(findings):
        with _lock:
            _known[key] = findings
    return findings


def _is_complete(findings: list[Finding]) -> bool:
    return all(finding.rule != NOT_ALL_CHECKED.code for finding in findings)
