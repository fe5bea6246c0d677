"""Makes recommendations with the engine, stores them, and keeps them valid."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import aliased

from app.attempts.models import Submission
from app.core.catalogue import translate
from app.core.clock import new_id, now
from app.core.prepared import Prepared, columns_of
from app.core.runtime import Db
from app.core.sql import in_list, listed
from app.courses.classes.access import Enrolment, enrolments_in
from app.courses.syllabus import Syllabus
from app.learners.courses import CourseModel, course_models
from app.learners.models import Diagnosis, Recommendation
from app.learners.past_states import learners_after
from app.learners.steering import steering
from app.learners.store import SUBMISSION_REFS, Key, Learner, SubmissionRef, batch_of
from engines.diagnosis import Findings, examine
from engines.library import LibraryView
from engines.mastery import MasteryRules
from engines.reasons import Explanation
from engines.recommendation import NextStep, RecommendationRules, Suggestion, recommend

Name = TypeVar("Name")
TICK = timedelta(microseconds=1)


def _is_current() -> Any:
    student, course = listed("learners", 2)
    one = aliased(Recommendation)
    own = select(one.id).where(one.student_id == student, one.course_id == course)
    latest = own.order_by(one.as_of.desc()).limit(1).scalar_subquery()
    ids = select(latest).where(student.is_not(None))
    return in_list(Recommendation.id, ids)


def _followed() -> Any:
    """Select the recommendations that were current at these submissions and named their quiz."""
    one = aliased(Recommendation)
    latest = (
        select(one.id)
        .where(one.student_id == Submission.student_id, one.course_id == Submission.course_id)
        .where(one.as_of < Submission.submitted_at)
        .order_by(one.as_of.desc())
        .limit(1)
        .correlate(Submission)
    )
    return (
        select(Recommendation.id, Submission.submitted_at)
        .join_from(Submission, Recommendation, Recommendation.id == latest.scalar_subquery())
        .where(in_list(Submission.id, "ids"), Recommendation.quiz_id == Submission.quiz_id)
        .where(Recommendation.followed_at.is_(None))
    )


CURRENT = select(Recommendation).where(_is_current())
CURRENT_COLUMNS = Prepared(select(*columns_of(Recommendation)).where(_is_current()))
DIAGNOSED = Prepared(
    SUBMISSION_REFS.add_columns(Diagnosis.findings)
    .outerjoin_from(Submission, Diagnosis)
    .where(in_list(Submission.id, "ids"))
)
FOLLOWED = Prepared(_followed())
OF_SUBMISSIONS = Prepared(
    select(*columns_of(Recommendation)).where(in_list(Recommendation.submission_id, "ids"))
)


def current(db: Db, keys: Iterable[Key]) -> dict[Key, Recommendation]:
    rows = db.scalars(CURRENT, {"learners": list(keys)})
    return {(row.student_id, row.course_id): row for row in rows}


def choose_now(
    db: Db, learners: Collection[Learner], diagnosed: Mapping[Key, Findings] | None = None
) -> dict[Key, dict[str, Any]]:
    """Choose what each learner should do now, as the columns of a `Recommendation`."""
    courses = course_models(db, (learner.course_id for learner in learners))
    return _choose(db, {one.key: one for one in learners}, courses, diagnosed)


def generate(db: Db, submission_ids: Sequence[str]) -> dict[str, str]:
    """Choose and store what each learner should do after their submission. Returns the new ids.

    If the submission is of the quiz that was last recommended, that is marked as followed.
    """
    diagnosed = db.run(DIAGNOSED, ids=list(submission_ids))
    refs = [SubmissionRef(*row[:-1]) for row in diagnosed]
    submissions, learners, courses = batch = batch_of(db, refs, dated=True)
    found = {row.id: row.findings.unpacked() for row in diagnosed if row.findings}
    chosen = _choose(db, learners_after(db, batch), courses, found)
    offered = [s.id for s in submissions if s.quiz_id in courses[s.course_id].syllabus.offered_ids]
    if offered:
        taken = db.run(FOLLOWED, ids=offered)
        db.update_many(Recommendation, [{"id": id, "followed_at": when} for id, when in taken])
    rows, at = [], now()
    for one in submissions:
        learner, as_of = learners[one.learner], one.submitted_at
        if one.id >= learner.last_submission_id:
            last_submitted = datetime.fromtimestamp(learner.state.last_quiz_at, UTC)
            as_of = learner.recommended_at = _later_than(at, learner.recommended_at, last_submitted)
        rows.append(_row(one.learner, as_of, chosen[one.id]) | {"submission_id": one.id})
    db.insert_many(Recommendation, rows)
    return {row["submission_id"]: row["id"] for row in rows}


def renew(db: Db, learners: Collection[Learner], latest: Mapping[Key, Recommendation]) -> None:
    """Store a new recommendation for each locked learner whose `latest` one is no longer valid."""
    rows, at = [], now()
    for key, fresh in choose_now(db, learners).items():
        if not is_valid(stored := latest.get(key), fresh):
            rows.append(_row(key, _later_than(at, stored.as_of if stored else None), fresh))
    db.insert_many(Recommendation, rows)


def unsaved(learner: Key, columns: Mapping[str, Any]) -> Recommendation:
    """What `renew` would store now."""
    return Recommendation(**_row(learner, now(), columns))


def is_valid(stored: Recommendation | None, fresh: Mapping[str, Any]) -> bool:
    """Whether a recommendation has not been followed yet, and would be the same if made now.

    A new calibration may swap the top match with an alternative, which is no reason to renew it.
    """
    if stored is None or stored.followed_at:
        return False

    def content(column: Callable[[str], Any]) -> tuple[Any, ...]:
        top = Suggestion(*map(column, ("activity_id", "quiz_id", "type", "title")))
        choices = set(map(astuple, (top, *column("alternatives"))))
        return column("skill_id"), column("reason"), column("explanation"), top.type, choices

    return content(partial(getattr, stored)) == content(fresh.__getitem__)


def fix_current(
    db: Db, learners: Collection[Learner], diagnosed: Mapping[Key, Findings] | None = None
) -> None:
    """Rewrite the current recommendations of locked learners whose states have changed."""
    chosen, rows = choose_now(db, learners, diagnosed), []
    for stored in db.run(CURRENT_COLUMNS, learners=list(chosen)):
        fresh = chosen[stored.student_id, stored.course_id]
        if attrgetter(*fresh)(stored) != tuple(fresh.values()):
            rows.append({"id": stored.id, **fresh})
    db.update_many(Recommendation, rows)


def fix_past(db: Db, learners: Mapping[str, Learner], courses: Mapping[str, CourseModel]) -> None:
    """Rewrite the recommendations of some submissions. `learners` is from `learners_after`."""
    chosen = _choose(db, learners, courses)
    rows = []
    for stored in db.run(OF_SUBMISSIONS, ids=list(chosen)):
        fresh = chosen[stored.submission_id]
        same = (stored.activity_id, stored.quiz_id) == (fresh["activity_id"], fresh["quiz_id"])
        rows.append({"id": stored.id, "followed_at": stored.followed_at if same else None, **fresh})
    db.update_many(Recommendation, rows)


def may_open(
    syllabus: Syllabus, learner: Learner, classes: Sequence[Enrolment], at: datetime, quiz_id: str
) -> bool:
    """Whether the learner can take the quiz now, in one of their classes of this course."""
    policy, taken = syllabus.quizzes[quiz_id], learner.state.quizzes.get(quiz_id)
    # The state counts the attempts applied so far. Counting submissions would cost a statement.
    used = taken.attempts if taken else 0
    is_open = any(policy.is_open(each.class_id, learner.student_id, used, at) for each in classes)
    return is_open and not syllabus.sharing.held_from(policy, at)


def _choose(
    db: Db,
    learners: Mapping[Name, Learner],
    courses: Mapping[str, CourseModel],
    diagnosed: Mapping[Name, Findings] | None = None,
) -> dict[Name, dict[str, Any]]:
    """A learner who is not in `diagnosed` is diagnosed here."""
    classes = enrolments_in(db, {learner.key for learner in learners.values()})
    at = now()
    rules, preferences = db.settings.of(MasteryRules), db.settings.of(RecommendationRules)
    columns = {}
    for name, learner in learners.items():
        course = courses[learner.course_id]
        own = classes[learner.key]
        syllabus = course.syllabus
        state = learner.with_carried(syllabus.graph, rules)
        found = (diagnosed or {}).get(name) or examine(state, syllabus.graph, rules)
        view = LibraryView(
            syllabus.library_for(learner.student_id),
            state,
            found.roots(),
            learner.lessons,
            course.calibration,
            may_open=partial(may_open, syllabus, learner, own, at),
            for_practice=syllabus.sharing.for_practice(at),
        )
        wanted = steering(syllabus, learner.student_id, own, at, preferences)
        step = recommend(view, wanted, at.timestamp(), rules, preferences)
        columns[name] = _columns(step, own[0].locale if own else course.locale)
    return columns


def _later_than(at: datetime, *earlier: datetime | None) -> datetime:
    """`at`, unless the clock has stepped back to before one of the earlier times."""
    return max([at, *(time + TICK for time in earlier if time)])


def _row(learner: Key, as_of: datetime, columns: Mapping[str, Any]) -> dict[str, Any]:
    student_id, course_id = learner
    whose = {"student_id": student_id, "course_id": course_id}
    return {"id": new_id("rec", as_of), "as_of": as_of, **whose, **columns}


@lru_cache(maxsize=4096)
def _in_words(reason: Explanation, locale: str) -> str:
    """Cached, because a whole class is given the same few reasons."""
    return translate(reason.message, locale)


def _columns(step: NextStep | None, locale: str) -> dict[str, Any]:
    return {
        "kind": step and step.kind,
        "skill_id": step and step.skill_id,
        "reason": step and _in_words(step.reason, locale),
        "explanation": step and step.reason,
        "activity_id": step and step.top.activity_id,
        "quiz_id": step and step.top.quiz_id,
        "type": step and step.top.type,
        "title": step and step.top.title,
        "alternatives": step.alternatives if step else [],
    }
