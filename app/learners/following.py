"""Keeps advice current between submissions."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime, timedelta

from app.core.clock import now
from app.core.runtime import Db
from app.learners import recommendations
from app.learners.models import LearnerModel, Recommendation
from app.learners.store import Key, enlist, load_learners

# A device whose clock is this far behind ours still finishes what it was just advised to do.
CLOCK_ALLOWANCE = timedelta(minutes=10)


def finish_activities(db: Db, finished: Sequence[tuple[str, str, str, datetime]]) -> None:
    """Takes (student id, course id, activity id, when). Marks advice followed, and moves it on.

    Finishing a quiz's activity changes nothing: it is the submission that follows such advice.
    """
    keys = {(student_id, course_id) for student_id, course_id, _, _ in finished}
    if not keys:
        return
    enlist(db, keys)
    learners, standing = load_learners(db, keys, lock=True), recommendations.current(db, keys)
    latest = now()
    for student_id, course_id, activity_id, at in finished:
        at, advised = min(at, latest), standing.get((student_id, course_id))
        if advised and _follows(advised, activity_id, at):
            at = advised.followed_at = max(at, advised.as_of)
        times = learners[student_id, course_id].finished
        times[activity_id] = max(at.timestamp(), times.get(activity_id, 0))
    rows = [
        {"student_id": one.student_id, "course_id": one.course_id, "finished": one.finished}
        for one in learners.values()
    ]
    db.update_many(LearnerModel, rows)
    recommendations.renew(db, learners.values(), standing)


def up_to_date(db: Db, key: Key) -> Recommendation:
    """The current advice, renewed first if there is none yet or the course has moved under it.

    Only a renewal writes. With a read-only `db`, it does so in a transaction of its own.
    """
    stored = recommendations.current(db, [key]).get(key)
    if stored and recommendations.still_stands(
        stored, recommendations.advise(db, load_learners(db, [key]).values())[key]
    ):
        return stored
    writable = db.bind is db.runtime.database.writer
    with nullcontext(db) if writable else db.runtime.writing(db.organization_id) as writer:
        enlist(writer, [key])
        learners = load_learners(writer, [key], lock=True)
        recommendations.renew(writer, learners.values(), recommendations.current(writer, [key]))
        return recommendations.current(writer, [key])[key]


def _follows(advised: Recommendation, activity_id: str, at: datetime) -> bool:
    open_lesson = advised.quiz_id is None and advised.followed_at is None
    return (
        open_lesson and advised.activity_id == activity_id and at > advised.as_of - CLOCK_ALLOWANCE
    )
