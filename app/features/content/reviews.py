"""What a reviewer reads: the queue, and one run's drafts beside what they would replace."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Row, func, select

from app.base.identity.actor import Actor, Role
from app.base.llm.service import tokens_used
from app.base.workflows.models import Workflow
from app.core.clock import now
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import constant, in_list
from app.courses.classes.access import course_ids_of, need_course
from app.courses.curriculum.models import Course, KnowledgePackage, KnowledgePackageVersion, Skill
from app.courses.materials.packages import need_version
from app.courses.quizzes.forms import LISTED_FORMS
from app.courses.quizzes.models import Question, QuizSlot
from app.courses.syllabus import syllabus_of
from app.features.content.additions import DRAWN_BY_A_QUIZ, is_drawn_by_graded_quiz
from app.features.content.drafts import INSTANCES_SHOWN, instances
from app.features.content.models import (
    Action,
    Decision,
    DraftActivity,
    OutlineConcept,
    OutlineMiniConcept,
    Production,
    QualityReview,
    Stage,
    Trial,
)
from app.features.content.production import (
    IS_ARCHIVED,
    PACKAGE_ARCHIVED,
    drafts_of,
    need_production,
    package_of,
)
from app.features.content.publication import KEPT, kinds_to_try, replaced_by
from app.features.content.rounds import NO_CRITIC, NO_GENERATOR, PASSED
from app.features.content.secret_copies import REPEATS_A_SECRET, repeats_a_secret
from engines.checking.checker import Checker
from engines.checking.findings import Finding
from engines.messages import Message
from engines.quality_gate import Flag

OUTCOMES = {is_passed: outcome.value for outcome, is_passed in PASSED.items()}
DRAFT_STATUS = {
    Stage.PUBLISHED: "active",
    Stage.ROLLED_BACK: "retired",
    Stage.REJECTED: "rejected",
    Stage.CANCELLED: "cancelled",
}
PACKAGE_CHANGED = Message(
    "drafts_package_changed", "The package has been changed since these drafts were made from it."
)
PROPOSAL_OVERTAKEN = Message(
    "drafts_proposal_overtaken",
    "A teacher has changed the package meanwhile, and their version stays current. The changes "
    "proposed here will reach only these lessons.",
)
PACKAGE_CORRECTED = Message(
    "drafts_package_corrected",
    "The package was edited after some drafts were written. Check them, or send them back.",
)
SKILL_CHANGED = Message(
    "drafts_skill_changed",
    "The package now teaches another skill, “{skill}”. The drafts will be published under it.",
)

FAILED_DRAFTS = (
    select(func.count(DraftActivity.id))
    .join(QualityReview, QualityReview.id == DraftActivity.review_id)
    .where(DraftActivity.workflow_id == Production.id)
    .where(KEPT, ~QualityReview.is_passed)
)
RUNS: Any = (
    select(Production.id, Production.knowledge_package_id, Production.version_number)
    .add_columns(Production.course_id, Production.stage, Production.round, Production.revision)
    .add_columns(Production.created_at, Production.waiting_since, Production.published_at)
    .add_columns(Production.is_addition, IS_ARCHIVED.label("is_archived"))
    .add_columns(KnowledgePackage.title, Course.title.label("course_title"), Course.locale)
    .add_columns(Workflow.status, Workflow.trigger_type, Workflow.error_message)
    .add_columns(FAILED_DRAFTS.scalar_subquery().label("failed_drafts"))
    .add_columns(Trial.status.label("trial_status"))
    .join_from(Production, KnowledgePackage)
    .outerjoin(Trial, Trial.id == Production.id)
    .join(Course, Course.id == Production.course_id)
    .join(Workflow, Workflow.id == Production.id)
)


@dataclass(frozen=True)
class ReviewView:
    outcome: str
    is_passed: bool | None
    # Each from 0 to 1, and null without a model.
    scores: dict[str, float] | None
    feedback: str
    flags: list[Flag]
    model: str | None
    round: int
    created_at: datetime


@dataclass(frozen=True)
class DraftView:
    id: str
    type: str
    title: str
    status: str
    concept: str
    mini_concept: str
    body: str | None
    quiz_id: str | None
    questions: list[dict[str, Any]] | None
    # By question id, a few of the questions that each template stands for.
    instances: dict[str, list[dict[str, Any]]]
    # Why each template that was left out cannot be used.
    left_out: list[str]
    expected_seconds: int | None
    model: str | None
    # If set, the review's scores are those of the draft before the edit.
    edited_by: str | None
    needs_override: bool
    review: ReviewView | None


@dataclass(frozen=True)
class LiveActivity:
    id: str
    type: str
    title: str
    body: str | None
    url: str | None
    questions: list[dict[str, Any]] | None


@dataclass(frozen=True)
class RunDetails:
    """Everything that a reviewer needs to decide on a run. `run` is its row in the queue."""

    run: Row[Any]
    items: list[DraftView]
    replaces: list[LiveActivity]
    version: KnowledgePackageVersion
    base_version: KnowledgePackageVersion
    live_version: KnowledgePackageVersion
    decisions: list[Decision]
    notices: list[Message]
    tokens_used: int
    package_findings: list[Finding]
    can_be_tried: bool

    @property
    def changed_fields(self) -> list[str]:
        """Where the run's version of the package differs from the one that it began with."""
        old, new = self.base_version.content, self.version.content
        return [name for name in old | new if (old.get(name) or None) != (new.get(name) or None)]

    def has_changed(self, draft_id: str, since_revision: int) -> bool:
        """Whether someone has edited or sent back this draft after that revision was read."""
        later = (decision for decision in self.decisions if decision.revision >= since_revision)
        return any(draft_id in (decision.draft_ids or ()) for decision in later)


