"""What a learner, or their teacher, may read about their progress in a course."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from operator import attrgetter
from typing import Any

from sqlalchemy import select

from app.attempts.models import IS_QUIZ_WORK, Submission
from app.base.identity.actor import Actor
from app.core.clock import now
from app.core.errors import Invalid, NotFound
from app.core.paging import Page, paginate, paginate_list
from app.core.runtime import Db
from app.courses.classes.access import (
    course_ids_of_student,
    enrolments_in,
    need_course,
    need_student,
)
from app.courses.syllabus import syllabus_of
from app.learners.following import current_or_renewed
from app.learners.mastery import replay
from app.learners.models import Recommendation
from app.learners.recommendations import current, may_open
from app.learners.store import Key, load_learner
from engines.diagnosis import Gap, diagnose
from engines.library import Activity
from engines.mastery import MasteryRules
from engines.messages import Message
from engines.review import due_dates

# It may hold `course_id`, which a learner with one course can do without, `limit` and `cursor`.
Query = Mapping[str, Any]


@dataclass(slots=True)
class SkillMastery:
    skill_id: str
    name: str
    mastery: float
    evidence_count: int
    status: str
    last_answered_at: datetime
    is_gap: bool
    review_due_at: datetime | None
    to_review: bool


def need_learner(db: Db, actor: Actor, student_id: str, query: Query) -> Key:
    course_id = query.get("course_id")
    need_student(db, actor, student_id, course_id)
    if course_id:
        return student_id, need_course(db, actor, course_id).id
    course_ids = course_ids_of_student(db, actor, student_id)
    if not course_ids:
        raise NotFound("course for the learner", student_id)
    if len(course_ids) > 1:
        problem = Message("say_which_course", "Say which course: {ids}.", ids=", ".join(course_ids))
        raise Invalid.field("course_id", problem)
    return student_id, course_ids[0]


def mastery(db: Db, actor: Actor, student_id: str, query: Query) -> Page[SkillMastery]:
    """The skills that have evidence, in course order."""
    _, course_id = key = need_learner(db, actor, student_id, query)
    syllabus = syllabus_of(db, course_id)
    rules = db.settings.of(MasteryRules)
    state = load_learner(db, key).with_carried(syllabus.graph, rules)
    gap_ids = {gap.skill_id for gap in diagnose(state, syllabus.graph, rules)}
    due = due_dates(state.skills, syllabus.graph, rules)
    at = now().timestamp()
    items = [
        SkillMastery(
            skill_id=skill_id,
            name=name,
            mastery=skill.mastery,
            evidence_count=skill.evidence_count,
            status=skill.status(rules),
            last_answered_at=datetime.fromtimestamp(skill.last_quiz_at, UTC),
            is_gap=skill_id in gap_ids,
            review_due_at=datetime.fromtimestamp(due[skill_id], UTC) if skill_id in due else None,
            to_review=skill_id in due and due[skill_id] <= at,
        )
        for skill_id, name in syllabus.skill_names.items()
        if (skill := state.skills.get(skill_id))
    ]
    return paginate_list(items, attrgetter("skill_id"), query)


def gaps(db: Db, actor: Actor, student_id: str, query: Query) -> Page[Gap]:
    """The learner's gaps as they are now, roots first."""
    _, course_id = key = need_learner(db, actor, student_id, query)
    graph, rules = syllabus_of(db, course_id).graph, db.settings.of(MasteryRules)
    found = diagnose(load_learner(db, key).with_carried(graph, rules), graph, rules)
    return paginate_list(found, attrgetter("skill_id"), query)


def recommendation(db: Db, actor: Actor, student_id: str, query: Query) -> Recommendation | None:
    """The current recommendation, or None if the course has nothing that the learner may open."""
    key = need_learner(db, actor, student_id, query)
    given = current_or_renewed(db, key, may_store=not actor.read_only)
    return given if given.kind else None


def recommendations(db: Db, actor: Actor, student_id: str, query: Query) -> Page[Recommendation]:
    """The recommendations that the learner has been given, newest first.

    Each answer in practice makes one, which the learner does not see while they practise.
    So those are listed only if they are current or were followed.
    """
    _, course_id = key = need_learner(db, actor, student_id, query)
    in_practice = select(Submission.id).filter_by(id=Recommendation.submission_id)
    own = select(Recommendation).filter_by(student_id=student_id, course_id=course_id)
    given = own.where(
        Recommendation.kind.is_not(None),
        ~in_practice.where(~IS_QUIZ_WORK).exists()
        | Recommendation.followed_at.is_not(None)
        | Recommendation.id.in_([one.id for one in current(db, [key]).values()]),
    )
    return paginate(db, given, Recommendation.id, query, newest_first=True)


def open_activities(db: Db, student: Actor, course_id: str, skill_id: str) -> list[Activity]:
    """The skill's lessons, and those of its quizzes that this student can take now."""
    can_take = _can_take(db, student, course_id)
    activities = syllabus_of(db, course_id).library_for(student.id).by_skill.get(skill_id, ())
    return [one for one in activities if one.quiz_id is None or can_take(one.quiz_id)]


def is_still_open(db: Db, student: Actor, given: Recommendation) -> bool:
    """Whether the student can still open every activity of an earlier recommendation."""
    [classes] = enrolments_in(db, [(student.id, given.course_id)]).values()
    if not classes:
        return False
    if given.kind == "homework" and given.quiz_id:
        return _can_take(db, student, given.course_id)(given.quiz_id)
    if given.type == "practice":
        return given.skill_id in syllabus_of(db, given.course_id).skill_names
    offered = open_activities(db, student, given.course_id, given.skill_id or "")
    named = {(one.activity_id, one.quiz_id) for one in given.alternatives}
    named.add((given.activity_id, given.quiz_id))
    return named <= {(activity.id, activity.quiz_id) for activity in offered}


def replay_learner(db: Db, actor: Actor, student_id: str, query: Query) -> Page[SkillMastery]:
    """Work their mastery out again from the evidence, under today's calibration and settings."""
    replay(db, {need_learner(db, actor, student_id, query): ""})
    return mastery(db, actor, student_id, query)


def _can_take(db: Db, student: Actor, course_id: str) -> Callable[[str], bool]:
    key = need_learner(db, student, student.id, {"course_id": course_id})
    classes = enrolments_in(db, [key])[key]
    return partial(may_open, syllabus_of(db, course_id), load_learner(db, key), classes, now())
