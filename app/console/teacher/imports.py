"""Questions and skills from files. The readers load slow libraries, so each is imported on use."""

from flask import Response, render_template, url_for
from flask_babel import gettext
from markupsafe import Markup

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import typed
from app.console.pages import Area, go
from app.console.teacher.times import typed_times
from app.console.teacher.uploads import fields_to_resend, is_preview, largest_upload, sent_file
from app.core.fields import load
from app.courses.classes.access import need_course
from app.courses.syllabus import syllabus_of
from app.features.exchange.schemas import BankOptions
from engines.grading import build_question

area = Area("courses_imports")

QUESTIONS_PREVIEWED = 50
TIMES = ("opens_at", "closes_at")
IMPORT = "/courses/<course_id>/import"


@area.page(f"GET {IMPORT}", STAFF)
def choose(call: Call, course_id: str) -> str:
    course = need_course(call.db, call.actor, course_id)
    return render_template("console/teacher/import.html", course=course)


@area.page(f"POST {IMPORT}/questions", STAFF, form=choose, max_bytes=largest_upload)
def questions(call: Call, course_id: str) -> str | Response:
    from app.features.exchange.bank_import import import_bank

    file, given = sent_file(), typed("title", "skill", "mode", "max_attempts")
    times = {name: time for name, time in typed_times(*TIMES).items() if time}
    options = load(BankOptions(), given | times | {"preview": is_preview()})
    bank = import_bank(call.db, call.actor, course_id, file, options)
    if not bank.preview:
        said = Markup(render_template("console/teacher/imported.html", bank=bank))
        return go(url_for("console.courses.quizzes", course_id=course_id), said)
    forms = [form for quiz in bank.quizzes for form in quiz["questions"]]
    return render_template(
        "console/teacher/bank_preview.html",
        course=need_course(call.db, call.actor, course_id),
        bank=bank,
        questions=[build_question(form) for form in forms[:QUESTIONS_PREVIEWED]],
        total=len(forms),
        skill_names=_skill_names(call, course_id, bank.skills),
        again=fields_to_resend(file) | given | typed(*TIMES),
    )


@area.page(f"POST {IMPORT}/skills", STAFF, form=choose, max_bytes=largest_upload)
def skills(call: Call, course_id: str) -> str | Response:
    from app.features.exchange.skill_import import import_skills

    file = sent_file()
    sheet = import_skills(call.db, call.actor, course_id, file, preview=is_preview())
    if not sheet.preview:
        said = gettext("Skills added: %(created)s.", created=sheet.created)
        return go(url_for("console.courses_skills.index", course_id=course_id), said)
    return render_template(
        "console/teacher/skills_preview.html",
        course=need_course(call.db, call.actor, course_id),
        sheet=sheet,
        skill_names=_skill_names(call, course_id, sheet.skills),
        again=fields_to_resend(file),
    )


def _skill_names(call: Call, course_id: str, coming: list[dict[str, str]]) -> dict[str, str]:
    present = syllabus_of(call.db, course_id).skill_names
    return present | {skill["id"]: skill["name"] for skill in coming}