def list_reviews(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Row[Any]]:
    """List waiting runs, oldest first. With another `stage`, or "all", the newest come first."""
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    stage = query.get("stage", Stage.WAITING)
    rows = RUNS.where(Production.course_id.in_(course_ids_of(actor)))
    rows = rows.where(*matching(Production, query, "course_id", "knowledge_package_id"))
    if stage != "all":
        rows = rows.where(Production.stage == constant(Stage(stage)))
    if stage == Stage.WAITING:
        rows = rows.where(~IS_ARCHIVED)
    return paginate(db, rows, Production.id, query, newest_first=stage != Stage.WAITING)


def need_run(db: Db, actor: Actor, workflow_id: str) -> Row[Any]:
    own = RUNS.where(Production.id == workflow_id, Production.course_id.in_(course_ids_of(actor)))
    if found := db.execute(own).first():
        return found
    raise NotFound("production run", workflow_id)


def read_drafts(db: Db, actor: Actor, workflow_id: str) -> RunDetails:
    # Read the revision first. If an edit comes meanwhile, it is then stale and approving fails.
    run = need_run(db, actor, workflow_id)
    production = need_production(db, workflow_id)
    package, items = package_of(db, production), _drafts(db, production, run.locale)
    made = select(Decision).filter_by(workflow_id=workflow_id)
    decisions = list(db.scalars(made.order_by(Decision.revision, Decision.id)))
    notices = list(_notices(db, production, package, items))
    if not production.closed_at:
        notices += _warnings(db, run, package, items, decisions)
    return RunDetails(
        run=run,
        items=items,
        replaces=_live(db, actor, production),
        version=need_version(db, package.id, run.version_number),
        base_version=need_version(db, package.id, production.base_version),
        live_version=need_version(db, package.id, package.current_version),
        decisions=decisions,
        notices=notices,
        tokens_used=tokens_used(db, workflow_id),
        package_findings=[] if production.closed_at else check_package(db, run),
        can_be_tried=not production.closed_at and bool(kinds_to_try(db, production)),
    )


def check_package(db: Db, run: Row[Any]) -> list[Finding]:
    """Approval makes the run's version of the package current, and shows it beside each reading."""
    if run.is_addition and not drafts_of(db, run.id, KEPT, DraftActivity.type == "reading"):
        return []
    version = need_version(db, run.knowledge_package_id, run.version_number)
    return Checker(run.locale).package(version.content)


