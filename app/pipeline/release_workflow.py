"""Finds the quizzes whose release is due, and adds an exam's evidence to its learners' states."""

from sqlalchemy import select

from app.attempts.models import Submission
from app.attempts.release import (
    RELEASE_WORKFLOW,
    due_for_release,
    release_if_due,
    start_updating_learners,
)
from app.base.workflows.definition import Outcome, Run, Step, Then, WorkflowType, each
from app.core.collections import grouped
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy_store import load_policy
from app.learners.mastery import REPLAYED_AT_ONCE
from app.learners.released import apply_released, quizzes_to_apply


def release_what_is_due(runtime: Runtime) -> None:
    """Beat's job. It also finds work that was stored at the same moment as a release."""
    unreleased = select(Submission.id).where(
        Submission.quiz_id == Quiz.id,
        Submission.organization_id == Quiz.organization_id,
        ~Submission.released,
    )
    waiting = select(Quiz.organization_id, Quiz.id).where(Quiz.is_being_sat | unreleased.exists())
    with runtime.reading(EVERY_ORGANIZATION) as db:
        by_organization = grouped(db.execute(waiting), lambda quiz: quiz.organization_id)
        to_apply = quizzes_to_apply(db)
    for organization_id, quiz_id in to_apply:
        with runtime.writing(organization_id) as db:
            start_updating_learners(db, load_policy(db, quiz_id))
    for organization_id, quizzes in by_organization.items():
        with runtime.reading(organization_id) as db:
            due = due_for_release(db, [quiz.id for quiz in quizzes])
        for quiz_id, course_id in due.items():
            with runtime.writing(organization_id) as db:
                release_if_due(db, course_id, quiz_id)


def update_learners(db: Db, run: Run) -> Outcome:
    """Update a few learners at a time, so that no submission waits long for a learner's lock."""
    applied = apply_released(db, run.trigger_id, REPLAYED_AT_ONCE)
    progress = {"learners": run.context.get("progress", {}).get("learners", 0) + applied}
    if applied:
        return Outcome(context={"progress": progress}, then=Then.AGAIN)
    return Outcome(f"Learners updated: {progress['learners']:,}.", output=progress)


QUIZ_RELEASE = WorkflowType(
    RELEASE_WORKFLOW,
    title="QuizRelease",
    id_prefix="wf_quiz_release",
    steps=(Step("Update Learners", "release.update_learners", each(update_learners), timeout=60),),
)
