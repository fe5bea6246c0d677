"""A learner's state as it was at an earlier point in their history."""

from collections.abc import Mapping
from dataclasses import replace

from app.core.collections import chunked, grouped
from app.core.runtime import Db
from app.learners import snapshots
from app.learners.documents import decode_state, encode_state
from app.learners.evidence import evidence_of
from app.learners.store import Batch, Key, Learner, SubmissionRef, applied_submissions
from engines.learner import LearnerState, apply_attempt
from engines.mastery import MasteryRules

REWOUND_AT_ONCE = 50


def rewind(
    db: Db, learners: Mapping[Key, Learner], before: Mapping[Key, str]
) -> list[SubmissionRef]:
    """Set each learner back to their last snapshot before a submission, in memory.

    Returns the submissions that were applied after those snapshots, oldest first.
    """
    starts = snapshots.last_before(db, before)
    for key, learner in learners.items():
        learner.last_submission_id, learner.state = starts.get(key) or ("", LearnerState())
    without = [key for key in learners if key not in starts]
    found = applied_submissions(db, set(without)) if without else []
    # Each group is read from its earliest snapshot on, so those of about one age go together.
    for some in chunked(sorted(starts, key=lambda key: starts[key][0]), REWOUND_AT_ONCE):
        read = applied_submissions(db, set(some), after=starts[some[0]][0])
        found += [one for one in read if one.id > starts[one.learner][0]]
    return sorted(found)


def learners_after(db: Db, batch: Batch) -> dict[str, Learner]:
    """For each submission, return its learner as they were just after it.

    That is the stored state, which costs nothing more, unless a later submission is in it already.
    """
    found = {one.id: batch.learners[one.learner] for one in batch.submissions}
    overtaken = [one for one in batch.submissions if one.id < found[one.id].last_submission_id]
    return found | _rebuild(db, batch._replace(submissions=overtaken)) if overtaken else found


def _rebuild(db: Db, batch: Batch) -> dict[str, Learner]:
    rules = db.settings.of(MasteryRules)
    own = grouped(batch.submissions, lambda submission: submission.learner)
    past = {key: replace(batch.learners[key]) for key in own}
    since = rewind(db, past, {key: submissions[0].id for key, submissions in own.items()})
    counted = {one.id: one for one in since if one.id <= own[one.learner][-1].id}
    evidence = evidence_of(db, counted)
    wanted, found = {one.id: one for one in batch.submissions}, {}
    for id, one in sorted((counted | wanted).items()):
        learner, calibration = past[one.learner], batch.courses[one.course_id].calibration
        if id in counted:
            apply_attempt(learner.state, one.attempt(evidence[id]), calibration, rules)
        if id in wanted:
            found[id] = replace(learner, state=decode_state(encode_state(learner.state)))
    return found