def _notices(
    db: Db, production: Production, package: KnowledgePackage, items: list[DraftView]
) -> Iterator[Message]:
    if any(item.review and not item.model for item in items):
        yield NO_GENERATOR
    if any(item.review and item.review.is_passed is None for item in items):
        yield NO_CRITIC
    if production.closed_at:
        return
    if package.current_version > production.base_version:
        is_proposal = production.version_number != production.base_version
        yield PROPOSAL_OVERTAKEN if is_proposal else PACKAGE_CHANGED
    if package.skill_id != production.skill_id:
        yield SKILL_CHANGED.format(skill=db.need(Skill, package.skill_id, "skill").name)


def _warnings(
    db: Db,
    run: Row[Any],
    package: KnowledgePackage,
    items: list[DraftView],
    decisions: list[Decision],
) -> Iterator[Message]:
    """What would make an approval fail, or do less than the reviewer expects."""
    kept = [item for item in items if item.status != "discarded"]
    if run.is_archived:
        yield PACKAGE_ARCHIVED.format(title=package.title)
    has_practice = any(item.type == "practice" for item in kept)
    if has_practice and is_drawn_by_graded_quiz(syllabus_of(db, run.course_id), package.skill_id):
        yield DRAWN_BY_A_QUIZ
    if repeats_a_secret(db, run.course_id, (q for item in kept for q in item.questions or ())):
        yield REPEATS_A_SECRET
    outdated: set[str] = set()
    for decision in decisions:
        if decision.action == Action.EDIT_PACKAGE:
            outdated = {item.id for item in kept}
        outdated -= set(decision.draft_ids or ())
    if any(item.model and item.id in outdated for item in kept):
        yield PACKAGE_CORRECTED


def _drafts(db: Db, production: Production, locale: str) -> list[DraftView]:
    rows = db.execute(
        select(DraftActivity, QualityReview, OutlineConcept.title, OutlineMiniConcept.title)
        .join_from(DraftActivity, OutlineMiniConcept)
        .join_from(OutlineMiniConcept, OutlineConcept)
        .outerjoin(QualityReview, QualityReview.id == DraftActivity.review_id)
        .where(DraftActivity.workflow_id == production.id)
        .order_by(DraftActivity.position)
    )
    status = DRAFT_STATUS.get(Stage(production.stage), "draft")
    return [
        DraftView(
            id=draft.id,
            type=draft.type,
            title=draft.title,
            status="discarded" if draft.discarded else status,
            concept=concept,
            mini_concept=mini_concept,
            body=draft.body if draft.type == "reading" else None,
            quiz_id=draft.quiz_id if draft.type == "quiz" else None,
            questions=draft.questions if draft.type != "reading" else None,
            instances={
                form["id"]: list(islice(instances(form, locale), INSTANCES_SHOWN))
                for form in draft.questions
                if "variables" in form
            },
            left_out=[each.problem for each in draft.broken],
            expected_seconds=draft.expected_seconds,
            model=draft.model,
            edited_by=draft.edited_by,
            needs_override=bool(review and review.is_passed is False and not draft.discarded),
            review=_review(review, draft.flags) if review else None,
        )
        for draft, review, concept, mini_concept in rows
    ]


def _review(review: QualityReview, flags: list[Flag]) -> ReviewView:
    return ReviewView(
        outcome=OUTCOMES[review.is_passed],
        is_passed=review.is_passed,
        scores=asdict(review.scores) if review.scores else None,
        feedback=review.feedback_details["feedback"],
        flags=flags,
        model=review.reviewer_model,
        round=review.round,
        created_at=review.created_at,
    )


def _live(db: Db, actor: Actor, production: Production) -> list[LiveActivity]:
    """The activities that the run replaces. A volunteer is not shown an exam's questions."""
    activities = replaced_by(db, production)
    shown = {each.quiz_id for each in activities if each.quiz_id}
    secret: Set[str] = set()
    if actor.role is Role.VOLUNTEER:
        syllabus = syllabus_of(db, production.course_id)
        shown &= syllabus.quiz_ids_with_open_keys()
        secret = syllabus.sharing.secret_questions(now())
    listed = LISTED_FORMS.where(in_list(QuizSlot.quiz_id, shown), ~Question.retired)
    forms: dict[str | None, list[dict[str, Any]]] = {}
    for row in db.execute(listed):
        if row.id not in secret:
            forms.setdefault(row.quiz_id, []).append(row.form)
    return [
        LiveActivity(each.id, each.type, each.title, each.body, each.url, forms.get(each.quiz_id))
        for each in activities
    ]
