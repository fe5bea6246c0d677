"""Has material drafted for the skills that lack it, or records why it does not."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, select

from app.base.identity.actor import Actor
from app.base.workflows.definition import Outcome, Run
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status
from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import KnowledgePackage
from app.courses.syllabus import syllabus_of
from app.features.content import additions, production, trials
from app.features.content.models import Production, Stage
from app.features.evolution.models import Result, Shortage
from app.features.evolution.settings import EvolutionSettings
from app.features.evolution.shortages import ShortSkill
from app.features.evolution.triage import Resolution, choose_packages
from engines.messages import Message

# If learners are stuck after this many lessons, one more is unlikely to be what they need.
MOST_LESSONS = 3

STARTED: Resolution = (
    Result.PROPOSED,
    Message("shortage_proposed", "A model was asked for more material, for a person to approve."),
)
OPEN_RUN: Resolution = (
    Result.OPEN_RUN,
    Message("shortage_open_run", "More material for it was already being drafted or reviewed."),
)
LESSONS_COMING: Resolution = (
    Result.OPEN_RUN,
    Message("shortage_lessons_coming", "Its lessons are being revised or tried. That comes first."),
)
NO_PACKAGE: Resolution = (
    Result.NEEDS_PERSON,
    Message("shortage_no_package", "It has no knowledge package to draft from."),
)
NO_MODEL: Resolution = (
    Result.NEEDS_PERSON,
    Message("shortage_no_model", "No model is configured, so a person should write more for it."),
)
FAILED: Resolution = (
    Result.NEEDS_PERSON,
    Message("shortage_failed", "Drafting more material failed. A teacher can ask for it again."),
)
ENOUGH_LESSONS: Resolution = (
    Result.NEEDS_PERSON,
    Message("shortage_enough_lessons", "It has several lessons already. A teacher should look."),
)
NO_NEW_EVIDENCE: Resolution = (
    Result.NO_NEW_EVIDENCE,
    Message(
        "shortage_no_new_evidence",
        "The last drafts were turned down, and few learners have been held up since.",
    ),
)
OVER_CAP: Resolution = (
    Result.DEFERRED,
    Message("shortage_over_cap", "Other skills came first. The next sweep will look again."),
)
COOLDOWN = Message("shortage_cooldown", "Material was proposed lately. It rests until {day}.")


@dataclass(frozen=True)
class Case:
    skill: ShortSkill
    package: KnowledgePackage | None
    # The skill's latest addition, with its workflow's status.
    last_run: Any
    is_being_revised: bool


def choose_and_supply(db: Db, run: Run) -> Outcome:
    """The sweep's second step. Revisions are chosen first, since a new lesson waits for them."""
    outcome = choose_packages(db, run)
    chosen = outcome.context["to_evolve"] if outcome.context else ()
    started = _supply(db, run.prepared, {weak["knowledge_package_id"] for weak in chosen})
    if short := len(run.prepared):
        supplied = f"{short} skill(s) lack material; a model will draft it for {started} now."
        outcome.summary = f"{outcome.summary} {supplied}"
    return outcome


def _supply(db: Db, skills: Sequence[ShortSkill], packages_to_revise: Collection[str]) -> int:
    """Replace the list of shortages. Returns the number of runs that were started."""
    cap, started = db.settings.of(EvolutionSettings).max_proposals_per_sweep, 0
    rows = []
    for case in _cases(db, skills, packages_to_revise):
        run_id = case.last_run and case.last_run.id
        types = [type for type in case.skill.lacks if not _obstacle(db, case, type)]
        resolution = _reason_to_wait(db, case)
        if not resolution and not types:
            resolution = _obstacle(db, case, case.skill.lacks[0])
        if not resolution and case.package and started < cap:
            actor = Actor.operator(db.organization_id)
            run_id = additions.start(db, actor, case.package, "evolution", types)
            resolution = STARTED if run_id else OPEN_RUN
            started += bool(run_id)
        rows.append(_row(case, resolution or OVER_CAP, run_id))
    db.execute(delete(Shortage))
    db.flush()
    db.insert_many(Shortage, rows, analyzed_at=now())
    return started


def _cases(db: Db, skills: Sequence[ShortSkill], to_revise: Collection[str]) -> list[Case]:
    ids = [one.skill_id for one in skills]
    in_use = select(KnowledgePackage).where(
        in_list(KnowledgePackage.skill_id, ids), ~KnowledgePackage.retired
    )
    # Of several packages on one skill, the first is drafted from.
    last_first = in_use.order_by(KnowledgePackage.position.desc())
    packages = {one.skill_id: one for one in db.scalars(last_first)}
    runs = db.execute(
        select(Production.id, Production.skill_id, Production.is_addition, Production.stage)
        .add_columns(Production.closed_at, Workflow.status, Workflow.updated_at)
        .join_from(Production, Workflow, Workflow.id == Production.id)
        .where(in_list(Production.skill_id, ids))
        .order_by(Production.id)
    ).all()
    last_runs = {run.skill_id: run for run in runs if run.is_addition}
    revised = {run.skill_id for run in runs if not run.is_addition and _is_under_way(run)}
    revised |= {trial.skill_id for trial in db.scalars(trials.RUNNING)}
    revised |= {id for id, package in packages.items() if package.id in to_revise}
    return [
        Case(one, packages.get(id), last_runs.get(id), id in revised)
        for id, one in zip(ids, skills, strict=True)
    ]


def _is_under_way(run: Any) -> bool:
    return not run.closed_at and run.status != Status.FAILED


def _reason_to_wait(db: Db, case: Case) -> Resolution | None:
    if not case.package:
        return NO_PACKAGE
    if (last := case.last_run) and _is_under_way(last):
        return OPEN_RUN
    if not production.has_generator(db):
        return NO_MODEL
    if not last:
        return None
    settings, ended = db.settings.of(EvolutionSettings), last.closed_at or last.updated_at
    if (until := ended + timedelta(days=settings.evolution_cooldown_days)) > now():
        rests = Result.COOLDOWN, COOLDOWN.format(day=until.date().isoformat())
        return rests if last.closed_at else FAILED
    was_turned_down = last.stage in (Stage.REJECTED, Stage.ROLLED_BACK)
    if was_turned_down and case.skill.sent_since(ended) < settings.shortage_min_learners:
        return NO_NEW_EVIDENCE
    return None


def _obstacle(db: Db, case: Case, type: str) -> Resolution | None:
    """Why a draft of this type would not help."""
    syllabus, skill_id = syllabus_of(db, case.skill.course_id), case.skill.skill_id
    if type == "practice":
        is_drawn = additions.is_drawn_by_graded_quiz(syllabus, skill_id)
        return (Result.NEEDS_PERSON, additions.DRAWN_BY_A_QUIZ) if is_drawn else None
    if case.is_being_revised:
        return LESSONS_COMING
    lessons = syllabus.library.lessons_by_skill.get(skill_id, ())
    return ENOUGH_LESSONS if len(lessons) >= MOST_LESSONS else None


def _row(case: Case, resolution: Resolution, run_id: str | None) -> dict[str, Any]:
    skill, (result, reason) = case.skill, resolution
    return {
        "skill_id": skill.skill_id,
        "knowledge_package_id": case.package and case.package.id,
        "learners": skill.learners,
        "ran_out": len(skill.sent["practice"]),
        "stuck": len(skill.sent["reading"]),
        "lacks": skill.lacks,
        "result": result.value,
        "reason": reason,
        "production_id": run_id,
    }
