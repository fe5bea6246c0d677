"""The post-quiz workflow. Each step serves a whole cohort with a fixed number of statements."""

from collections.abc import Mapping, Sequence
from functools import partial

from app.attempts import grading, release
from app.base.webhooks.outbox import emit
from app.base.workflows.definition import Outcome, Run, Step, WorkflowType
from app.base.workflows.errors import PermanentError
from app.core.queues import Queue
from app.core.runtime import Db
from app.learners import evidence, gaps, mastery, recommendations
from app.pipeline.notices import notices
from app.pipeline.release_workflow import QUIZ_RELEASE

# In a workflow's input: the id of a quiz that may have been waiting for this last attempt.
MAY_RELEASE = "may_release"


def grade_submission(db: Db, runs: Sequence[Run]) -> list[Outcome]:
    if quiz_ids := {run.input[MAY_RELEASE] for run in runs if MAY_RELEASE in run.input}:
        release.release_if_finished(db, quiz_ids)
    graded = grading.grade(db, _submission_ids(runs))
    grading.store(db, graded)
    scores = {g.submission_id: f"Score: {g.score:g}/{g.paper.max_score:g}." for g in graded}
    return _in_order(runs, {id: Outcome(score) for id, score in scores.items()})


def process_evidence(db: Db, runs: Sequence[Run]) -> list[Outcome]:
    recorded = evidence.record(db, _submission_ids(runs))
    outcomes = {id: Outcome(f"Evidence: {r.count}.", r.warnings) for id, r in recorded.items()}
    return _in_order(runs, outcomes)


def calculate_mastery(db: Db, runs: Sequence[Run]) -> list[Outcome]:
    updated = mastery.update(db, _submission_ids(runs))
    return _in_order(runs, {id: Outcome(f"Skills updated: {n}.") for id, n in updated.items()})


def run_gap_diagnosis(db: Db, runs: Sequence[Run]) -> list[Outcome]:
    found = gaps.diagnose(db, _submission_ids(runs))
    return _in_order(runs, {id: Outcome(f"Gaps: {n}.") for id, n in found.items()})


def generate_recommendation(db: Db, runs: Sequence[Run]) -> list[Outcome]:
    given = recommendations.generate(db, _submission_ids(runs))
    emit(db, "submission.processed", notices(db, _submission_ids(runs)))
    return _in_order(runs, {id: Outcome(f"Recommendation: {rec}.") for id, rec in given.items()})


_step = partial(Step, queue=Queue.GRADING, retries=3, backoff=2, timeout=30)
GRADE = _step("Grade Submission", "post_quiz.grade", grade_submission)
EVIDENCE = _step("Process Evidence", "post_quiz.evidence", process_evidence)
MASTERY = _step("Calculate Mastery", "post_quiz.mastery", calculate_mastery)
DIAGNOSE = _step("Run Gap Diagnosis", "post_quiz.diagnose", run_gap_diagnosis)
RECOMMEND = _step("Generate Recommendation", "post_quiz.recommend", generate_recommendation)

POST_QUIZ = WorkflowType(
    "evidence_processing",
    title="PostQuizProcessing",
    id_prefix="wf_post_quiz",
    in_cohorts=True,
    is_repeatable=True,
    steps=(GRADE, EVIDENCE, MASTERY, DIAGNOSE, RECOMMEND),
)
WORKFLOWS = (POST_QUIZ, QUIZ_RELEASE)


def _submission_ids(runs: Sequence[Run]) -> list[str]:
    return [run.trigger_id for run in runs]


def _in_order(runs: Sequence[Run], by_submission: Mapping[str, Outcome]) -> list[Outcome]:
    for run in runs:
        if run.trigger_id not in by_submission:
            raise PermanentError(f"Submission {run.trigger_id} not found")
    return [by_submission[run.trigger_id] for run in runs]
