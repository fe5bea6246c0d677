"""Asks the recommendation engine, and keeps what it says."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import aliased

from app.attempts.models import Submission
from app.core.catalogue import translate
from app.core.clock import new_id, now
from app.core.prepared import Prepared, columns_of
from app.core.runtime import Db
from app.core.sql import in_list, listed
from app.courses.classes.access import Enrolment, enrolments
from app.courses.syllabus import Syllabus
from app.learners.courses import CourseModel, course_models
from app.learners.models import Recommendation
from app.learners.past_states import learners_after
from app.learners.store import Key, Learner, load_learners, submission_refs
from engines.mastery import MasteryRules
from engines.reasons import Explanation
from engines.recommendation import Advice, Choice, RecommendationRules, recommend

Name = TypeVar("Name")
TICK = timedelta(microseconds=1)


def _current() -> Any:
    student, course = listed("learners", 2)
    one = aliased(Recommendation)
    own = select(one.id).where(one.student_id == student, one.course_id == course)
    latest = own.order_by(one.as_of.desc()).limit(1).scalar_subquery()
    ids = select(latest).where(student.is_not(None))
    return select(Recommendation).where(in_list(Recommendation.id, ids))


def _taken_on_advice() -> Any:
    """Recommendations that stood when these submissions came in, and named their quiz."""
    one = aliased(Recommendation)
    stood = (
        select(one.id)
        .where(one.student_id == Submission.student_id, one.course_id == Submission.course_id)
        .where(one.as_of < Submission.submitted_at)
        .order_by(one.as_of.desc())
        .limit(1)
        .correlate(Submission)
    )
    return (
        select(Recommendation.id, Submission.submitted_at)
        .join_from(Submission, Recommendation, Recommendation.id == stood.scalar_subquery())
        .where(in_list(Submission.id, "ids"), Recommendation.quiz_id == Submission.quiz_id)
        .where(Recommendation.followed_at.is_(None))
    )


CURRENT = _current()
TAKEN_ON_ADVICE = Prepared(_taken_on_advice())
OF_SUBMISSIONS = Prepared(
    select(*columns_of(Recommendation)).where(in_list(Recommendation.submission_id, "ids"))
)


def current(db: Db, keys: Iterable[Key]) -> dict[Key, Recommendation]:
    rows = db.scalars(CURRENT, {"learners": list(keys)})
    return {(row.student_id, row.course_id): row for row in rows}


def advise(db: Db, learners: Collection[Learner]) -> dict[Key, dict[str, Any]]:
    """What each learner should do now, as the columns of a recommendation."""
    courses = course_models(db, (learner.course_id for learner in learners))
    return _advise_each(db, {(one.student_id, one.course_id): one for one in learners}, courses)


def advise_after(db: Db, submission_ids: Sequence[str]) -> dict[str, str]:
    """Exactly one recommendation for each submission. Returns their ids."""
    submissions = submission_refs(db, submission_ids)
    learners = load_learners(db, {submission.learner for submission in submissions}, lock=True)
    courses = course_models(db, (submission.course_id for submission in submissions))
    advice = _advise_each(db, learners_after(db, submissions, learners, courses), courses)
    offered = [
        s.id for s in submissions if s.quiz_id in courses[s.course_id].syllabus.library.quiz_ids
    ]
    if offered:
        taken = db.run(TAKEN_ON_ADVICE, ids=offered)
        db.update_many(Recommendation, [{"id": id, "followed_at": when} for id, when in taken])
    rows, at = [], now()
    for one in submissions:
        learner, as_of = learners[one.learner], one.submitted_at
        if one.id >= learner.folded_through:
            last_handed_in = datetime.fromtimestamp(learner.state.last_quiz_at, UTC)
            as_of = learner.advised_at = _later_than(at, learner.advised_at, last_handed_in)
        rows.append(_row(one.learner, as_of, advice[one.id]) | {"submission_id": one.id})
    db.insert_many(Recommendation, rows)
    return {row["submission_id"]: row["id"] for row in rows}


def renew(db: Db, learners: Collection[Learner], standing: Mapping[Key, Recommendation]) -> None:
    """Give new advice to each of these locked learners whose `standing` advice no longer holds."""
    rows, at = [], now()
    for key, fresh in advise(db, learners).items():
        if not still_stands(stored := standing.get(key), fresh):
            rows.append(_row(key, _later_than(at, stored.as_of if stored else None), fresh))
    db.insert_many(Recommendation, rows)


def still_stands(stored: Recommendation | None, fresh: Mapping[str, Any]) -> bool:
    """Advice that has been followed never stands, and nor does any that would now be different.

    A new calibration may swap the top match with an alternative, which is no reason to renew it.
    """
    if stored is None or stored.followed_at:
        return False

    def gist(column: Callable[[str], Any]) -> tuple[Any, ...]:
        top = Choice(*map(column, ("activity_id", "quiz_id", "type", "title")))
        choices = set(map(astuple, (top, *column("alternatives"))))
        return column("skill_id"), column("reason"), column("explanation"), top.type, choices

    return gist(partial(getattr, stored)) == gist(fresh.__getitem__)


def mend_current(db: Db, learners: Collection[Learner]) -> None:
    """After a replay of locked learners: the current advice rested on a state that is gone."""
    advice = advise(db, learners)
    rows = [{"id": row.id, **advice[key]} for key, row in current(db, advice).items()]
    db.update_many(Recommendation, rows)


def mend_after(db: Db, learners: Mapping[str, Learner], courses: Mapping[str, CourseModel]) -> None:
    """Rewrite the advice that came with some submissions. `learners` is from `learners_after`."""
    advice = _advise_each(db, learners, courses)
    rows = []
    for stored in db.run(OF_SUBMISSIONS, ids=list(advice)):
        fresh = advice[stored.submission_id]
        same = (stored.activity_id, stored.quiz_id) == (fresh["activity_id"], fresh["quiz_id"])
        rows.append({"id": stored.id, "followed_at": stored.followed_at if same else None, **fresh})
    db.update_many(Recommendation, rows)


def may_open(
    syllabus: Syllabus, learner: Learner, classes: Sequence[Enrolment], at: datetime, quiz_id: str
) -> bool:
    """Whether the learner can take the quiz now, in one of their classes of this course."""
    terms, taken = syllabus.quizzes[quiz_id], learner.state.quizzes.get(quiz_id)
    used = taken.attempts if taken else 0
    return any(terms.is_open(each.class_id, learner.student_id, used, at) for each in classes)


def _advise_each(
    db: Db, learners: Mapping[Name, Learner], courses: Mapping[str, CourseModel]
) -> dict[Name, dict[str, Any]]:
    classes, at = enrolments(db, (learner.student_id for learner in learners.values())), now()
    rules, policy = db.settings.of(MasteryRules), db.settings.of(RecommendationRules)
    columns = {}
    for name, learner in learners.items():
        course = courses[learner.course_id]
        own = [each for each in classes[learner.student_id] if each.course_id == learner.course_id]
        advice = recommend(
            learner.state,
            learner.finished,
            course.syllabus.library,
            course.calibration,
            may_open=partial(may_open, course.syllabus, learner, own, at),
            rules=rules,
            policy=policy,
        )
        columns[name] = _columns(advice, own[0].locale if own else course.locale)
    return columns


def _later_than(at: datetime, *earlier: datetime | None) -> datetime:
    """`at`, unless the clock has stepped back to before one of the earlier times."""
    return max([at, *(time + TICK for time in earlier if time)])


def _row(learner: Key, as_of: datetime, advice: Mapping[str, Any]) -> dict[str, Any]:
    student_id, course_id = learner
    whose = {"student_id": student_id, "course_id": course_id}
    return {"id": new_id("rec", as_of), "as_of": as_of, **whose, **advice}


@lru_cache(maxsize=4096)
def _in_words(reason: Explanation, locale: str) -> str:
    """Cached, because a whole class is given the same few reasons."""
    return translate(reason.message, locale)


def _columns(advice: Advice | None, locale: str) -> dict[str, Any]:
    top = advice.top if advice else None
    return {
        "kind": advice.kind if advice and top else None,
        "skill_id": advice and advice.skill_id,
        "reason": advice and _in_words(advice.reason, locale),
        "explanation": advice and advice.reason,
        "activity_id": top and top.activity_id,
        "quiz_id": top and top.quiz_id,
        "type": top and top.type,
        "title": top and top.title,
        "alternatives": advice.alternatives if advice else [],
    }
