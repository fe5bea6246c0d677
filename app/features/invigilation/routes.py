from operator import attrgetter

from app.attempts.store import load_attempts
from app.attempts.views import AttemptView, without_questions
from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.core.paging import Page, PageQuery, page_of, paginate_list
from app.features.invigilation import overview, reopening, schemas, service
from app.pipeline.schemas import SavedAttemptSchema

api = Api("invigilation")

QUIZ = "/classes/<class_id>/quizzes/<quiz_id>"
ATTEMPT = "/attempts/<attempt_id>"


@api.operation(
    f"GET {QUIZ}/progress", STAFF, query=PageQuery, reply=page_of(schemas.StudentProgressSchema)
)
def list_class_progress(call: Call, class_id: str, quiz_id: str) -> Page[overview.StudentProgress]:
    """Who has started a quiz, how much they have answered, and their time left."""
    students = overview.class_progress(call.db, call.actor, class_id, quiz_id)
    return paginate_list(students, attrgetter("student_id"), call.query)


@api.operation(
    f"POST {QUIZ}/add-time", STAFF, body=schemas.MinutesSchema, reply=schemas.TimeAddedSchema
)
def add_time_for_class(call: Call, class_id: str, quiz_id: str) -> dict[str, int]:
    """Add minutes to each of a class's open attempts that has a deadline."""
    added = service.add_minutes_for_class(call.db, call.actor, class_id, quiz_id, **call.body)
    return {"attempts": added}


@api.operation(
    f"POST {ATTEMPT}/add-time", STAFF, body=schemas.MinutesSchema, reply=SavedAttemptSchema
)
def add_time(call: Call, attempt_id: str) -> AttemptView:
    """Add minutes to one open attempt."""
    service.add_minutes(call.db, call.actor, attempt_id, **call.body)
    return _state(call, attempt_id)


@api.operation(f"POST {ATTEMPT}/hand-in", STAFF, reply=SavedAttemptSchema)
def hand_in_for_student(call: Call, attempt_id: str) -> AttemptView:
    """Hand in for a student, with the answers that they have saved."""
    service.hand_in(call.db, call.actor, attempt_id)
    return _state(call, attempt_id)


@api.operation(f"POST {ATTEMPT}/reopen", STAFF, body=schemas.ReopenSchema, reply=SavedAttemptSchema)
def reopen_attempt(call: Call, attempt_id: str) -> AttemptView:
    """Give a student their latest attempt back, with more minutes. Its submission is deleted.

    It keeps its answers and any time that was left, and uses no attempt. If the keys have been
    shown, the new work counts only when it is accepted.
    """
    reopening.reopen(call.db, call.actor, attempt_id, **call.body)
    return _state(call, attempt_id)


def _state(call: Call, attempt_id: str) -> AttemptView:
    return without_questions(load_attempts(call.db, [attempt_id])[attempt_id])
