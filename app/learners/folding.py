"""A learner's state is a fold of their evidence, in the order it was handed in.

New evidence is folded onto the stored state. Evidence that is late or changed replays the learner.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from app.core.collections import chunked
from app.core.runtime import Db
from app.learners import recommendations, snapshots
from app.learners.courses import CourseModel, course_models
from app.learners.evidence import evidence_of
from app.learners.models import Diagnosis, MasteryChange, SkillStates
from app.learners.past_states import rewind
from app.learners.store import (
    Key,
    Learner,
    SubmissionRef,
    enlist,
    load_learners,
    save_states,
    submission_refs,
)
from engines.diagnosis import examine
from engines.evidence import Evidence
from engines.learner import fold
from engines.mastery import MasteryRules

# A replay holds its learners' whole histories in memory.
REPLAYED_AT_ONCE = 25


def fold_in(db: Db, submission_ids: Sequence[str]) -> dict[str, int]:
    """Returns how many skills each submission updated. One that is withheld is left out."""
    submissions = submission_refs(db, submission_ids)
    counted = [submission for submission in submissions if not submission.evidence_withheld]
    evidence = evidence_of(db, (submission.id for submission in counted))
    keys = {submission.learner for submission in submissions}
    enlist(db, keys)
    learners = load_learners(db, keys, lock=True)
    changes, late = fold_onto(db, learners, counted, evidence)
    changes += [_no_change(s, left_out=True) for s in submissions if s.evidence_withheld]
    db.insert_many(MasteryChange, changes)
    replay(db, late)
    return {s.id: len({e.skill_ids for e in evidence.get(s.id, ())}) for s in submissions}


def fold_onto(
    db: Db,
    learners: Mapping[Key, Learner],
    submissions: Sequence[SubmissionRef],
    evidence: Mapping[str, list[Evidence]],
) -> tuple[list[dict[str, Any]], dict[Key, str]]:
    """Add submissions to the states of locked learners, and save the states.

    Returns each submission's `MasteryChange`, and each learner's first submission that is older
    than their state. The caller stores the changes, and then passes the late ones to `replay`.
    """
    rules = db.settings.of(MasteryRules)
    courses = course_models(db, (submission.course_id for submission in submissions))
    changes: list[dict[str, Any]] = []
    late: dict[Key, str] = {}
    for submission in submissions:
        learner, course = learners[submission.learner], courses[submission.course_id]
        if submission.id < learner.folded_through:
            late.setdefault(submission.learner, submission.id)
            changes.append(_no_change(submission, left_out=False))
        else:
            changes.append(_fold_one(learner, submission, evidence[submission.id], course, rules))
    save_states(db, learners.values())
    return changes, late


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
    history = rewind(db, learners, since)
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
    whole = [{"student_id": key[0], "course_id": key[1]} for key in since if not since[key]]
    db.update_many(SkillStates, whole, outdated=False)
    recommendations.mend_current(db, replayed)


def _fold_one(
    learner: Learner,
    submission: SubmissionRef,
    evidence: list[Evidence],
    course: CourseModel,
    rules: MasteryRules,
) -> dict[str, Any]:
    """Returns the submission's `MasteryChange`."""
    updates = fold(learner.state, submission.attempt(evidence), course.calibration, rules)
    learner.folded_through = submission.id
    milestone = snapshots.to_keep(learner.state)
    return _no_change(submission, left_out=False) | {"updates": updates, "milestone": milestone}


def _no_change(submission: SubmissionRef, *, left_out: bool) -> dict[str, Any]:
    return {"submission_id": submission.id, "updates": [], "milestone": None, "left_out": left_out}
