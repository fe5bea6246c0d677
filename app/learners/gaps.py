"""Stores the gaps that a learner has after a submission."""

from collections.abc import Mapping, Sequence
from typing import Any

from app.core.runtime import Db
from app.learners.courses import CourseModel
from app.learners.documents import pack_findings
from app.learners.models import Diagnosis
from app.learners.past_states import learners_after
from app.learners.store import Batch, Learner, load_batch
from engines.diagnosis import Findings, examine
from engines.mastery import MasteryRules


def diagnose(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Find and store the gaps that each submission left its learner with. Returns how many."""
    batch = load_batch(db, submission_ids)
    rows = rows_after(db, batch, learners_after(db, batch))
    db.insert_many(Diagnosis, rows)
    return {one["submission_id"]: one["findings"].count() for one in rows}


def rows_after(db: Db, batch: Batch, learners: Mapping[str, Learner]) -> list[dict[str, Any]]:
    """Each submission's `Diagnosis`. `learners` is from `learners_after`."""
    rules, courses = db.settings.of(MasteryRules), batch.courses
    return [row(id, find(one, courses[one.course_id], rules)) for id, one in learners.items()]


def find(learner: Learner, course: CourseModel, rules: MasteryRules) -> Findings:
    graph = course.syllabus.graph
    return examine(learner.with_carried(graph, rules), graph, rules)


def row(submission_id: str, found: Findings) -> dict[str, Any]:
    return {"submission_id": submission_id, "findings": pack_findings(found)}
