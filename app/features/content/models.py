from dataclasses import fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.message_column import MessageText
from app.core.tables import Document, TenantRow, partial_index, refers
from app.features.content.drafts import Broken
from engines.messages import Message
from engines.quality_gate import Flag, Scores
from engines.trial import Estimate


class Stage(StrEnum):
    DRAFTING = "drafting"
    WAITING = "waiting"
    APPROVED = "approved"
    PUBLISHED = "published"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    ROLLED_BACK = "rolled_back"


STAGE_WORDS: dict[str, Message] = {
    Stage.DRAFTING: Message("stage_drafting", "being drafted"),
    Stage.WAITING: Message("stage_waiting", "waiting for a review"),
    Stage.APPROVED: Message("stage_approved", "approved"),
    Stage.PUBLISHED: Message("stage_published", "published"),
    Stage.REJECTED: Message("stage_rejected", "rejected"),
    Stage.CANCELLED: Message("stage_cancelled", "cancelled"),
    Stage.ROLLED_BACK: Message("stage_rolled_back", "rolled back"),
}


class Production(TenantRow):
    """One run of the production workflow, whose id it shares. Lock that workflow to change it."""

    __tablename__ = "cf_productions"
    __table_args__ = (
        refers("knowledge_package_id", "cur_knowledge_packages"),
        partial_index(
            "ix_cf_productions_waiting", "organization_id", "id", where="stage = 'waiting'"
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[str]
    knowledge_package_id: Mapped[str] = mapped_column(index=True)
    # The version that is drafted from. It is a proposal if a sweep or a reviewer wrote it.
    version_number: Mapped[int]
    # The package's current version when the run began.
    base_version: Mapped[int]
    # Whether the run only adds to its skill's lessons and questions, and so retires nothing.
    is_addition: Mapped[bool] = mapped_column(default=False)
    # The package's skill when the run began, which the drafted questions are tagged with.
    skill_id: Mapped[str]
    # What learners were giving up on, if a sweep started this run.
    weak_activity_ids: Mapped[list[str] | None]
    requested_by: Mapped[str]
    stage: Mapped[str] = mapped_column(default=Stage.DRAFTING.value)
    round: Mapped[int] = mapped_column(default=1)
    # After this round a person is asked, whatever the gate says.
    last_round: Mapped[int]
    # Goes up whenever what a reviewer would see changes.
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)
    waiting_since: Mapped[datetime | None]
    announced_at: Mapped[datetime | None]
    published_at: Mapped[datetime | None]
    closed_at: Mapped[datetime | None]
    # What publication replaced, for a rollback and for the before-and-after report.
    replaced_version: Mapped[int | None]
    replaced_activity_ids: Mapped[list[str] | None]


class OfProduction(TenantRow):
    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    workflow_id: Mapped[str] = mapped_column(
        ForeignKey("cf_productions.id"), index=True, sort_order=-1
    )


class OutlineConcept(OfProduction):
    """With its mini-concepts, the outline that a run's drafts are filed under."""

    __tablename__ = "cf_concepts"

    title: Mapped[str]


class OutlineMiniConcept(TenantRow):
    __tablename__ = "cf_mini_concepts"

    id: Mapped[str] = mapped_column(primary_key=True)
    concept_id: Mapped[str] = mapped_column(ForeignKey("cf_concepts.id"))
    # Its index among the topics of the package's version.
    position: Mapped[int]
    title: Mapped[str]


class DraftActivity(OfProduction):
    """Kept apart from the course, where no student can reach it. Its activity gets the same id."""

    __tablename__ = "cf_draft_activities"

    mini_concept_id: Mapped[str] = mapped_column(ForeignKey("cf_mini_concepts.id"))
    position: Mapped[int]
    type: Mapped[str]
    title: Mapped[str]
    body: Mapped[str] = mapped_column(default="")
    questions: Mapped[list[dict[str, Any]]] = mapped_column(Document, default=list)
    # Templates that the model wrote and that cannot be used. They are never published.
    broken: Mapped[list[Broken]] = mapped_column(Document(list[Broken]), default=list)
    expected_seconds: Mapped[int | None]
    model: Mapped[str | None]
    # What the author must fix. Empty before the first writing, and null when nothing is due.
    to_mend: Mapped[list[str] | None]
    # What reviewers asked for when they sent it back, oldest first. Every later round is told.
    notes: Mapped[list[str]] = mapped_column(default=list)
    # The draft as a person last edited it, which the model is shown in every later round.
    as_edited: Mapped[dict[str, Any] | None]
    # Null from when the draft is written until the gate has reviewed it.
    review_id: Mapped[str | None]
    # The review's flags, kept up to date through a person's edits.
    flags: Mapped[list[Flag]] = mapped_column(Document(list[Flag]), default=list)
    edited_by: Mapped[str | None]
    discarded: Mapped[bool] = mapped_column(default=False)

    @property
    def quiz_id(self) -> str:
        return self.id.replace("act_", "qz_", 1)


class QualityReview(OfProduction):
    """One draft in one round. With no model, the scores are null, and `is_passed` is never true."""

    __tablename__ = "ops_ai_quality_reviews"

    activity_id: Mapped[str] = mapped_column(ForeignKey("cf_draft_activities.id"))
    round: Mapped[int]
    reviewer_model: Mapped[str | None]
    pedagogy_score: Mapped[float | None]
    accuracy_score: Mapped[float | None]
    safety_score: Mapped[float | None]
    alignment_score: Mapped[float | None]
    is_passed: Mapped[bool | None]
    # {"feedback", "flags"}
    feedback_details: Mapped[dict[str, Any]]
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def scores(self) -> Scores | None:
        given = [getattr(self, f"{criterion.name}_score") for criterion in fields(Scores)]
        return None if self.reviewer_model is None else Scores(*given)


class Action(StrEnum):
    APPROVE = "approve"
    EDIT = "edit"
    EDIT_PACKAGE = "edit_package"
    REJECT = "reject"
    SEND_BACK = "send_back"
    ROLL_BACK = "roll_back"


class Decision(OfProduction):
    """Who did what to which revision of the drafts. Never changed."""

    __tablename__ = "cf_review_decisions"

    revision: Mapped[int]
    action: Mapped[str]
    decided_by: Mapped[str]
    # For a rejection, a rollback, or an approval against the gate.
    reason: Mapped[str | None]
    feedback: Mapped[str | None]
    # For an approval: whether a sweep's revision is to be tried on half of the learners first.
    trial: Mapped[bool | None]
    draft_ids: Mapped[list[str] | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class TrialStatus(StrEnum):
    RUNNING = "running"
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"
    # These two have no verdict. A teacher chose a version, or the lessons were taken away.
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"


class Trial(TenantRow):
    """A published run that is tried on half of the learners. It shares the run's id."""

    __tablename__ = "cf_trials"

    id: Mapped[str] = mapped_column(ForeignKey("cf_productions.id"), primary_key=True)
    course_id: Mapped[str] = mapped_column(index=True)
    knowledge_package_id: Mapped[str]
    skill_id: Mapped[str]
    old_activity_ids: Mapped[list[str]]
    new_activity_ids: Mapped[list[str]]
    # What finishing is compared on: "lessons", "quizzes" or both.
    kinds: Mapped[list[str]]
    # Of the activities' content, so that an edit is noticed.
    digest: Mapped[str]
    started_at: Mapped[datetime]
    # Learners count if they first open an activity between these two times.
    counted_from: Mapped[datetime]
    counted_until: Mapped[datetime]
    # When the last of them has had the follow-up time.
    ends_at: Mapped[datetime]

    # As the latest sweep found them.
    finishing: Mapped[Estimate | None] = mapped_column(Document(Estimate))
    score: Mapped[Estimate | None] = mapped_column(Document(Estimate))
    in_progress: Mapped[int]
    analyzed_at: Mapped[datetime | None]

    status: Mapped[str] = mapped_column(default=TrialStatus.RUNNING.value)
    # The half whose version everyone got at the end.
    kept: Mapped[str | None]
    reason: Mapped[str | None] = mapped_column(MessageText)
    stopped_by: Mapped[str | None]
    ended_at: Mapped[datetime | None]

    @property
    def activity_ids(self) -> list[str]:
        return self.old_activity_ids + self.new_activity_ids
