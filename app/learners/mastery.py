"""Keeps each learner's state equal to the result of applying their evidence, oldest first.

New evidence is applied to the stored state. When evidence arrives late or is corrected, the state
is computed again from the latest earlier snapshot. That is a replay.
"""

from collections.abc import Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import update as sql_update

from app.core.collections import chunked, grouped
from app.core.runtime import Db
from app.core.sql import in_list
from app.learners import gaps, recommendations, snapshots
from app.learners.courses import CourseModel, course_models
from app.learners.evidence import evidence_of
from app.learners.models import Diagnosis, MasteryChange, SkillStates, flagged
from app.learners.past_states import rewind
from app.learners.store import (
    Batch,
    Key,
    Learner,
    SubmissionRef,
    load_batch,
    load_learners,
    save_states,
)
from engines.diagnosis import Findings
from engines.evidence import Evidence
from engines.learner import apply_attempt
from engines.mastery import MasteryRules

# How many learners a replay holds in memory, and how many submissions' evidence.
REPLAYED_AT_ONCE, APPLIED_AT_ONCE = 250, 1000


def update(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Update mastery from each submission's evidence. Returns how many skills each one updated.

    The evidence of an exam whose results are withheld is left out until they are released.
    """
    batch = load_batch(db, submission_ids, create=True)
    counted = [one for one in batch.submissions if not one.evidence_withheld]
    evidence = evidence_of(db, (one.id for one in counted))
    changes, out_of_order = apply_evidence(db, batch._replace(submissions=counted), evidence)
    changes += [_no_change(s, left_out=True) for s in batch.submissions if s.evidence_withheld]
    db.insert_many(MasteryChange, changes)
    replay(db, out_of_order)
    return {s.id: len({e.skill_ids for e in evidence.get(s.id, ())}) for s in batch.submissions}


def apply_evidence(
    db: Db, batch: Batch, evidence: Mapping[str, list[Evidence]]
) -> tuple[list[dict[str, Any]], dict[Key, str]]:
    """Apply the batch's submissions to the states of its locked learners, and save the states.

    Returns each submission's `MasteryChange`, and each learner's first submission that is older
    than their state. The caller stores the changes, and then passes those out of order to `replay`.
    """
    rules = db.settings.of(MasteryRules)
    submissions, learners, courses = batch
    changes: list[dict[str, Any]] = []
    out_of_order: dict[Key, str] = {}
    for submission in submissions:
        learner, course = learners[submission.learner], courses[submission.course_id]
        if submission.id < learner.last_submission_id:
            out_of_order.setdefault(submission.learner, submission.id)
            changes.append(_no_change(submission, left_out=False))
        else:
            changes.append(_apply_one(learner, submission, evidence[submission.id], course, rules))
    save_states(db, learners.values())
    return changes, out_of_order


def replay(db: Db, since: Mapping[Key, str]) -> None:
    """Compute these learners' states again, and correct their current recommendations.

    `since` holds each one's first submission whose mastery changes and gaps are to be written
    again, or "" for all. A submission whose mastery step has not committed is left out.
    """
    for some in chunked(sorted(since), REPLAYED_AT_ONCE):
        _replay(db, {key: since[key] for key in some})


def _replay(db: Db, since: Mapping[Key, str]) -> None:
    rules = db.settings.of(MasteryRules)
    learners = load_learners(db, since.keys(), lock=True)
    courses = course_models(db, (course_id for _, course_id in since))
    history = sorted(rewind(db, learners, since), key=attrgetter("student_id"))
    latest: dict[Key, Findings] = {}
    for some in chunked(history, APPLIED_AT_ONCE):
        evidence, changes, diagnoses = evidence_of(db, (one.id for one in some)), [], []
        for submission in some:
            id, key = submission.id, submission.learner
            learner, course = learners[key], courses[submission.course_id]
            change = _apply_one(learner, submission, evidence[id], course, rules)
            if id >= since[key]:
                latest[key] = found = gaps.find(learner, course, rules)
                changes.append(change)
                diagnoses.append(gaps.row(id, found))
        db.update_many(MasteryChange, changes)
        db.update_many(Diagnosis, diagnoses)
    replayed = [learner for learner in learners.values() if learner.last_submission_id]
    save_states(db, replayed)
    _clear_outdated(db, [key for key in since if not since[key]])
    recommendations.fix_current(db, replayed, latest)


def _clear_outdated(db: Db, keys: list[Key]) -> None:
    outdated = sql_update(SkillStates).where(flagged(SkillStates.outdated))
    for course_id, own in grouped(keys, itemgetter(1)).items():
        theirs = in_list(SkillStates.student_id, (student_id for student_id, _ in own))
        db.execute(outdated.filter_by(course_id=course_id).where(theirs).values(outdated=False))


def _apply_one(
    learner: Learner,
    submission: SubmissionRef,
    evidence: list[Evidence],
    course: CourseModel,
    rules: MasteryRules,
) -> dict[str, Any]:
    """Apply a submission to its learner's state, and return its `MasteryChange`."""
    updates = apply_attempt(learner.state, submission.attempt(evidence), course.calibration, rules)
    learner.last_submission_id = submission.id
    snapshot = snapshots.take_if_due(learner.state)
    id = submission.id
    return {"submission_id": id, "updates": updates, "milestone": snapshot, "left_out": False}


def _no_change(submission: SubmissionRef, *, left_out: bool) -> dict[str, Any]:
    return {"submission_id": submission.id, "updates": [], "milestone": None, "left_out": left_out}
