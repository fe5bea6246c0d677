"""Scores submissions again, and corrects everything that was computed from the old scores.

Marks and regrades both use this. A submission's own workflow may be running, failed, cancelled or
completed. What its finished steps wrote is written again; its other steps will see the new scores.
"""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import select

from app.attempts import grading
from app.attempts.grading import Graded
from app.attempts.marks import latest_marks
from app.attempts.models import Grades, Submission
from app.base.webhooks.outbox import emit
from app.base.workflows.definition import Step
from app.base.workflows.models import Workflow
from app.core.runtime import Db
from app.core.sql import in_list
from app.learners import evidence, mastery
from app.learners.store import Key, submission_refs
from app.pipeline.notices import notices
from app.pipeline.steps import EVIDENCE, GRADE, MASTERY, POST_QUIZ, RECOMMEND
from engines.grading import Grade
from engines.grading.scores import exact, rescaled


def hold(db: Db, submission_ids: Iterable[str]) -> dict[str, Sequence[Step]]:
    """Lock the submissions' workflows. Returns the finished steps of each graded submission."""
    own = select(Submission.workflow_id).where(in_list(Submission.id, submission_ids))
    query = select(Workflow.trigger_id, Workflow.next_step).where(in_list(Workflow.id, own))
    locked = db.execute(query.order_by(Workflow.id).with_for_update(key_share=True, of=Workflow))
    finished = {id: POST_QUIZ.steps_before(next_step) for id, next_step in locked if id}
    return {id: steps for id, steps in finished.items() if GRADE in steps}


def only(graded: Graded, question_id: str, stored: Grades) -> Graded:
    """Keep the stored grades of the other questions: only a regrade may change them."""
    if graded.carried is not None:  # A regrade is under way, and has yet to reach this one.
        return graded
    others = {
        id: Grade(None if grade.score is None else exact(grade.score), grade.feedback)
        for id, grade in stored.items()
        if id != question_id
    }
    return Graded.of(graded.submission_id, graded.paper, graded.grades | others, None)


def with_marks(db: Db, graded: list[Graded]) -> list[Graded]:
    """A teacher's mark replaces the automatic grade, unless the question is voided."""
    by_id = {one.submission_id: one for one in graded}
    for (submission_id, question_id), mark in latest_marks(db, by_id).items():
        one = by_id[submission_id]
        question = one.paper.questions[question_id]
        if mark.score is not None and not question.voided:
            score = rescaled(mark.score, mark.max_score, question.points)
            grade = Grade(score, mark.feedback or one.grades[question_id].feedback)
            by_id[submission_id] = one.with_grade(question_id, grade)
    return list(by_id.values())


def rewrite(db: Db, graded: list[Graded], finished: Mapping[str, Sequence[Step]]) -> None:
    """`finished` is what `hold` returned, in this transaction."""
    grading.store(db, graded)
    with_evidence = [id for id, steps in finished.items() if EVIDENCE in steps]
    changed = evidence.record_again(db, with_evidence)
    since: dict[Key, str] = {}
    applied = [id for id, steps in finished.items() if id in changed and MASTERY in steps]
    for submission in submission_refs(db, applied):
        since.setdefault(submission.learner, submission.id)
    mastery.replay(db, since)
    # The others will emit "submission.processed" later, with the new score.
    processed = [id for id, steps in finished.items() if RECOMMEND in steps]
    emit(db, "submission.rescored", notices(db, processed))
