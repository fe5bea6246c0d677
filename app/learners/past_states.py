"""A learner's state as it was at an earlier point in their history."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace

from app.core.collections import grouped
from app.core.runtime import Db
from app.learners import snapshots
from app.learners.courses import CourseModel
from app.learners.evidence import evidence_of
from app.learners.store import Key, Learner, SubmissionRef, folded
from engines.learner import LearnerState, fold
from engines.mastery import MasteryRules


def rewind(
    db: Db, learners: Mapping[Key, Learner], before: Mapping[Key, str]
) -> list[SubmissionRef]:
    """Set each learner back to their last milestone before a submission, in memory.

    Returns the submissions that were folded after those milestones, in the order handed in.
    """
    starts = snapshots.last_before(db, before)
    for key, learner in learners.items():
        learner.folded_through, learner.state = starts.get(key) or ("", LearnerState())
    earliest = min(learner.folded_through for learner in learners.values())
    return [
        submission
        for submission in folded(db, learners.keys(), after=earliest)
        if submission.id > learners[submission.learner].folded_through
    ]


def learners_after(
    db: Db,
    submissions: Sequence[SubmissionRef],
    learners: Mapping[Key, Learner],
    courses: Mapping[str, CourseModel],
) -> dict[str, Learner]:
    """For each submission, its learner as they stood just after it.

    That is the stored state, which costs nothing more, unless later work is already folded in.
    """
    found = {submission.id: learners[submission.learner] for submission in submissions}
    overtaken = [one for one in submissions if one.id < found[one.id].folded_through]
    return found | _fold_again(db, overtaken, learners, courses) if overtaken else found


def _fold_again(
    db: Db,
    submissions: Sequence[SubmissionRef],
    learners: Mapping[Key, Learner],
    courses: Mapping[str, CourseModel],
) -> dict[str, Learner]:
    rules = db.settings.of(MasteryRules)
    wanted = grouped(submissions, lambda submission: submission.learner)
    past = {key: replace(learners[key]) for key in wanted}
    since = rewind(db, past, {key: own[0].id for key, own in wanted.items()})
    needed = [one for one in since if one.id <= wanted[one.learner][-1].id]
    evidence = evidence_of(db, (one.id for one in needed))
    histories = grouped(needed, lambda one: one.learner)
    found = {}
    for key, learner in past.items():
        history, calibration = deque(histories.get(key, ())), courses[learner.course_id].calibration
        for submission in wanted[key]:
            while history and history[0].id <= submission.id:
                one = history.popleft()
                fold(learner.state, one.attempt(evidence[one.id]), calibration, rules)
            found[submission.id] = replace(learner, state=learner.state.copy())
    return found
