"""Keeps recommendations current between submissions."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from datetime import datetime, timedelta

from app.core.clock import now
from app.core.runtime import Db
from app.learners import recommendations
from app.learners.models import LearnerModel, Recommendation
from app.learners.store import Key, create_learners, load_learner, load_learners

# An activity still counts as following its recommendation if the device's clock is this far behind.
CLOCK_ALLOWANCE = timedelta(minutes=10)


def finish_activities(db: Db, finished: Sequence[tuple[str, str, str, datetime]]) -> None:
    """Record each (student id, course id, activity id, time), and renew the recommendations.

    Only a lesson's recommendation is marked as followed here. A quiz's is marked by a submission.
    """
    keys = {(student_id, course_id) for student_id, course_id, _, _ in finished}
    if not keys:
        return
    create_learners(db, keys)
    learners, current = load_learners(db, keys, lock=True), recommendations.current(db, keys)
    latest = now()
    for student_id, course_id, activity_id, at in finished:
        at, given = min(at, latest), current.get((student_id, course_id))
        if given and _follows(given, activity_id, at):
            at = given.followed_at = max(at, given.as_of)
        learners[student_id, course_id].lessons.finish(activity_id, at.timestamp())
    rows = [
        {"student_id": one.student_id, "course_id": one.course_id, **asdict(one.lessons)}
        for one in learners.values()
    ]
    db.update_many(LearnerModel, rows)
    recommendations.renew(db, learners.values(), current)


def start_practice(db: Db, key: Key, skill_id: str) -> None:
    """Mark the current recommendation as followed, if it says to practise this skill."""
    given = recommendations.current(db, [key]).get(key)
    if given and (given.type, given.skill_id) == ("practice", skill_id) and not given.followed_at:
        given.followed_at = max(now(), given.as_of)


def current_or_renewed(db: Db, key: Key, *, may_store: bool) -> Recommendation:
    """Return the current recommendation, first renewing it if it is missing or no longer valid.

    A renewal writes, even during a GET, in a transaction of its own. What a learner was shown, and
    when, must be stored: it is listed in their history, and is later marked as followed.
    Without `may_store`, as for a read-only token, the new one is only returned.
    """
    stored = recommendations.current(db, [key]).get(key)
    fresh = recommendations.choose_now(db, [load_learner(db, key)])[key]
    if stored and recommendations.is_valid(stored, fresh):
        return stored
    if not may_store:
        return recommendations.unsaved(key, fresh)
    writable = db.bind is db.runtime.database.writer
    with nullcontext(db) if writable else db.runtime.writing(db.organization_id) as writer:
        create_learners(writer, [key])
        learners = load_learners(writer, [key], lock=True)
        recommendations.renew(writer, learners.values(), recommendations.current(writer, [key]))
        return recommendations.current(writer, [key])[key]


def _follows(given: Recommendation, activity_id: str, at: datetime) -> bool:
    open_lesson = given.quiz_id is None and given.followed_at is None
    return open_lesson and given.activity_id == activity_id and at > given.as_of - CLOCK_ALLOWANCE
