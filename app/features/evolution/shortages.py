"""Finds the skills that lack material, from whom practice has had to send to their teacher."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, select

from app.base.workflows.definition import Run
from app.core.clock import earliest_id, now
from app.core.collections import grouped
from app.core.runtime import Db, Runtime
from app.core.sql import in_list
from app.courses.curriculum.models import Course, Skill
from app.courses.quizzes.models import QuestionVersion
from app.courses.syllabus import syllabus_of
from app.features.content.models import DraftActivity, Production, Stage
from app.features.evolution.settings import EvolutionSettings
from app.features.practice.models import PracticeStep, Referral

REFERRALS = (
    select(Referral.skill_id, Referral.course_id, Referral.is_stuck, Referral.asked_at)
    .join(Skill, Skill.id == Referral.skill_id)
    .join(Course, Course.id == Skill.course_id)
    .where(~Skill.retired, ~Course.retired)
)


@dataclass(frozen=True)
class ShortSkill:
    skill_id: str
    course_id: str
    learners: int
    # When each learner was sent to the teacher, by the type of draft that would have helped.
    sent: dict[str, list[datetime]]
    # The types that too many learners lacked.
    lacks: list[str]

    def sent_since(self, moment: datetime) -> int:
        return sum(at > moment for type in self.lacks for at in self.sent[type])


def find_short_skills(runtime: Runtime, run: Run) -> list[ShortSkill]:
    """Those that held up the most learners come first."""
    since = now() - timedelta(days=run.input["time_window_days"])
    settings = runtime.settings.of(EvolutionSettings)
    with runtime.reading(run.organization_id) as db:
        rows = db.execute(REFERRALS.where(Referral.asked_at > since))
        by_skill = grouped(rows, lambda row: row.skill_id)
        suspects = {
            id: own for id, own in by_skill.items() if len(own) >= settings.shortage_min_learners
        }
        if not suspects:
            return []
        learners = _learners(db, suspects, since)
        courses = {id: own[0].course_id for id, own in suspects.items()}
        questions, readings = _newest_questions(db, courses), _newest_readings(db, suspects)
    found = []
    for id, own in suspects.items():
        # A learner who was sent before the newest material came says nothing about it.
        sent = {
            "practice": _times(own, is_stuck=False, after=questions.get(id, since)),
            "reading": _times(own, is_stuck=True, after=readings.get(id, since)),
        }
        # Old sessions are deleted, while their referrals stay.
        total = max(learners.get(id, 0), len(own))
        if lacks := [type for type in sent if _are_too_many(len(sent[type]), total, settings)]:
            found.append(ShortSkill(id, courses[id], total, sent, lacks))
    return sorted(found, key=lambda one: (-one.sent_since(since), one.skill_id))


def _are_too_many(sent: int, learners: int, settings: EvolutionSettings) -> bool:
    return sent >= settings.shortage_min_learners and sent / learners >= settings.shortage_min_share


def _times(referrals: Sequence[Any], *, is_stuck: bool, after: datetime) -> list[datetime]:
    return [one.asked_at for one in referrals if one.is_stuck == is_stuck and one.asked_at > after]


def _learners(db: Db, skill_ids: Collection[str], since: datetime) -> dict[str | None, int]:
    counts = (
        select(PracticeStep.skill_id, func.count(PracticeStep.student_id.distinct()))
        .where(PracticeStep.id > earliest_id("step", since))
        .where(in_list(PracticeStep.skill_id, skill_ids))
        .group_by(PracticeStep.skill_id)
    )
    return {skill_id: count for skill_id, count in db.execute(counts)}  # noqa: C416


def _newest_questions(db: Db, courses: dict[str, str]) -> dict[str, datetime]:
    """When each skill last got a question that practice may ask. `courses` is by skill."""
    offered = {id: syllabus_of(db, id).sharing.for_practice(now()) for id in set(courses.values())}
    skills = {one.id: id for id in courses for one in offered[courses[id]].get(id, ())}
    firsts = (
        select(QuestionVersion.question_id, QuestionVersion.created_at)
        .where(QuestionVersion.version == 1, in_list(QuestionVersion.question_id, skills))
        .order_by(QuestionVersion.created_at)
    )
    return {skills[question_id]: at for question_id, at in db.execute(firsts)}


def _newest_readings(db: Db, skill_ids: Collection[str]) -> dict[str, datetime]:
    """When a drafted reading was last published on each skill."""
    published = (
        select(Production.skill_id, Production.published_at)
        .join_from(Production, DraftActivity)
        .where(Production.stage == Stage.PUBLISHED.value, in_list(Production.skill_id, skill_ids))
        .where(DraftActivity.type == "reading", ~DraftActivity.discarded)
        .order_by(Production.published_at)
    )
    return {skill_id: at for skill_id, at in db.execute(published) if at}
