"""The regrade workflow. It goes in short pieces, each of which leaves its learners consistent.

It need not chase hand-ins that arrive while it runs: from the moment it was asked for, the grade
step itself brings their papers up to `Quiz.regraded_paper_id`.
"""

import time
from collections.abc import Sequence

from sqlalchemy import Row, func, select, tuple_

from app.attempts import grading
from app.attempts.models import Submission
from app.base.workflows.definition import CURSOR, Outcome, Run, Step, Then, WorkflowType, each
from app.base.workflows.models import Workflow
from app.base.workflows.service import restart_cancelled
from app.base.workflows.states import Status, has_status
from app.core.clock import new_id
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.sql import in_list
from app.courses.quizzes.papers import renewed_paper
from app.features.marking import rescoring
from app.features.marking.models import ScoreChange
from app.features.marking.settings import RegradeSettings
from app.pipeline.steps import POST_QUIZ

SMALLEST_PIECE = 10
# By student, so that someone with many attempts is replayed once and not in every piece.
IN_TURN = (Submission.student_id, Submission.attempt_number)
UNDER_WAY = (
    select(Workflow.id)
    .where(has_status(Status.PENDING, Status.RUNNING), Workflow.workflow_type == POST_QUIZ.name)
    .limit(1)
)


def find_submissions(db: Db, run: Run) -> Outcome:
    """It notes the papers to pass over: an overlapping regrade may yet make other outdated ones."""
    if not run.input["dry_run"]:
        restart_cancelled(db, _never_graded(db, run), "Started again by a regrade.")
    papers = select(Submission.paper_id, func.count()).filter_by(quiz_id=run.trigger_id)
    counts, newest = (
        dict(db.execute(papers.group_by(Submission.paper_id)).all()),
        run.input["paper_id"],
    )
    current = {newest, *(id for id in counts if renewed_paper(db, id, newest).id == id)}
    progress = {"done": 0, "total": sum(counts[id] for id in counts.keys() - current), "changed": 0}
    size = min(SMALLEST_PIECE, db.settings.of(RegradeSettings).regrade_largest_piece)
    context = {"current_papers": sorted(current), CURSOR: [""], "size": size}
    summary = f"Submissions to regrade: {progress['total']}."
    return Outcome(summary, context=context | {"progress": progress})


def give_way(runtime: Runtime, run: Run) -> None:
    """Let the hand-ins that are under way finish, or each of their steps would wait for a piece."""
    patience = runtime.settings.of(RegradeSettings).regrade_gives_way_seconds
    deadline = time.monotonic() + patience
    ahead = UNDER_WAY.where(Workflow.id < new_id(POST_QUIZ.id_prefix))
    with runtime.reading(EVERY_ORGANIZATION) as db:
        while db.scalar(ahead) and time.monotonic() < deadline:
            time.sleep(patience / 20)


def regrade_a_piece(db: Db, run: Run) -> Outcome:
    began, size, progress = time.thread_time(), run.context["size"], dict(run.context["progress"])
    piece = _next_piece(db, run)
    progress["changed"] += _regrade(db, run, [row.id for row in piece])
    progress["done"] += len(piece)
    # The count was only a forecast: hand-ins and other regrades go on meanwhile.
    progress["total"] = max(progress["total"], progress["done"])
    if len(piece) >= size:
        size = _next_size(len(piece), time.thread_time() - began, db.settings.of(RegradeSettings))
        context = {"progress": progress, CURSOR: list(piece[-1][1:]), "size": size}
        return Outcome(context=context, then=Then.AGAIN)
    progress["total"] = progress["done"]
    output = {
        "dry_run": run.input["dry_run"],
        "requested_by": run.input["requested_by"],
        "submissions": progress["done"],
        "changed": progress["changed"],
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
            each(regrade_a_piece),
            prepare=give_way,
            timeout=60,
        ),
    ),
)
WORKFLOWS = (REGRADE,)


def _never_graded(db: Db, run: Run) -> Sequence[str]:
    """The workflows of the quiz's submissions that have no score."""
    ungraded = select(Submission.workflow_id).filter_by(quiz_id=run.trigger_id, status="submitted")
    return db.scalars(ungraded).all()


def _next_piece(db: Db, run: Run) -> Sequence[Row[str, str, int]]:
    """It runs on to its last student's last attempt, since half a student costs a whole replay."""
    rows = select(Submission.id, *IN_TURN).filter_by(quiz_id=run.trigger_id)
    rows = rows.where(Submission.paper_id.not_in(run.context["current_papers"]))
    after = tuple(run.context[CURSOR])
    rows = rows.where(tuple_(*IN_TURN[: len(after)]) > after)
    most, size = db.settings.of(RegradeSettings).regrade_largest_piece, run.context["size"]
    found = db.execute(rows.order_by(*IN_TURN).limit(max(most, size))).all()
    students = {row.student_id for row in found[:size]}
    return [row for row in found if row.student_id in students]


def _regrade(db: Db, run: Run, submission_ids: list[str]) -> int:
    """Returns how many scores changed."""
    steps = rescoring.hold(db, submission_ids)
    scores = select(Submission.id, Submission.score, Submission.max_score)
    before = {row.id: row for row in db.execute(scores.where(in_list(Submission.id, steps)))}
    graded = rescoring.with_marks(db, grading.grade(db, steps, run.input["paper_id"]))
    changes = [
        {"submission_id": old.id, "before": old.score, "max_before": old.max_score}
        | {"after": new.score, "max_after": new.paper.max_score}
        for new in graded
        if (old := before[new.submission_id])[1:] != (new.score, new.paper.max_score)
    ]
    db.insert_many(ScoreChange, changes, workflow_id=run.id)
    if not run.input["dry_run"]:
        rescoring.rewrite(db, graded, steps)
    return len(changes)


def _next_size(size: int, seconds: float, settings: RegradeSettings) -> int:
    """A submission costs as much as its learner's whole history, which only trying can tell.

    The seconds are this thread's own: on a busy machine the clock would shrink pieces to nothing.
    """
    fitting = int(size * settings.regrade_piece_seconds / max(seconds, 0.001))
    return min(max(fitting, SMALLEST_PIECE), size * 3, settings.regrade_largest_piece)
