"""Stores the gaps that a learner has after a submission."""

from collections.abc import Sequence

from app.core.session import Db
from app.learners.courses import course_models
from app.learners.models import Diagnosis
from app.learners.store import handed, load_learners
from engines.diagnosis import Gap, diagnose
from engines.mastery import MasteryRules


def diagnose_after(db: Db, submission_ids: Sequence[str]) -> dict[str, list[Gap]]:
    """The learners are locked, so that a replay cannot slip between the reading and the writing."""
    rules = db.settings.of(MasteryRules)
    submissions = handed(db, submission_ids)
    courses = course_models(db, (submission.course_id for submission in submissions))
    learners = load_learners(db, {submission.learner for submission in submissions}, lock=True)
    gaps = {
        key: diagnose(learner.state, courses[learner.course_id].syllabus.graph, rules)
        for key, learner in learners.items()
    }
    found = {submission.id: gaps[submission.learner] for submission in submissions}
    db.insert_many(Diagnosis, [{"submission_id": id, "gaps": own} for id, own in found.items()])
    return found
