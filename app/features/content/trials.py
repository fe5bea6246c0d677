"""Starting and ending the trial of a revision. The sweep judges it.

Whatever changes a trial holds the lock on its course.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from hashlib import blake2b

from sqlalchemy import delete, select

from app.base.identity.actor import Actor
from app.base.webhooks.outbox import emit
from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db
from app.core.tables import encode_json
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Activity
from app.courses.materials.halves import Half
from app.courses.materials.models import SplitActivity
from app.courses.materials.publishing import activities_with_ids
from app.courses.quizzes.models import Quiz
from app.features.content import replacing
from app.features.content.models import Production, Trial, TrialStatus
from app.features.content.production import need_production, package_of
from app.features.content.settings import TrialSettings
from engines.messages import Message

RUNNING = select(Trial).filter_by(status=TrialStatus.RUNNING.value)
# A change to any of these makes it another lesson than the one that was being judged.
CONTENT = ("id", "type", "title", "skill_id", "body", "url", "quiz_id", "status")
STOPPED = {
    Half.NEW: Message("trial_kept_new", "A teacher stopped it, and gave everyone the revision."),
    Half.OLD: Message("trial_kept_old", "A teacher stopped it, and kept the old lesson."),
}
OLD_ARCHIVED = Message(
    "trial_old_archived", "A teacher archived the old lesson, so everyone has the revision."
)
NEW_ARCHIVED = Message(
    "trial_new_archived", "A teacher archived the revision, so everyone has the old lesson."
)


def kind_of(activity_type: str) -> str:
    """Only like is compared with like. Readings and videos are both lessons."""
    return "quizzes" if activity_type == "quiz" else "lessons"


def by_kind(activities: Iterable[Activity]) -> dict[str, list[Activity]]:
    return grouped(activities, lambda one: kind_of(one.type))


def start(
    db: Db, production: Production, old_ids: list[str], new_ids: list[str], kinds: list[str]
) -> None:
    """Give the old activities to one half, and the new to the other. Call it inside `editing`."""
    trial = Trial(
        id=production.id,
        course_id=production.course_id,
        knowledge_package_id=production.knowledge_package_id,
        skill_id=package_of(db, production).skill_id,
        old_activity_ids=old_ids,
        new_activity_ids=new_ids,
        kinds=kinds,
    )
    quizzes = replacing.drafted_quizzes(db, trial.activity_ids)
    rows = [
        {"activity_id": id, "half": half.value, "quiz_id": quizzes.get(id)}
        for half, ids in ((Half.OLD, old_ids), (Half.NEW, new_ids))
        for id in ids
    ]
    db.insert_many(SplitActivity, rows, course_id=trial.course_id, trial_id=trial.id)
    _count_from_now(db, trial, _digest(db, activities_with_ids(db, trial.activity_ids)))
    db.add(trial)


def running_trial(db: Db, package_id: str) -> Trial | None:
    return db.scalar(RUNNING.filter_by(knowledge_package_id=package_id))


def end(db: Db, trial: Trial, status: TrialStatus, keep: Half, reason: Message) -> None:
    """Give one version to everyone."""
    with editing(db, trial.course_id):
        production = need_production(db, trial.id)
        db.execute(delete(SplitActivity).filter_by(trial_id=trial.id))
        if keep is Half.NEW:
            old = activities_with_ids(db, trial.old_activity_ids)
            replacing.replace_old(db, production, [a.id for a in old if a.status == "active"])
        else:
            replacing.withdraw_new(db, production)
        trial.status, trial.kept, trial.reason = status.value, keep.value, reason
        trial.ended_at = now()
    about = ("course_id", "knowledge_package_id", "status", "kept")
    ended = {"workflow_id": trial.id} | {name: getattr(trial, name) for name in about}
    emit(db, "content.trial_ended", [ended])


def stop(db: Db, actor: Actor, trial: Trial, keep: Half) -> None:
    trial.stopped_by = actor.id
    end(db, trial, TrialStatus.STOPPED, keep, STOPPED[keep])


def follow_edits(db: Db, course_id: str) -> None:
    """Bring a locked course's trials into line with what teachers did to their activities.

    If a half is left without its lessons or quizzes, the trial ends. After any other change, the
    count starts again, so that no verdict rests on a text which is no longer there.
    """
    running = RUNNING.filter_by(course_id=course_id).execution_options(populate_existing=True)
    for trial in db.scalars(running).all():
        old = activities_with_ids(db, trial.old_activity_ids)
        new = activities_with_ids(db, trial.new_activity_ids)
        if _has_lost_a_kind(new, old):
            end(db, trial, TrialStatus.INTERRUPTED, Half.OLD, NEW_ARCHIVED)
        elif _has_lost_a_kind(old, new):
            end(db, trial, TrialStatus.INTERRUPTED, Half.NEW, OLD_ARCHIVED)
        elif (digest := _digest(db, [*old, *new])) != trial.digest:
            _count_from_now(db, trial, digest)


def _has_lost_a_kind(own: Sequence[Activity], other: Sequence[Activity]) -> bool:
    left = by_kind(one for one in own if one.status == "active")
    return bool((by_kind(own).keys() & by_kind(other).keys()) - left.keys())


def _count_from_now(db: Db, trial: Trial, digest: str) -> None:
    settings, at = db.settings.of(TrialSettings), now()
    trial.started_at = trial.started_at or at
    trial.digest, trial.counted_from = digest, at
    trial.counted_until = at + timedelta(days=settings.trial_days)
    trial.ends_at = trial.counted_until + timedelta(days=settings.trial_follow_up_days)
    trial.finishing = trial.score = trial.analyzed_at = None
    trial.in_progress = 0


def _digest(db: Db, activities: Sequence[Activity]) -> str:
    content = [
        [getattr(one, name) for name in CONTENT]
        + [one.quiz_id and db.need(Quiz, one.quiz_id, "quiz").paper_id]
        for one in sorted(activities, key=lambda one: one.id)
    ]
    return blake2b(encode_json(content), digest_size=12).hexdigest()
