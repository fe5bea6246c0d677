"""The regrade workflow. It runs in short batches, and each batch leaves its learners consistent.

It can ignore submissions that arrive while it runs. From the moment a regrade is requested, the
grade step uses the versions in `Quiz.regraded_paper_id` for them.
"""

import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Row, func, select, tuple_

from app.attempts import grading
from app.attempts.models import IS_QUIZ_WORK, Submission
from app.base.workflows.definition import CURSOR, Outcome, Run, Step, Then, WorkflowType, each
from app.base.workflows.models import Workflow
from app.base.workflows.service import restart_cancelled
from app.base.workflows.states import Status, has_status
from app.core.clock import new_id
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.sql import in_list, listed
from app.courses.quizzes.renewal import (
    has_older_version,
    outdated_papers,
    quizzes_asking,
    versions_on,
)
from app.features.marking import rescoring
from app.features.marking.models import ScoreChange
from app.features.marking.settings import RegradeSettings
from app.pipeline.steps import POST_QUIZ

SMALLEST_BATCH = 10
# A regrade sorts its remaining submissions for each batch. With more than this many, it is quicker
# to go once through all submissions, in the order of their students.
MOST_SORTED = 5000
# By student, so that someone with many attempts is replayed once and not in every batch.
BATCH_ORDER = (
    Submission.student_id,
    Submission.attempt_number,
    func.coalesce(Submission.quiz_id, Submission.id),
)
LIVE_WORK = (
    select(Workflow.id)
    .where(has_status(Status.PENDING, Status.RUNNING), Workflow.workflow_type == POST_QUIZ.name)
    .limit(1)
)


def find_submissions(db: Db, run: Run) -> Outcome:
    """Count the work. It lists papers to skip, as another regrade may add outdated ones later."""
    if not run.input["dry_run"]:
        restart_cancelled(db, _never_graded(db, run), "Started again by a regrade.")
    papers = select(Submission.paper_id, func.count()).where(_may_be_affected(db, run))
    counts = dict(db.execute(papers.group_by(Submission.paper_id)).all())
    outdated = outdated_papers(db, counts, versions_on(db, run.input["paper_id"]))
    progress = {"done": 0, "total": sum(counts[id] for id in outdated), "changed": 0}
    size = min(SMALLEST_BATCH, db.settings.of(RegradeSettings).regrade_largest_piece)
    context = {"current_papers": sorted(counts.keys() - outdated), CURSOR: [""], "size": size}
    summary = f"Submissions to regrade: {progress['total']}."
    return Outcome(summary, context=context | {"progress": progress})


def wait_for_live_work(runtime: Runtime, run: Run) -> None:
    """Let live submissions finish first, or each of their steps would wait for a whole batch."""
    longest_wait = runtime.settings.of(RegradeSettings).regrade_gives_way_seconds
    deadline = time.monotonic() + longest_wait
    ahead = LIVE_WORK.where(Workflow.id < new_id(POST_QUIZ.id_prefix))
    with runtime.reading(EVERY_ORGANIZATION) as db:
        while db.scalar(ahead) and time.monotonic() < deadline:
            time.sleep(longest_wait / 20)


def regrade_batch(db: Db, run: Run) -> Outcome:
    began, size, progress = time.thread_time(), run.context["size"], dict(run.context["progress"])
    batch = _next_batch(db, run)
    changed, kept = _regrade(db, run, [row.id for row in batch])
    progress["changed"] += changed
    progress["kept_version"] = progress.get("kept_version", 0) + kept
    progress["done"] += len(batch)
    # The count was only an estimate, because submissions and other regrades go on.
    progress["total"] = max(progress["total"], progress["done"])
    if len(batch) >= size:
        size = _next_size(len(batch), time.thread_time() - began, db.settings.of(RegradeSettings))
        context = {"progress": progress, CURSOR: list(batch[-1][1:]), "size": size}
        return Outcome(context=context, then=Then.AGAIN)
    progress["total"] = progress["done"]
    output = {
        "dry_run": run.input["dry_run"],
        "requested_by": run.input["requested_by"],
        "submissions": progress["done"],
        "changed": progress["changed"],
        "kept_version": progress["kept_version"],
        "changes_url": f"/api/regrades/{run.id}/changes",
    }
    verb = "would change" if run.input["dry_run"] else "changed"
    summary = f"Scores that {verb}: {progress['changed']}."
    return Outcome(summary, context={"progress": progress, CURSOR: None}, output=output)


