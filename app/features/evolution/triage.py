"""The sweep's second step: which weak packages to revise now, and why not the others."""

from dataclasses import asdict, dataclass
from datetime import timedelta

from sqlalchemy import func, select

from app.base.llm.settings import LlmSettings, ModelRole
from app.base.workflows.definition import Outcome, Run, Then
from app.core.clock import new_id, now
from app.core.collections import grouped
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Activity, Course, KnowledgePackage
from app.features.content import production, trials
from app.features.content.models import STAGE_WORDS, Stage
from app.features.evolution.models import ContentAnalytics, Finding, Result, TelemetryEvent
from app.features.evolution.settings import EvolutionSettings
from engines.content_health import Verdict
from engines.messages import Message

# What a sweep did about a package, and why.
Resolution = tuple[Result, str]
OPEN_RUN: Resolution = (
    Result.OPEN_RUN,
    Message("sweep_open_run", "New lessons for it are already being drafted or reviewed."),
)
NO_MODEL: Resolution = (
    Result.NEEDS_PERSON,
    Message("sweep_no_model", "No model is configured, so a person should revise it."),
)
MODEL_FAILED: Resolution = (
    Result.NEEDS_PERSON,
    Message("sweep_model_failed", "The model lately failed at it, so a person should revise it."),
)
OVER_CAP: Resolution = (
    Result.DEFERRED,
    Message("sweep_over_cap", "Weaker packages came first. The next sweep will look again."),
)
IN_TRIAL: Resolution = (
    Result.IN_TRIAL,
    Message("sweep_in_trial", "A revision of it is being tried on half of the learners."),
)
COOLDOWN = Message("sweep_cooldown", "A revision was proposed lately. It rests until {day}.")
NOT_KEPT = Message("sweep_not_kept", "Its last proposal was {stage}. It rests until {day}.")
NO_NEW_EVIDENCE = Message(
    "sweep_no_new_evidence",
    "The last proposal was turned down, and only {learners} learners have come since.",
)

WEAK = (
    select(Activity.knowledge_package_id, Activity.id, ContentAnalytics.dropout_rate)
    .join_from(ContentAnalytics, Activity)
    .join_from(Activity, KnowledgePackage)
    .join(Course, Course.id == Activity.course_id)
    .where(ContentAnalytics.verdict == Verdict.REVISE.value, Activity.status == "active")
    .where(~KnowledgePackage.retired, ~Course.retired)
    .order_by(ContentAnalytics.dropout_lower_bound.desc(), Activity.id)
)


@dataclass(frozen=True)
class WeakPackage:
    knowledge_package_id: str
    activity_ids: list[str]
    dropout_rate: float


def choose_packages(db: Db, run: Run) -> Outcome:
    has_model = db.settings.of(LlmSettings).endpoint(ModelRole.EVOLVER) is not None
    cap = db.settings.of(EvolutionSettings).max_proposals_per_sweep
    found = grouped(db.execute(WEAK), lambda row: row.knowledge_package_id)
    chosen: list[WeakPackage] = []
    for package_id, rows in found.items():
        weak = WeakPackage(package_id, [row.id for row in rows], max(r.dropout_rate for r in rows))
        if resolution := _reason_to_skip(db, weak):
            add_finding(db, run, weak, resolution)
        elif not has_model or len(chosen) >= cap:
            add_finding(db, run, weak, OVER_CAP if has_model else NO_MODEL)
        else:
            chosen.append(weak)
    summary = f"{len(found)} package(s) need revision; a model will revise {len(chosen)} now."
    if chosen:
        return Outcome(summary, context={"to_evolve": [asdict(weak) for weak in chosen]})
    return Outcome(summary, output=sweep_output(db, run), then=Then.FINISH)


def add_finding(db: Db, run: Run, weak: WeakPackage, resolution: Resolution) -> Finding:
    result, reason = resolution
    finding = Finding(
        id=new_id("fnd"), sweep_id=run.id, result=result.value, reason=reason, **asdict(weak)
    )
    db.add(finding)
    return finding


def sweep_output(db: Db, run: Run) -> dict[str, object]:
    findings = db.scalars(select(Finding).filter_by(sweep_id=run.id).order_by(Finding.id)).all()
    shown = ("knowledge_package_id", "result", "reason", "version_number", "production_id")
    return {
        "status": "evolution_completed" if findings else "no_evolution_needed",
        "evolved_count": sum(each.result == Result.PROPOSED for each in findings),
        "packages": [{name: getattr(each, name) for name in shown} for each in findings],
    }


def _reason_to_skip(db: Db, weak: WeakPackage) -> Resolution | None:
    if trials.running_trial(db, weak.knowledge_package_id):
        return IN_TRIAL
    if production.has_open_run(db, weak.knowledge_package_id):
        return OPEN_RUN
    settings = db.settings.of(EvolutionSettings)
    cooldown = timedelta(days=settings.evolution_cooldown_days)
    failures = select(Finding.id).where(Finding.asked_model, Finding.created_at > now() - cooldown)
    failures = failures.filter_by(
        knowledge_package_id=weak.knowledge_package_id, result=Result.NEEDS_PERSON.value
    )
    if db.scalar(failures.limit(1)):
        return MODEL_FAILED
    if not (last := production.last_proposal(db, weak.knowledge_package_id)):
        return None
    ended = last.closed_at or last.created_at
    if (until := ended + cooldown) > now():
        day = until.date().isoformat()
        if last.stage in (Stage.REJECTED, Stage.ROLLED_BACK, Stage.CANCELLED):
            return Result.COOLDOWN, NOT_KEPT.format(stage=STAGE_WORDS[last.stage], day=day)
        return Result.COOLDOWN, COOLDOWN.format(day=day)
    if last.stage in (Stage.REJECTED, Stage.ROLLED_BACK):
        learners = select(func.count(TelemetryEvent.student_id.distinct())).where(
            in_list(TelemetryEvent.activity_id, weak.activity_ids),
            TelemetryEvent.occurred_at > ended,
        )
        if (since := db.scalar(learners) or 0) < settings.new_learners_after_rejection:
            return Result.NO_NEW_EVIDENCE, NO_NEW_EVIDENCE.format(learners=since)
    return None
