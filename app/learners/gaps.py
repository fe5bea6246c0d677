"""Stores the gaps that a learner has after a submission."""

from collections.abc import Sequence

from app.core.session import Db
from app.learners.courses import course_models
from app.learners.models import Diagnosis
from app.learners.store import handed, load_learners
from engines.diagnosis import examine
from engines.mastery import MasteryRules


def diagnose_after(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Returns how many each has. The learners are locked, so that no replay can slip between."""
    rules = db.settings.of(MasteryRules)
    submissions = handed(db, submission_ids)
    courses = course_models(db, (submission.course_id for submission in submissions))
    learners = load_learners(db, {submission.learner for submission in submissions}, lock=True)
    findings = {
        key: examine(learner.state, courses[learner.course_id].syllabus.graph, rules)
        for key, learner in learners.items()
    }
    rows = [{"submission_id": one.id, "findings": findings[one.learner]} for one in submissions]
    db.insert_many(Diagnosis, rows)
    return {one.id: findings[one.learner].count() for one in submissions}
