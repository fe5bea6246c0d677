from io import BytesIO

from app.base.files.transfer import describe_upload, uploaded
from app.base.identity.actor import CLASSROOM, STAFF
from app.base.web.api import Api, Call, runtime
from app.base.workflows.schemas import StartedSchema
from app.core.fields import BaseSchema
from app.core.paging import Page, PageQuery, page_of
from app.learners import history, knowledge, past_responses, schemas, service, updates
from app.learners.models import Recommendation, ResponseImport
from engines.diagnosis import Gap

api = Api("learners")


@api.operation(
    "GET /learners/<student_id>/mastery",
    CLASSROOM,
    query=schemas.LearnerQuery,
    reply=page_of(schemas.SkillMasterySchema),
)
def get_mastery(call: Call, student_id: str) -> Page[service.SkillMastery]:
    """A learner's mastery of each skill that they have answered questions on."""
    return service.mastery(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/knowledge",
    CLASSROOM,
    query=schemas.LearnerQuery,
    reply=page_of(schemas.SkillChanceSchema),
)
def get_knowledge(call: Call, student_id: str) -> Page[knowledge.SkillChance]:
    """The chance that a learner knows each skill of the course, with or without answers on it."""
    return knowledge.knowledge(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/gaps",
    CLASSROOM,
    query=schemas.LearnerQuery,
    reply=page_of(schemas.GapSchema),
)
def get_gaps(call: Call, student_id: str) -> Page[Gap]:
    """A learner's gaps, roots first."""
    return service.gaps(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/recommendation",
    CLASSROOM,
    query=schemas.CourseQuery,
    reply=schemas.RecommendationSchema,
    may_be_null=True,
)
def get_recommendation(call: Call, student_id: str) -> Recommendation | None:
    """What a learner should do next. It is `null` if the course has nothing that they may open.

    Its `reason` is in the learner's language. It is renewed after a submission, a mark or a
    regrade, and when its reading or video is completed. It is also renewed by this request if a
    review has come due, or if activities, topics or open quizzes have changed. So this GET may
    write: a recommendation has an id, and is marked when the learner follows it.
    """
    return service.recommendation(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/recommendations",
    CLASSROOM,
    query=schemas.LearnerQuery,
    reply=page_of(schemas.RecommendationSchema),
)
def list_recommendations(call: Call, student_id: str) -> Page[Recommendation]:
    """All recommendations that a learner was given, newest first, and when they followed each.

    One is followed when the learner hands in its top match, completes it, or starts the practice
    that it names. One that an answer in practice made is listed only if it is current or was
    followed.
    """
    return service.recommendations(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/history",
    CLASSROOM,
    query=schemas.SkillQuery,
    reply=page_of(schemas.MomentSchema),
)
def get_history(call: Call, student_id: str) -> Page[history.HistoryEntry]:
    """What each submission did to a learner's mastery, oldest first."""
    return history.history(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/evidence",
    CLASSROOM,
    query=schemas.SkillQuery,
    reply=page_of(schemas.CountedAnswerSchema),
)
def get_evidence(call: Call, student_id: str) -> Page[history.CountedAnswer]:
    """The answers behind a learner's mastery. A student sees an outcome once its key is shown."""
    return history.answers_behind(call.db, call.actor, student_id, call.query)


@api.operation(
    "POST /learners/<student_id>/replay",
    STAFF,
    query=schemas.ReplayQuery,
    reply=page_of(schemas.SkillMasterySchema),
)
def replay_learner(call: Call, student_id: str) -> Page[service.SkillMastery]:
    """Compute a learner's mastery, gaps and recommendation again from their evidence."""
    return service.replay_learner(call.db, call.actor, student_id, call.query)


@api.operation("POST /courses/<course_id>/replay", STAFF, reply=StartedSchema, status=202)
def replay_course(call: Call, course_id: str) -> dict[str, str]:
    """Replay every learner of a course, under its current calibration and today's settings.

    It rewrites the mastery changes and gaps that are shown with past submissions, and never changes
    a score.
    """
    started = updates.update_course(call.db, call.actor, course_id, calibrate=False, replay=True)
    return {"workflow_id": started}


@api.operation("POST /courses/<course_id>/calibration", STAFF, reply=StartedSchema, status=202)
def calibrate_course(call: Call, course_id: str) -> dict[str, str]:
    """Calibrate a course now, without waiting for the schedule."""
    started = updates.update_course(call.db, call.actor, course_id, calibrate=True, replay=False)
    return {"workflow_id": started}


@api.operation("GET /courses/<course_id>/calibration", STAFF, reply=schemas.CalibrationSchema)
def get_calibration(call: Call, course_id: str) -> updates.CalibrationReport:
    """A course's current calibration: how hard each question has proved, hardest first."""
    return updates.current_calibration(call.db, call.actor, course_id)


@api.operation(
    "POST /courses/<course_id>/past-responses",
    STAFF,
    reply=schemas.ImportStartedSchema,
    status=202,
    doc=describe_upload(BaseSchema),
)
def import_past_responses(call: Call, course_id: str) -> past_responses.ImportStarted:
    """Calibrate a course on a CSV of student_id, item_id, skill_ids and correct.

    A row whose `item_id` is a question of the course counts for that question and its skill, so its
    `skill_ids` may be empty. Any other row counts for those of its skills that the course has, and
    is counted in `answers_to_unknown_questions`; with none, it is `skipped`.

    If a row is faulty, the whole log is refused and the error names its line. The same log sent
    twice counts once. It gives nobody mastery, and its student ids are not stored.
    """
    file = uploaded()
    with runtime().reading(call.actor.organization_id) as db:
        past = past_responses.read_log(db, call.actor, course_id, BytesIO(file.data), file.name)
    return past_responses.save_import(call.db, call.actor, past)


@api.operation(
    "GET /courses/<course_id>/past-responses",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.ResponseImportSchema),
)
def list_past_responses(call: Call, course_id: str) -> Page[ResponseImport]:
    """List the logs that a course is calibrated on."""
    return past_responses.list_imports(call.db, call.actor, course_id, call.query)


@api.operation(
    "DELETE /courses/<course_id>/past-responses/<import_id>", STAFF, reply=StartedSchema, status=202
)
def remove_past_responses(call: Call, course_id: str, import_id: str) -> dict[str, str]:
    """Remove a log, and calibrate the course without it."""
    return {"workflow_id": past_responses.remove_import(call.db, call.actor, course_id, import_id)}
