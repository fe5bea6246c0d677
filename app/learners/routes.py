from flask import Response

from app.core.paging import Page, page_of
from app.identity.actor import CLASSROOM, STAFF
from app.learners import history, schemas, service
from app.learners.models import Recommendation
from app.web.api import Api, Call, json_response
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
)
def get_recommendation(call: Call, student_id: str) -> Recommendation | Response:
    """What a learner should do next. It is `null` if the course has nothing that they may open."""
    advice = service.recommendation(call.db, call.actor, student_id, call.query)
    return advice or json_response(None, 200)


@api.operation(
    "GET /learners/<student_id>/recommendations",
    CLASSROOM,
    query=schemas.LearnerQuery,
    reply=page_of(schemas.RecommendationSchema),
)
def list_recommendations(call: Call, student_id: str) -> Page[Recommendation]:
    """All that a learner has been advised, newest first, and when they followed it."""
    return service.recommendations(call.db, call.actor, student_id, call.query)


@api.operation(
    "GET /learners/<student_id>/history",
    CLASSROOM,
    query=schemas.SkillQuery,
    reply=page_of(schemas.MomentSchema),
)
def get_history(call: Call, student_id: str) -> Page[history.Moment]:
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
    query=schemas.CourseQuery,
    reply=page_of(schemas.SkillMasterySchema),
)
def replay_learner(call: Call, student_id: str) -> Page[service.SkillMastery]:
    """Work a learner's mastery, gaps and advice out again from their evidence."""
    return service.replay_learner(call.db, call.actor, student_id, call.query)
