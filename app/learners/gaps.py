"""Stores the gaps that a learner has after a submission."""

from collections.abc import Mapping, Sequence
from typing import Any

from app.core.runtime import Db
from app.learners.courses import CourseModel, course_models
from app.learners.models import Diagnosis
from app.learners.past_states import learners_after
from app.learners.store import Learner, load_learners, submission_refs
from engines.diagnosis import examine
from engines.mastery import MasteryRules


def diagnose_after(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Returns how many each has. The learners are locked, so that no replay can slip between."""
    submissions = submission_refs(db, submission_ids)
    courses = course_models(db, (submission.course_id for submission in submissions))
    learners = load_learners(db, {submission.learner for submission in submissions}, lock=True)
    rows = diagnoses(db, learners_after(db, submissions, learners, courses), courses)
    db.insert_many(Diagnosis, rows)
    return {row["submission_id"]: row["findings"].count() for row in rows}


def diagnoses(
    db: Db, learners: Mapping[str, Learner], courses: Mapping[str, CourseModel]
) -> list[dict[str, Any]]:
    """The `Diagnosis` of each submission. `learners` is from `learners_after`."""
    rules = db.settings.of(MasteryRules)
    graphs = {id: course.syllabus.graph for id, course in courses.items()}
    return [
        {"submission_id": id, "findings": examine(one.state, graphs[one.course_id], rules)}
        for id, one in learners.items()
    ]
