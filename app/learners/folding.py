"""A learner's state is a fold of their evidence, in the order it was handed in.

New evidence is folded onto the stored state. Evidence that is late or changed replays the learner.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from app.core.collections import chunked
from app.core.session import Db
from app.learners import advice, milestones
from app.learners.courses import CourseModel, course_models
from app.learners.evidence import evidence_of
from app.learners.models import Diagnosis, MasteryChange
from app.learners.store import (
    Handed,
    Key,
    Learner,
    enlist,
    folded,
    handed,
    load_learners,
    save_states,
)
from engines.diagnosis import examine
from engines.evidence import Evidence
from engines.learner import LearnerState, fold
from engines.mastery import MasteryRules

# A replay holds its learners' whole histories in memory.
REPLAYED_AT_ONCE = 25


def fold_in(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Returns how many skills each submission bears on."""
    rules = db.settings.of(MasteryRules)
    submissions, evidence = handed(db, submission_ids), evidence_of(db, submission_ids)
    courses = course_models(db, (submission.course_id for submission in submissions))
    keys = {submission.learner for submission in submissions}
    enlist(db, keys)
    learners = load_learners(db, keys, lock=True)
    changes: list[dict[str, Any]] = []
    late: dict[Key, str] = {}
    for submission in submissions:
        learner, course = learners[submission.learner], courses[submission.course_id]
        if submission.id < learner.folded_through:
            late.setdefault(submission.learner, submission.id)
            changes.append({"submission_id": submission.id, "updates": [], "milestone": None})
        else:
            changes.append(_fold_one(learner, submission, evidence[submission.id], course, rules))
    db.insert_many(MasteryChange, changes)
    save_states(db, learners.values())
    replay(db, late)
    return {s.id: len({e.skill_ids for e in evidence[s.id]}) for s in submissions}


def replay(db: Db, since: Mapping[Key, str]) -> None:
    """Fold these learners again from their last sound milestone, and renew their current advice.

    `since` holds each one's first submission whose mastery changes and gaps are to be written
    again, or "" for all. A submission whose mastery step has not committed is left out.
    """
    for some in chunked(sorted(since), REPLAYED_AT_ONCE):
        _replay(db, {key: since[key] for key in some})


def _replay(db: Db, since: Mapping[Key, str]) -> None:
    rules = db.settings.of(MasteryRules)
    learners = load_learners(db, since.keys(), lock=True)
    courses = course_models(db, (course_id for _, course_id in since))
    starts = milestones.last_before(db, since)
    for key, learner in learners.items():
        learner.folded_through, learner.state = starts.get(key) or ("", LearnerState())
    earliest = min(learner.folded_through for learner in learners.values())
    history = [
        submission
        for submission in folded(db, since.keys(), after=earliest)
        if submission.id > learners[submission.learner].folded_through
    ]
    evidence = evidence_of(db, (submission.id for submission in history))
    changes, diagnoses = [], []
    for submission in history:
        learner, course = learners[submission.learner], courses[submission.course_id]
        change = _fold_one(learner, submission, evidence[submission.id], course, rules)
        if submission.id >= since[submission.learner]:
            findings = examine(learner.state, course.syllabus.graph, rules)
            changes.append(change)
            diagnoses.append({"submission_id": submission.id, "findings": findings})
    db.update_many(MasteryChange, changes)
    db.update_many(Diagnosis, diagnoses)
    replayed = [learner for learner in learners.values() if learner.folded_through]
    save_states(db, replayed)
    advice.mend_current(db, replayed)


def _fold_one(
    learner: Learner,
    submission: Handed,
    evidence: list[Evidence],
    course: CourseModel,
    rules: MasteryRules,
) -> dict[str, Any]:
    """Returns the submission's `MasteryChange`."""
    updates = fold(learner.state, submission.attempt(evidence), course.calibration, rules)
    learner.folded_through = submission.id
    milestone = milestones.to_keep(learner.state)
    return {"submission_id": submission.id, "updates": updates, "milestone": milestone}
