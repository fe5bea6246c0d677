"""Scores submissions again, and mends all that rested on the old scores.

A mark and a regrade both come this way. A submission's own workflow may be anywhere: running,
failed, cancelled or done. What it has written is rewritten, and the rest is left for it to do.
"""

from collections.abc import Iterable, Mapping

from sqlalchemy import delete, select

from app.attempts import grading
from app.attempts.grading import Graded
from app.attempts.marks import latest_marks
from app.attempts.models import Answer, Submission
from app.base.webhooks.outbox import emit
from app.base.workflows.models import Workflow
from app.core.runtime import Db
from app.core.sql import in_list
from app.learners import evidence, folding
from app.learners.models import EvidenceRecord
from app.learners.store import Key, submission_refs
from app.pipeline.notices import notices
from app.pipeline.steps import POST_QUIZ
from engines.grading import Grade
from engines.grading.scores import exact, rescaled

GRADING, EVIDENCE, MASTERY = map(
    POST_QUIZ.index_of, ("Grade Submission", "Process Evidence", "Calculate Mastery")
)


def hold(db: Db, submission_ids: Iterable[str]) -> dict[str, int]:
    """Stop the submissions' workflows where they are. Returns the graded ones' next steps."""
    own = select(Submission.workflow_id).where(in_list(Submission.id, submission_ids))
    steps = select(Workflow.trigger_id, Workflow.step).where(in_list(Workflow.id, own))
    held = db.execute(steps.order_by(Workflow.id).with_for_update(key_share=True, of=Workflow))
    return {id: step for id, step in held if id and step > GRADING}


def only(db: Db, graded: Graded, question_id: str) -> Graded:
    """Keep the stored grades of the other questions: only a regrade may change them."""
    if graded.carried is not None:  # A regrade is under way, and has yet to reach this one.
        return graded
    answers = select(Answer.question_id, Answer.score, Answer.feedback)
    stored = {
        id: Grade(None if score is None else exact(score), feedback)
        for id, score, feedback in db.execute(answers.filter_by(submission_id=graded.submission_id))
        if id != question_id
    }
    return Graded.of(graded.submission_id, graded.paper, graded.grades | stored, None)


def with_marks(db: Db, graded: list[Graded]) -> list[Graded]:
    """A teacher's mark outranks the key. Only a voided question outranks a mark."""
    by_id = {one.submission_id: one for one in graded}
    for (submission_id, question_id), mark in latest_marks(db, by_id).items():
        one = by_id[submission_id]
        question = one.paper.questions[question_id]
        if mark.score is not None and not question.voided:
            score = rescaled(mark.score, mark.max_score, question.points)
            grade = Grade(score, mark.feedback or one.grades[question_id].feedback)
            by_id[submission_id] = one.but(question_id, grade)
    return list(by_id.values())


def rewrite(db: Db, graded: list[Graded], steps: Mapping[str, int]) -> None:
    """`steps` is what `hold` returned, in this transaction."""
    db.execute(delete(Answer).where(in_list(Answer.submission_id, steps)))
    grading.store(db, graded)
    weighed = [id for id, step in steps.items() if step > EVIDENCE]
    db.execute(delete(EvidenceRecord).where(in_list(EvidenceRecord.submission_id, weighed)))
    evidence.record(db, weighed)
    since: dict[Key, str] = {}
    for submission in submission_refs(db, (id for id, step in steps.items() if step > MASTERY)):
        since.setdefault(submission.learner, submission.id)
    folding.replay(db, since)
    # The others are still to be announced as processed, with the new score.
    told = [id for id, step in steps.items() if step == len(POST_QUIZ.steps)]
    emit(db, "submission.rescored", notices(db, told))
