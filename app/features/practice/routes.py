from app.base.identity.actor import STAFF, STUDENTS
from app.base.web.api import Api, Call
from app.core.paging import Page, PageQuery, page_of
from app.features.practice import schemas, service, teaching
from app.learners.schemas import SkillQuery

api = Api("practice")

STEP = "/practice/<session_id>/steps/<step_id>"


@api.operation(
    "POST /practice",
    STUDENTS,
    body=schemas.PracticeStartSchema,
    reply=schemas.PracticeSessionSchema,
    status=201,
    is_limited=False,
)
def start_practice(call: Call) -> service.SessionView:
    """Start a session of practice or a placement test, and get its first step.

    In a placement test, `skill_id` limits it to that skill and what it builds on. A start counts
    towards the limit on a student's writes only if the session before it was not used.
    """
    body = call.body
    return service.start(call.db, call.actor, body["course_id"], body["kind"], body["skill_id"])


@api.operation("GET /practice/<session_id>", STUDENTS, reply=schemas.PracticeSessionSchema)
def get_practice(call: Call, session_id: str) -> service.SessionView:
    """Read a session at its last step, to go on with it.

    `question` is null if it has been withdrawn: send `{}` to the step to go on.
    """
    return service.get_session(call.db, call.actor, session_id)


@api.operation(
    f"POST {STEP}",
    STUDENTS,
    body=schemas.PracticeAnswerSchema,
    reply=schemas.FinishedStepSchema,
    is_limited=False,
)
def finish_step(call: Call, session_id: str, step_id: str) -> service.Finished:
    """Answer a question or finish a lesson, and get the next step. A repeat gets the same reply.

    Send an answer's fields, as in a submission. `{}` finishes a lesson, and to a question it means
    "I do not know". An answer that cannot be read is 422 `unreadable_answer`, and the step stays
    open. The verdict is `withdrawn` if the question was edited, retired or taken by an exam
    meanwhile.
    """
    return service.finish_step(call.db, call.actor, session_id, step_id, call.body)


@api.operation(
    f"POST {STEP}/hints", STUDENTS, reply=schemas.PracticeSessionSchema, is_limited=False
)
def open_hint(call: Call, session_id: str, step_id: str) -> service.SessionView:
    """Open the question's next hint. Each one lowers the weight of a right answer."""
    return service.open_hint(call.db, call.actor, session_id, step_id)


@api.operation("GET /classes/<class_id>/topics", STAFF, reply=schemas.TopicsSchema)
def get_topics(call: Call, class_id: str) -> teaching.Topics:
    """The skills that a class is working on now."""
    return teaching.topics(call.db, call.actor, class_id)


@api.operation(
    "PUT /classes/<class_id>/topics", STAFF, body=schemas.TopicsSchema, reply=schemas.TopicsSchema
)
def set_topics(call: Call, class_id: str) -> teaching.Topics:
    """Set a class's topics. They come first in practice and recommendations, after homework."""
    return teaching.set_topics(call.db, call.actor, class_id, call.body["skill_ids"])


@api.operation(
    "GET /classes/<class_id>/needs-help",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.NeedsHelpSchema),
)
def list_needs_help(call: Call, class_id: str) -> Page[teaching.NeedsHelp]:
    """The students who were told to ask their teacher, with the skill and their wrong answers.

    A student leaves the list by mastering the skill, by practising again once it has the questions
    that it lacked, or when a teacher takes them off it.
    """
    return teaching.needs_help(call.db, call.actor, class_id, call.query)


@api.operation("DELETE /classes/<class_id>/needs-help/<student_id>/<skill_id>", STAFF)
def mark_helped(call: Call, class_id: str, student_id: str, skill_id: str) -> None:
    """Take a student off that list, until they are told to ask again."""
    teaching.mark_helped(call.db, call.actor, class_id, student_id, skill_id)


@api.operation(
    "GET /learners/<student_id>/practice",
    STAFF,
    query=SkillQuery,
    reply=page_of(schemas.PractisedAnswerSchema),
)
def list_practice(call: Call, student_id: str) -> Page[teaching.PractisedAnswer]:
    """A student's answers in practice and placement, newest first."""
    return teaching.practice_of(call.db, call.actor, student_id, call.query)
