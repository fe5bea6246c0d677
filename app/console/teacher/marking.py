"""The marking queue, and one submission as its teacher sees it."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.attempts.access import class_for
from app.base.identity.actor import STAFF
from app.base.identity.models import User
from app.base.web.api import Call
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.core.fields import load
from app.courses.classes.register import student_labels
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import syllabus_of
from app.features.enrolment.service import list_classes
from app.features.marking import service
from app.features.marking.schemas import MarkSchema, QueueQuery
from app.pipeline.results import results

area = Area("marking")


@area.page("GET /marking", STAFF)
def index(call: Call) -> str:
    query = asked_for(QueueQuery, limit=20, exact_total=True)
    page = service.marking_queue(call.db, call.actor, query)
    course_ids = {answer.course_id for answer in page.items}
    return render_template(
        "console/teacher/marking.html",
        page=page,
        names=student_labels(call.db, *{answer.class_id for answer in page.items}),
        classes=list_classes(call.db, call.actor, {"limit": 1000}).items,
        syllabuses={id: syllabus_of(call.db, id) for id in course_ids},
    )


@area.page("GET /submissions/<submission_id>", STAFF)
def submission(call: Call, submission_id: str) -> str:
    found = results(call.db, call.actor, submission_id)
    work = found.submission
    marks = service.list_marks(call.db, call.actor, submission_id, {"limit": 1000}).items
    return render_template(
        "console/teacher/submission.html",
        work=work,
        results=found,
        room=class_for(call.db, call.actor, work),
        names=student_labels(call.db, work.class_id),
        student=call.db.need(User, work.student_id, "learner"),
        quiz=syllabus_of(call.db, work.course_id).quizzes[work.quiz_id],
        questions=load_paper(call.db, work.paper_id).for_seed(work.seed).questions,
        marks={mark.question_id: mark for mark in marks},
    )


@area.page("POST /submissions/<submission_id>", STAFF, form=submission)
def mark(call: Call, submission_id: str) -> Response:
    """The queue's forms post here too, since only this page can show a colleague's mark."""
    if "withdraw" in request.form:
        service.mark(call.db, call.actor, submission_id, request.form["question_id"], None)
    else:
        _mark(call, submission_id)
    if "from_queue" in request.args:
        return go(url_for(".index", class_id=request.args.get("class_id")), gettext("Marked."))
    return go(url_for(".submission", submission_id=submission_id), gettext("Saved."))


@area.page("POST /submissions/<submission_id>/late", STAFF)
def accept_late(call: Call, submission_id: str) -> Response:
    accepted = request.form.get("accepted") == "yes"
    work = service.accept_late(call.db, call.actor, submission_id, accepted=accepted)
    class_id = class_for(call.db, call.actor, work).id
    said = gettext("The late work counts now.") if accepted else gettext("It no longer counts.")
    return go(url_for("console.classes_gradebook.late", class_id=class_id), said)


def _mark(call: Call, submission_id: str) -> None:
    """A page has many of these forms, so each names its fields after its answer."""
    question_id = request.form["question_id"]
    fields = typed(*(f"{name}/{submission_id}/{question_id}" for name in ("score", "feedback")))
    given = load(MarkSchema(), {name.partition("/")[0]: text for name, text in fields.items()})
    service.mark(call.db, call.actor, submission_id, question_id, **given)
