"""Asking for a regrade, and reading what it changed. The work itself is in `steps`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Row, select

from app.attempts.access import sees_submission
from app.attempts.models import Submission
from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.base.workflows.service import start
from app.core.errors import NotFound
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_part
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.papers import store_papers
from app.features.authoring import questions
from app.features.marking.models import ScoreChange
from app.features.marking.steps import REGRADE
from app.pipeline.monitoring.lookup import need_workflow


def start_regrade(db: Db, actor: Actor, quiz_id: str, *, dry_run: bool = False) -> str:
    """Start to regrade a quiz by its current questions, and return the workflow's id."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    db.need(Course, quiz.course_id, "course", lock=True)
    # Retired questions are included, because old submissions still contain them.
    latest = select(Question.version_id).filter_by(quiz_id=quiz_id).order_by(Question.position)
    [paper_id] = store_papers(db, [db.scalars(latest).all()])
    if not dry_run:
        db.update_many(Quiz, [{"id": quiz_id, "regraded_paper_id": paper_id}])
    asked = {"paper_id": paper_id, "dry_run": dry_run, "requested_by": actor.id}
    workflow_id = start(db, REGRADE.name, "quiz", quiz_id, course_id=quiz.course_id, input=asked)
    assert workflow_id
    return workflow_id


def tag_and_regrade(db: Db, actor: Actor, course_id: str, tags: Sequence[Fields]) -> list[str]:
    """Give questions their skills, and turn the answers they already have into evidence."""
    changed = questions.tag_questions(db, actor, course_id, tags)
    taken = select(Submission.quiz_id).where(in_list(Submission.quiz_id, changed)).distinct()
    return [start_regrade(db, actor, quiz_id) for quiz_id in sorted(db.scalars(taken))]


def list_changes(
    db: Db, actor: Actor, workflow_id: str, query: Mapping[str, Any]
) -> Page[Row[Any]]:
    """Teachers share a course's keys, but each sees only their own classes' scores."""
    if need_workflow(db, actor, workflow_id).workflow_type != REGRADE.name:
        raise NotFound("regrade", workflow_id)
    rows = (
        select(ScoreChange.submission_id, Submission.student_id, User.name.label("student_name"))
        .add_columns(Submission.attempt_number, ScoreChange.before, ScoreChange.after)
        .add_columns(ScoreChange.max_before, ScoreChange.max_after)
        .join_from(ScoreChange, Submission)
        .join_from(Submission, User)
        .where(ScoreChange.workflow_id == workflow_id, sees_submission(actor))
    )
    return paginate(db, rows, ScoreChange.submission_id, query)