REGRADE = WorkflowType(
    "regrade",
    title="Regrade",
    id_prefix="wf_regrade",
    steps=(
        Step("Find Submissions", "regrade.find", each(find_submissions), timeout=60),
        Step(
            "Regrade Submissions",
            "regrade.rescore",
            each(regrade_batch),
            prepare=wait_for_live_work,
            timeout=60,
        ),
    ),
)
WORKFLOWS = (REGRADE,)


def _may_be_affected(db: Db, run: Run, *, by_index: bool = True) -> ColumnElement[bool]:
    """Without `by_index` it compares expressions, for which no database can use an index."""
    edited = versions_on(db, run.input["paper_id"])
    columns = Submission.quiz_id, Submission.practice_question_id
    quiz_id, question_id = (column if by_index else column + "" for column in columns)
    return in_list(quiz_id, quizzes_asking(db, edited)) | in_list(question_id, edited)


def _never_graded(db: Db, run: Run) -> Sequence[str]:
    """The workflows of the quiz's submissions that have no score."""
    ungraded = select(Submission.workflow_id).filter_by(quiz_id=run.trigger_id, status="submitted")
    return db.scalars(ungraded).all()


def _next_batch(db: Db, run: Run) -> Sequence[Row[str, str, int, str]]:
    """The next submissions. A batch avoids splitting a student, who would be replayed twice."""
    is_small = run.context["progress"]["total"] <= MOST_SORTED
    rows = select(Submission.id, *BATCH_ORDER).where(_may_be_affected(db, run, by_index=is_small))
    current = select(*listed([(id,) for id in run.context["current_papers"]], 1))
    rows = rows.where(Submission.paper_id.not_in(current))
    after = tuple(run.context[CURSOR])
    rows = rows.where(tuple_(*BATCH_ORDER[: len(after)]) > after)
    most, size = db.settings.of(RegradeSettings).regrade_largest_piece, run.context["size"]
    found = db.execute(rows.order_by(*BATCH_ORDER).limit(max(most, size))).all()
    students = {row.student_id for row in found[:size]}
    return [row for row in found if row.student_id in students]


def _regrade(db: Db, run: Run, submission_ids: list[str]) -> tuple[int, int]:
    """Returns how many scores changed, and how many submissions kept a question's old version."""
    steps = rescoring.hold(db, submission_ids)
    scores = select(Submission.id, Submission.score, Submission.max_score)
    scores = scores.where(in_list(Submission.id, steps), IS_QUIZ_WORK)
    before = {row.id: row for row in db.execute(scores)}
    graded = rescoring.with_marks(db, grading.grade(db, steps, run.input["paper_id"]))
    changes = [
        {"submission_id": old.id, "before": old.score, "max_before": old.max_score}
        | {"after": new.score, "max_after": new.paper.max_score}
        for new in graded
        if (old := before.get(new.submission_id)) and old[1:] != (new.score, new.paper.max_score)
    ]
    db.insert_many(ScoreChange, changes, workflow_id=run.id)
    if not run.input["dry_run"]:
        rescoring.rewrite(db, graded, steps)
    newest = versions_on(db, run.input["paper_id"])
    return len(changes), sum(has_older_version(one.paper, newest) for one in graded)


def _next_size(size: int, seconds: float, settings: RegradeSettings) -> int:
    """Size the next batch by the last one's cost, which depends on its learners' histories.

    `seconds` is this thread's CPU time. On a busy machine, elapsed time would make batches tiny.
    """
    fitting = int(size * settings.regrade_piece_seconds / max(seconds, 0.001))
    return min(max(fitting, SMALLEST_BATCH), size * 3, settings.regrade_largest_piece)
