"""Releases homework and exams, and updates submissions when their quiz's policy changes.

A release is due after the last close or, with no close, when everyone has finished; but not while
an attempt is running. A teacher can also ask for it. Keys show at once, and a workflow adds an
exam's evidence to each learner's state.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from app.attempts.deadlines import count_open_attempts, has_running_attempts, update_deadlines
from app.attempts.progress import everyone_has_finished, has_unreleased_work, has_work
from app.attempts.standing import Policies, update_standings
from app.attempts.start_lock import hold_starts
from app.base.identity.actor import Actor
from app.base.workflows import service as workflows
from app.core.clock import now
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_part
from app.courses.classes.models import SchoolClass
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Course
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policies, load_policy
from app.courses.syllabus import load_syllabus
from engines.messages import Message

# The type of the workflow that adds an exam's evidence to mastery.
RELEASE_WORKFLOW = "quiz_release"
# The columns of a quiz that applying a policy can change.
STORED_HERE = (
    *("id", "named_mode", "default_mode", "is_being_sat"),
    *("released", "released_to", "keys_released_at"),
)


class PolicyChange(NamedTuple):
    before: QuizPolicy | None
    after: QuizPolicy


def release_quiz(db: Db, actor: Actor, quiz_id: str) -> None:
    """Release it now, even if some students have not taken it."""
    with editing(db, need_part(db, actor, Quiz, quiz_id, "quiz").course_id):
        policy = load_policy(db, quiz_id)
        if policy.mode is Mode.DRAFT:
            problem = Message("draft_not_released", "A draft has nothing to release.")
            raise Conflict(problem, code="draft")
        _apply_policy(db, policy, replace(policy, released=not policy.is_practice))


@contextmanager
def changing_policies(db: Db, quiz_ids: Collection[str]) -> Iterator[list[PolicyChange]]:
    """Wrap every change to these quizzes' settings, classes or extensions, inside `editing`.

    Afterwards the list holds the policies that are new or have changed.
    """
    earlier = load_policies(db, in_list(Quiz.id, quiz_ids))
    changes: list[PolicyChange] = []
    yield changes
    for id, after in load_policies(db, in_list(Quiz.id, quiz_ids)).items():
        if (before := earlier.get(id)) is None:
            changes.append(PolicyChange(None, after))
        elif after != replace(before, paper_id=after.paper_id):
            changes.append(PolicyChange(before, after))
    hold_starts(db, (after.id for before, after in changes if before and after.has_attempts))
    for before, after in changes:
        if before:
            update_deadlines(db, before, after, now())
            _apply_policy(db, before, after)


def release_if_finished(db: Db, quiz_ids: Collection[str]) -> None:
    """After a student's last attempt. If the course is being edited, beat does it later."""
    for quiz_id, course_id in sorted(due_for_release(db, quiz_ids).items()):
        is_free = select(Course.id).filter_by(id=course_id)
        if db.scalar(is_free.with_for_update(key_share=True, skip_locked=True)):
            release_if_due(db, course_id, quiz_id)


def due_for_release(db: Db, quiz_ids: Collection[str]) -> dict[str, str]:
    """Those of these quizzes that need `release_if_due`, each with its course. It locks nothing."""
    quizzes = select(Quiz.id, Course.id, Course.revision).join_from(Quiz, Course)
    rows = db.execute(quizzes.where(in_list(Quiz.id, quiz_ids))).all()
    return {
        quiz_id: course_id
        for quiz_id, course_id, revision in rows
        for policy in [load_syllabus(db, course_id, revision).quizzes[quiz_id]]
        if _is_due(db, policy, now()) or _is_no_longer_sat(db, policy)
    }


def _is_no_longer_sat(db: Db, policy: QuizPolicy) -> bool:
    return policy.is_being_sat and not count_open_attempts(db, policy.id)


def _is_due(db: Db, policy: QuizPolicy, at: datetime) -> bool:
    if policy.is_released(at):
        return True
    if policy.mode is Mode.DRAFT or not policy.is_past_every_close(at):
        return False
    if policy.has_attempts and has_running_attempts(db, policy.id):
        return False
    return policy.has_closed_for_all(at) or (
        policy.waits_for_students(at) and everyone_has_finished(db, policy)
    )


def release_if_due(db: Db, course_id: str, quiz_id: str) -> None:
    with editing(db, course_id):
        policy = load_policy(db, quiz_id)
        _apply_policy(db, policy, policy)


def _apply_policy(db: Db, before: QuizPolicy, after: QuizPolicy) -> None:
    """Store what students were shown under the old policy, then apply the new one."""
    at, announced = now(), before
    before = _released_if_due(db, before, at)
    after = _carried_over(db, before, _kept_secret(db, before, after, at), at)
    after = _released_if_due(db, _withdrawn(db, before, after, at), at)
    db.update_many(Quiz, [{name: getattr(after, name) for name in STORED_HERE}])
    if update_standings(db, Policies(announced, before, after), at):
        start_updating_learners(db, after)


def _released_if_due(db: Db, policy: QuizPolicy, at: datetime) -> QuizPolicy:
    """A close that passed before anyone handed in has shown nothing, and can simply be moved."""
    if policy.is_practice:
        return policy
    if not (policy.released or (has_work(db, policy.id) and _is_due(db, policy, at))):
        return policy
    shown_at = None if policy.show_answers == "never" else at
    return replace(policy, released=True, keys_released_at=policy.keys_released_at or shown_at)


def _kept_secret(db: Db, before: QuizPolicy, after: QuizPolicy, at: datetime) -> QuizPolicy:
    """An exam that is under way becomes practice only if the teacher names that mode."""
    if before.mode is not Mode.EXAM or before.released or after.named_mode or not after.is_practice:
        return after
    exam = replace(after, named_mode=Mode.EXAM.value)
    return exam if has_unreleased_work(db, exam.id) and not _is_due(db, exam, at) else after


def _carried_over(db: Db, before: QuizPolicy, after: QuizPolicy, at: datetime) -> QuizPolicy:
    """A quiz that is set again, with other times or classes, waits for a new release."""
    released = (before.released or after.released) and after.is_set_like(before)
    return replace(
        after,
        released=released,
        released_to=_still_released_to(db, before, after, at) or None,
        keys_released_at=before.keys_released_at,
    )


def _still_released_to(
    db: Db, before: QuizPolicy, after: QuizPolicy, at: datetime
) -> dict[str, bool]:
    classes = dict(before.released_to or {})
    if before.is_released(at) and not before.is_practice:
        of_course = select(SchoolClass.id).filter_by(course_id=before.course_id)
        classes |= dict.fromkeys(before.by_class or db.scalars(of_course), True)
    taken_back = before.by_class.keys() - after.by_class.keys()
    return {
        id: counts and id not in taken_back
        for id, counts in classes.items()
        if after.setting_for(id) in (None, before.setting_for(id))
    }


def _withdrawn(db: Db, before: QuizPolicy, after: QuizPolicy, at: datetime) -> QuizPolicy:
    """Its scores still count as they did, and an exam stays secret while attempts are open."""
    if after.named_mode == Mode.DRAFT and before.mode is not Mode.DRAFT:
        after = replace(after, default_mode=before.mode.value)
    was_secret = after.is_withdrawn and before.marked_as is Mode.EXAM and before.is_secret(at)
    return replace(after, is_being_sat=was_secret and count_open_attempts(db, after.id) > 0)


def start_updating_learners(db: Db, quiz: QuizPolicy) -> None:
    workflows.start(
        db, RELEASE_WORKFLOW, "quiz", quiz.id, course_id=quiz.course_id, exclusive_key=quiz.id
    )
