"""Announces changes to the score that counts: by the webhook `grade.changed`, and to listeners.

Code that may change a score calls `watch` first. Just before its transaction commits, the scores
are read again. So nobody else has to decide whether a score has changed, and a transaction makes
at most one event for a student and a quiz. If nobody listens, nothing is read or stored.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, or_, select

from app.attempts.models import IS_QUIZ_WORK, Submission
from app.attempts.scores.models import AnnouncedScore, Score
from app.attempts.scores.reading import Key, Readings, read_scores
from app.base.webhooks.outbox import emit, has_subscriber
from app.core.clock import now
from app.core.features import feature_modules
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.policy import QuizPolicy

EVENT = "grade.changed"


class Listener(NamedTuple):
    """A feature declares one as `LISTENER`, in its `score_listener.py`."""

    # Whether the organisation uses the feature.
    is_listening: ColumnElement[bool]
    # Gets every watched score, changed or not. No other transaction announces these meanwhile.
    tell: Callable[[Db, Mapping[Key, Readings]], None]


@cache
def is_anyone_listening() -> ColumnElement[bool]:
    """A condition, so that the hot path can add it to a statement that it runs in any case."""
    return or_(has_subscriber(EVENT), *(one.is_listening for one in _listeners()))


def watch_submission(db: Db, submission_id: str) -> None:
    watch(db, _heard(db, Submission.id == submission_id))


def watch_quiz(db: Db, before: QuizPolicy, submission_ids: Collection[str]) -> None:
    """Call it before a new policy is applied to these submissions of the quiz."""
    if submission_ids:
        watch(db, _heard(db, in_list(Submission.id, submission_ids)), {before.id: before})


def watch(db: Db, keys: Collection[Key], policies: Mapping[str, QuizPolicy] | None = None) -> None:
    """Note these scores as they are now, unless this transaction has done so already."""
    if not keys:
        return
    if EVENT not in db.info:
        db.info[EVENT] = {}
        db.before_commit.append(partial(_announce, db, db.info[EVENT]))
    for key, readings in read_scores(db, keys, policies).items():
        db.info[EVENT].setdefault(key, readings.counted.score)


def _heard(db: Db, which: ColumnElement[bool]) -> set[Key]:
    keys = select(Submission.student_id, Submission.quiz_id).where(which, IS_QUIZ_WORK)
    return {(row.student_id, row.quiz_id) for row in db.execute(keys.where(is_anyone_listening()))}


def _announce(db: Db, before: Mapping[Key, Score]) -> None:
    """The scores are read under a lock, so they include what other transactions changed."""
    announced = _lock(db, before)
    after = read_scores(db, before)
    # The last announcement can differ from `before`, if another transaction made it meanwhile.
    changed = [
        {"student_id": key[0], "quiz_id": key[1], "score": score, "sequence": last.sequence + 1}
        for key, readings in after.items()
        for score, last in [(readings.counted.score, announced[key])]
        if score != before[key] or last.score not in (None, score)
    ]
    if changed:
        db.update_many(AnnouncedScore, changed)
        emit(db, EVENT, _notices(changed, after))
    for listener in _listeners():
        listener.tell(db, after)


def _lock(db: Db, keys: Collection[Key]) -> dict[Key, Any]:
    """These are a transaction's last locks, and are taken in order, so they cause no deadlock."""
    rows = [{"student_id": student_id, "quiz_id": quiz_id} for student_id, quiz_id in sorted(keys)]
    db.upsert_many(AnnouncedScore, rows, checked_at=now())
    stored = (
        select(AnnouncedScore.student_id, AnnouncedScore.quiz_id)
        .add_columns(AnnouncedScore.score, AnnouncedScore.sequence)
        .where(in_list(AnnouncedScore.student_id, {id for id, _ in keys}))
        .where(in_list(AnnouncedScore.quiz_id, {id for _, id in keys}))
    )
    return {(row.student_id, row.quiz_id): row for row in db.execute(stored)}


def _notices(
    changed: list[dict[str, Any]], after: Mapping[Key, Readings]
) -> Iterator[dict[str, Any]]:
    for row in changed:
        course_id, (score, work), *_ = after[row["student_id"], row["quiz_id"]]
        source = {"class_id": work and work.class_id, "submission_id": work and work.id}
        yield {**row, "course_id": course_id, **source, **asdict(score)}


def _listeners() -> list[Listener]:
    return [module.LISTENER for module in feature_modules("score_listener")]
