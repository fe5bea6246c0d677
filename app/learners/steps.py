"""The learner model's long jobs, each for one course.

`model_update`'s input says whether to `calibrate`, to `replay`, or both.
"""

from app.base.workflows.definition import Outcome, Run, Step, Then, WorkflowType, each
from app.core.clock import now
from app.core.runtime import Db, Runtime
from app.learners import calibration, mastery, renewal
from app.learners.store import next_students


def read_evidence(runtime: Runtime, run: Run) -> calibration.Learned | None:
    if not run.input["calibrate"]:
        return None
    with runtime.reading(run.organization_id) as db:
        return calibration.learn(db, run.trigger_id)


def calibrate_course(db: Db, run: Run) -> Outcome:
    if run.prepared is None:
        return Outcome("The calibration stays as it is.")
    version, answers = calibration.publish(db, run.trigger_id, run.prepared), run.prepared.answers
    return Outcome(
        f"Version {version}, from {answers:,} answers.",
        output={"calibration_version": version, "answers": answers},
        then=Then.NEXT if run.input["replay"] else Then.FINISH,
    )


def replay_learners(db: Db, run: Run) -> Outcome:
    """Replay a few learners in each run, so that no submission waits long for a learner's lock."""
    course_id, after = run.trigger_id, run.context.get("after", "")
    students = next_students(db, course_id, after)
    mastery.replay(db, {(student_id, course_id): "" for student_id in students})
    done = run.context.get("progress", {}).get("learners_replayed", 0) + len(students)
    progress = {"learners_replayed": done}
    if not students:
        return Outcome(f"Learners replayed: {done:,}.", output=progress)
    return Outcome(context={"after": students[-1], "progress": progress}, then=Then.AGAIN)


def renew_recommendations(db: Db, run: Run) -> Outcome:
    renewed = renewal.renew_some(db, run.trigger_id, due_by=now())
    done = run.context.get("progress", {}).get("learners_renewed", 0) + renewed
    progress = {"learners_renewed": done}
    if renewed < renewal.RENEWED_AT_ONCE:
        return Outcome(f"Learners renewed: {done:,}.", output=progress)
    return Outcome(context={"progress": progress}, then=Then.AGAIN)


MODEL_UPDATE = WorkflowType(
    "model_update",
    title="ModelUpdate",
    id_prefix="wf_model_update",
    steps=(
        Step(
            "Calibrate Course", "calibration.learn", each(calibrate_course), prepare=read_evidence
        ),
        Step("Replay Learners", "calibration.replay", each(replay_learners), timeout=60),
    ),
)
RECOMMENDATION_GENERATION = WorkflowType(
    "recommendation_generation",
    title="RecommendationGeneration",
    id_prefix="wf_recommendations",
    steps=(
        Step(
            "Renew Recommendations",
            "recommendations.renew",
            each(renew_recommendations),
            timeout=60,
        ),
    ),
)
WORKFLOWS = (MODEL_UPDATE, RECOMMENDATION_GENERATION)
