"""Who is in a class: importing a roster, and handing out the login links that it makes."""

import base64
from typing import TYPE_CHECKING

from flask import Response, render_template, request, url_for
from flask_babel import gettext
from markupsafe import Markup

from app.classes import service
from app.classes.access import need_class
from app.console.pages import Area, go
from app.console.teacher.lists import register
from app.console.teacher.uploads import carried, is_preview, largest_upload, sent_file
from app.identity.actor import STAFF
from app.web.api import Call

if TYPE_CHECKING:
    from app.exchange.roster_import import Enrolled

area = Area("classes_roster")

# A code takes over a millisecond to draw. A whole school's links are for a mail merge anyway.
MOST_QR_CODES = 100


@area.page("GET /classes/<class_id>/students", STAFF)
def show(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    page = register(service.students_in(call.db, class_id), 250)
    return render_template("console/teacher/roster.html", room=room, page=page)


@area.page("POST /classes/<class_id>/students", STAFF, form=show, max_bytes=largest_upload)
def bring_in(call: Call, class_id: str) -> str:
    from app.exchange.roster_import import import_roster

    file, preview = sent_file(), is_preview()
    result = import_roster(call.db, call.actor, class_id, file, request.url_root, preview=preview)
    shown = {"room": need_class(call.db, call.actor, class_id), "result": result}
    call.close()  # Commits: a long list must not be drawn while others wait to write.
    if preview:
        return render_template("console/teacher/roster_preview.html", again=carried(file), **shown)
    new = [student for student in result.students if student.login_url]
    return render_template(
        "console/teacher/login_links.html",
        students=new,
        qr_code=_qr_code if len(new) <= MOST_QR_CODES else None,
        sheet=_sheet(new),
        **shown,
    )


@area.page("POST /classes/<class_id>/students/<student_id>/remove", STAFF)
def remove(call: Call, class_id: str, student_id: str) -> Response:
    service.remove_student(call.db, call.actor, class_id, student_id)
    return go(url_for(".show", class_id=class_id), gettext("The student has left the class."))


def _qr_code(url: str) -> Markup:
    import segno

    # Any mask scans. Choosing the best would take several times as long.
    code = segno.make_qr(url, error="l", mask=2)
    return Markup(code.svg_inline(omitsize=True, svgclass="qr"))


def _sheet(students: "list[Enrolled]") -> str:
    """As a `data:` address, since the links are kept nowhere that a download could ask."""
    from app.exchange.tables.writing import write_csv

    rows = [(student.id, student.name, student.login_url) for student in students]
    data = write_csv(("id", "name", "login_url"), rows)
    return f"data:text/csv;base64,{base64.b64encode(data).decode()}"
