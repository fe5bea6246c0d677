"""Judges the running trials in each sweep, and lets a teacher stop one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from app.base.identity.actor import Actor
from app.core.errors import Conflict
from app.core.runtime import Db
from app.courses.classes.access import course_ids_of, need_visible
from app.courses.curriculum.models import Course
from app.courses.materials.halves import Half
from app.features.content import trials
from app.features.content.models import Trial, TrialStatus
from app.features.evolution.participants import participants_of
from engines.messages import Message
from engines.trial import Conclusion, Judgement, judge

# Only proof replaces a lesson, so the old one stays unless the revision is better.
ENDINGS = {
    Conclusion.FINISHED_MORE: (
        TrialStatus.BETTER,
        Message("trial_finished_more", "More learners finish the revision. Everyone has it now."),
    ),
    Conclusion.SCORED_HIGHER: (
        TrialStatus.BETTER,
        Message(
            "trial_scored_higher", "Learners score higher after the revision. Everyone has it now."
        ),
    ),
    Conclusion.FINISHED_LESS: (
        TrialStatus.WORSE,
        Message("trial_finished_less", "Fewer learners finish the revision, so it was withdrawn."),
    ),
    Conclusion.SCORED_LOWER: (
        TrialStatus.WORSE,
        Message(
            "trial_scored_lower", "Learners score lower after the revision, so it was withdrawn."
        ),
    ),
    Conclusion.MIXED: (
        TrialStatus.UNCLEAR,
        Message(
            "trial_mixed",
            "The revision did better in one way, but may do worse in another. "
            "The old lesson stays.",
        ),
    ),
    Conclusion.NO_DIFFERENCE: (
        TrialStatus.UNCLEAR,
        Message(
            "trial_no_difference",
            "The time ran out with no clear difference. The old lesson stays.",
        ),
    ),
    Conclusion.TOO_FEW: (
        TrialStatus.UNCLEAR,
        Message(
            "trial_too_few", "The time ran out with too few learners to tell. The old lesson stays."
        ),
    ),
}
HAS_ENDED = Message("trial_has_ended", "This trial has already ended. {reason}")


@dataclass(frozen=True)
class Look:
    trial_id: str
    course_id: str
    counted_from: datetime
    judgement: Judgement
    in_progress: int


def look_at_trials(db: Db, at: datetime) -> list[Look]:
    looks = []
    for trial in db.scalars(trials.RUNNING.order_by(Trial.course_id, Trial.id)).all():
        counted, in_progress = participants_of(db, trial, at)
        judgement = judge(counted, is_last_look=at >= trial.ends_at)
        looks.append(Look(trial.id, trial.course_id, trial.counted_from, judgement, in_progress))
    return looks


def save_looks(db: Db, looks: Sequence[Look], at: datetime) -> list[Trial]:
    """Store the figures, and end the trials that are decided. Returns those."""
    for course_id in dict.fromkeys(look.course_id for look in looks):
        db.need(Course, course_id, "course", lock=True)
        trials.follow_edits(db, course_id)
    ended = []
    for look in looks:
        trial, found = db.need(Trial, look.trial_id, "trial"), look.judgement
        # A teacher may have stopped or edited it while it was being measured.
        if trial.status != TrialStatus.RUNNING or trial.counted_from != look.counted_from:
            continue
        trial.finishing, trial.score = found.finishing, found.score
        trial.in_progress, trial.analyzed_at = look.in_progress, at
        if found.conclusion:
            status, reason = ENDINGS[found.conclusion]
            keep = Half.NEW if status is TrialStatus.BETTER else Half.OLD
            trials.end(db, trial, status, keep, reason)
            ended.append(trial)
    return ended


def stop_trial(db: Db, actor: Actor, workflow_id: str, keep: str) -> None:
    """End a trial with no verdict, and give everyone the "old" or the "new" version."""
    seen = need_visible(db, Trial, workflow_id, "trial", Trial.course_id.in_(course_ids_of(actor)))
    db.need(Course, seen.course_id, "course", lock=True)
    trial = db.need(Trial, workflow_id, "trial")
    if trial.status != TrialStatus.RUNNING:
        details = {"status": trial.status, "kept": trial.kept}
        raise Conflict(HAS_ENDED.format(reason=trial.reason), details, code="trial_ended")
    trials.stop(db, actor, trial, Half(keep))
