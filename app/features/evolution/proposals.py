"""The sweep's last step, once for each package: propose a version and start its production."""

from dataclasses import dataclass

from app.base.identity.actor import Actor
from app.base.llm.faults import ModelFault
from app.base.llm.service import model_for
from app.base.llm.settings import ModelRole
from app.base.workflows import service as workflows
from app.base.workflows.definition import Outcome, Run, Then
from app.core.runtime import Db, Runtime
from app.courses.curriculum.models import Course, KnowledgePackage
from app.courses.materials.packages import need_version, propose_version
from app.features.content import production
from app.features.content.package import PackageContent
from app.features.evolution import symptoms, triage
from app.features.evolution.evolver import Proposal, propose
from app.features.evolution.models import Result
from app.features.evolution.triage import Resolution, WeakPackage
from engines.messages import Message

EVOLVE = "Evolve K-Pack"
# In a checkpoint's label, between the step's name and the package's title.
FOR_PACKAGE = " for "
RETRIES = 2
# These faults concern one package. Any other is the endpoint's, and fails the whole sweep.
HOPELESS = ("refusal", "too_long")
UNUSABLE = ("truncated", "invalid_json", "invalid_output")
CHANGED: Resolution = (
    Result.DEFERRED,
    Message("sweep_package_changed", "The package was changed while the model worked on it."),
)
GAVE_NOTHING = Message("sweep_model_unusable", "A person should revise it. {fault}")


@dataclass(frozen=True)
class Revision:
    from_version: int
    proposal: Proposal


def ask_evolver(runtime: Runtime, run: Run) -> Revision | Resolution:
    weak = WeakPackage(**run.context["to_evolve"][0])
    if not (model := model_for(runtime, run, ModelRole.EVOLVER)):
        return triage.NO_MODEL
    with runtime.reading(run.organization_id) as db:
        package = _package(db, weak)
        content = PackageContent.read(need_version(db, package.id, package.current_version).content)
        locale = db.need(Course, package.course_id, "course").locale
        activities = symptoms.weak_activities(db, weak.activity_ids)
        wrong_answers = symptoms.common_wrong_answers(db, package)
    try:
        return Revision(
            package.current_version, propose(model, content, locale, activities, wrong_answers)
        )
    except ModelFault as fault:
        # One package that the model cannot manage must not hold up the rest, day after day.
        if fault.kind in HOPELESS or (fault.kind in UNUSABLE and run.retry_count >= RETRIES):
            return Result.NEEDS_PERSON, GAVE_NOTHING.format(fault=fault.message)
        raise


def save_proposal(db: Db, run: Run) -> Outcome:
    first, *rest = run.context["to_evolve"]
    weak = WeakPackage(**first)
    resolution = run.prepared
    if isinstance(resolution, Revision):
        resolution = _start(db, run, weak, resolution)
    if resolution:
        triage.add_finding(db, run, weak, resolution).asked_model = resolution != triage.NO_MODEL
    return Outcome(
        warnings=[resolution[1]] if resolution else (),
        context={"to_evolve": rest},
        output=triage.sweep_output(db, run),
        then=EVOLVE if rest else Then.FINISH,
        label=f"{EVOLVE}{FOR_PACKAGE}{_package(db, weak).title}",
    )


def _start(db: Db, run: Run, weak: WeakPackage, revision: Revision) -> Resolution | None:
    actor, proposal = Actor.operator(db.organization_id), revision.proposal
    if production.has_open_run(db, weak.knowledge_package_id):
        return triage.OPEN_RUN
    # Workflow rows are locked before the course, whose lock keeps version numbers unique.
    workflows.cancel_if_failed(db, actor, production.WORKFLOW, weak.knowledge_package_id)
    db.need(Course, _package(db, weak).course_id, "course", lock=True)
    package = _package(db, weak)
    if package.current_version != revision.from_version or package.retired:
        return CHANGED
    if not (workflow_id := production.open_run(db, package, "evolution")):
        return triage.OPEN_RUN
    content = need_version(db, package.id, revision.from_version).content | proposal.content.notes()
    number = propose_version(db, actor, package.id, content, proposal.reason)
    production.plan(db, actor, workflow_id, package, number, weak.activity_ids)
    finding = triage.add_finding(db, run, weak, (Result.PROPOSED, proposal.reason))
    finding.version_number, finding.production_id = number, workflow_id
    finding.asked_model = True
    return None


def _package(db: Db, weak: WeakPackage) -> KnowledgePackage:
    return db.need(KnowledgePackage, weak.knowledge_package_id, "knowledge package")
