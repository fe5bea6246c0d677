"""Downloads. The writers load slow libraries, so each is imported on use."""

from flask import Response

from app.console.pages import Area
from app.core.errors import NotFound
from app.exchange.transfer import download
from app.identity.actor import STAFF
from app.web.api import Call

area = Area("exports")


@area.page("GET /classes/<class_id>/export/<report>.<format>", STAFF)
def class_sheet(call: Call, class_id: str, report: str, format: str) -> Response:
    from app.exchange.class_sheets import gradebook_sheet, mastery_sheet

    write = {"gradebook": gradebook_sheet, "mastery": mastery_sheet}.get(report)
    if write is None or format not in ("csv", "xlsx"):
        raise NotFound("report", f"{report}.{format}")
    return download(write(call.db, call.actor, class_id, format))


@area.page("GET /quizzes/<quiz_id>/export.gift", STAFF)
def quiz(call: Call, quiz_id: str) -> Response:
    from app.exchange.exports import quiz_gift

    return download(quiz_gift(call.db, call.actor, quiz_id))


@area.page("GET /courses/<course_id>/export.yaml", STAFF)
def course(call: Call, course_id: str) -> Response:
    from app.exchange.exports import course_yaml

    return download(course_yaml(call.db, call.actor, course_id))


@area.page("GET /templates/<name>", STAFF)
def blank_sheet(call: Call, name: str) -> Response:
    from app.exchange.templates import template

    return download(template(name))
