"""Who is in a class: adding and removing students, and handing out their login links."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext
from markupsafe import Markup

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.teacher.lists import register
from app.console.teacher.uploads import fields_to_resend, is_preview, largest_upload, sent_file
from app.core.fields import load
from app.courses.classes.access import need_class
from app.courses.classes.names import in_register_order
from app.courses.classes.register import student_names, students_in
from app.courses.classes.schemas import NamedStudentSchema
from app.courses.syllabus import syllabus_of
from app.features.enrolment import login_links, members
from app.features.exchange.settings import RosterSettings
from app.pipeline.results import list_submissions

area = Area("classes_roster")

STUDENTS_A_PAGE = 250
# A QR code takes over a millisecond to draw, and a longer list is usually mailed, not printed.
MOST_QR_CODES = 100


@dataclass(frozen=True)
class Slip:
    id: str
    name: str
    login_url: str
    expires_at: datetime | None


@area.page("GET /classes/<class_id>/students", STAFF)
def show(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    return render_template(
        "console/teacher/roster.html",
        room=room,
        page=register(students_in(call.db, class_id), STUDENTS_A_PAGE),
        former=in_register_order(
            members.former_students(call.db, class_id), attrgetter("id", "name")
        ),
        awaited=login_links.awaiting_first_login(call.db, call.actor, class_id),
    )


@area.page("POST /classes/<class_id>/students", STAFF, form=show, max_bytes=largest_upload)
def import_students(call: Call, class_id: str) -> str:
    from app.features.exchange.roster_import import import_roster

    file, preview = sent_file(), is_preview()
    result = import_roster(call.db, call.actor, class_id, file, request.url_root, preview=preview)
    shown = {"room": need_class(call.db, call.actor, class_id), "result": result}
    if preview:
        return render_template(
            "console/teacher/roster_preview.html", again=fields_to_resend(file), **shown
        )
    slips = [
        Slip(student.id, student.name, student.login_url, student.login_expires_at)
        for student in result.students
        if student.login_url
    ]
    return _slips_page(slips, **shown)


@area.page("POST /classes/<class_id>/login-links", STAFF, form=show)
def issue_links(call: Call, class_id: str) -> str:
    seconds = call.db.settings.of(RosterSettings).roster_link_seconds
    only = request.form.getlist("only")
    issued = login_links.issue_again(call.db, call.actor, class_id, seconds, only)
    links = {link.user_id: link for link in issued}
    room = need_class(call.db, call.actor, class_id)
    names = student_names(call.db, class_id, list(links))
    slips = [
        Slip(id, name, _login_url(links[id].token), links[id].expires_at)
        for id, name in names.items()
    ]
    return _slips_page(slips, room=room)


@area.page("POST /classes/<class_id>/enrol", STAFF, form=show)
def enrol(call: Call, class_id: str) -> Response:
    given = load(NamedStudentSchema(), typed("student_id", "name"))
    members.enrol_student(call.db, call.actor, class_id, given["student_id"], given["name"])
    return go(url_for(".show", class_id=class_id), gettext("The student has joined the class."))


@area.page("POST /classes/<class_id>/students/<student_id>/remove", STAFF)
def remove(call: Call, class_id: str, student_id: str) -> Response:
    members.remove_student(call.db, call.actor, class_id, student_id)
    return go(url_for(".show", class_id=class_id), gettext("The student has left the class."))


@area.page("GET /classes/<class_id>/former-students/<student_id>", STAFF)
def former(call: Call, class_id: str, student_id: str) -> str | Response:
    """Show only the work that they submitted in this class. Later work belongs to other classes."""
    student = members.need_past_or_present_student(call.db, call.actor, class_id, student_id)
    if not members.has_left(call.db, class_id, student_id):
        return go(url_for("console.classes_learner.show", class_id=class_id, student_id=student_id))
    room = need_class(call.db, call.actor, class_id)
    query = asked_for(limit=50) | {"class_id": class_id, "student_id": student_id}
    return render_template(
        "console/teacher/former_student.html",
        room=room,
        student=student,
        page=list_submissions(call.db, call.actor, query),
        quizzes=syllabus_of(call.db, room.course_id).quizzes,
    )


@area.page("POST /classes/<class_id>/former-students/<student_id>", STAFF)
def add_back(call: Call, class_id: str, student_id: str) -> Response:
    members.add_back(call.db, call.actor, class_id, student_id)
    return go(url_for(".show", class_id=class_id), gettext("The student has joined the class."))


def _login_url(secret: str) -> str:
    return url_for("console.login.link", secret=secret, _external=True)


def _slips_page(slips: Sequence[Slip], **shown: Any) -> str:
    return render_template(
        "console/teacher/login_links.html",
        slips=slips,
        qr_code=_qr_code if len(slips) <= MOST_QR_CODES else None,
        sheet=_sheet(slips),
        **shown,
    )


def _qr_code(url: str) -> Markup:
    import segno

    # Any mask scans. Choosing the best would take several times as long.
    code = segno.make_qr(url, error="l", mask=2)
    return Markup(code.svg_inline(omitsize=True, svgclass="qr"))


def _sheet(slips: Sequence[Slip]) -> str:
    """The links as a CSV file in a `data:` address, since they are not stored for a download."""
    from app.base.files.tables.writing import write_csv

    rows = [(slip.id, slip.name, slip.login_url) for slip in slips]
    data = write_csv(("id", "name", "login_url"), rows)
    return f"data:text/csv;base64,{base64.b64encode(data).decode()}"
