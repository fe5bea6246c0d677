from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.message_column import MessageText
from app.core.tables import STRING, TenantKeyedRow, TenantRow, refers


class TelemetryEvent(TenantKeyedRow):
    __tablename__ = "evd_content_telemetry"
    __table_args__ = (
        refers("student_id", "iam_users", cascade=True),
        refers("activity_id", "cf_learning_activities"),
        Index(None, "activity_id", "student_id"),
        Index(None, "student_id"),
        Index(None, "created_at"),
    )

    # A digest that a repeat of the event shares, and that no other student's event can.
    id: Mapped[str] = mapped_column(primary_key=True)
    activity_id: Mapped[str]
    student_id: Mapped[str]
    event_type: Mapped[str]
    time_spent_secs: Mapped[float | None]
    occurred_at: Mapped[datetime]
    created_at: Mapped[datetime] = mapped_column(default=now)


class ContentAnalytics(TenantKeyedRow):
    """One live activity, as the latest sweep found it."""

    __tablename__ = "evd_content_analytics"
    __table_args__ = (refers("activity_id", "cf_learning_activities"),)

    activity_id: Mapped[str] = mapped_column(primary_key=True)
    # Learners who completed it or gave it up. Those in progress are counted separately.
    sample_size: Mapped[int]
    in_progress: Mapped[int]
    completion_rate: Mapped[float]
    dropout_rate: Mapped[float]
    dropout_lower_bound: Mapped[float]
    avg_time_secs: Mapped[float | None]
    avg_hints_used: Mapped[float]
    confusion_score: Mapped[float]
    verdict: Mapped[str]
    time_window_days: Mapped[int]
    analyzed_at: Mapped[datetime]


class Result(StrEnum):
    PROPOSED = "proposed"
    # There is no model, or it gave nothing usable.
    NEEDS_PERSON = "needs_person"
    OPEN_RUN = "open_run"
    IN_TRIAL = "in_trial"
    COOLDOWN = "cooldown"
    NO_NEW_EVIDENCE = "no_new_evidence"
    # The sweep had made as many proposals as it may, or the package changed meanwhile.
    DEFERRED = "deferred"


class Finding(TenantRow):
    """A package whose activities one sweep found weak, and what the sweep did about it."""

    __tablename__ = "evd_content_findings"
    __table_args__ = (refers("knowledge_package_id", "cur_knowledge_packages"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    sweep_id: Mapped[str] = mapped_column(index=True)
    knowledge_package_id: Mapped[str] = mapped_column(index=True)
    activity_ids: Mapped[list[str]]
    # The worst among those activities.
    dropout_rate: Mapped[float]
    result: Mapped[str]
    reason: Mapped[str] = mapped_column(MessageText)
    version_number: Mapped[int | None]
    production_id: Mapped[str | None] = mapped_column(STRING, ForeignKey("cf_productions.id"))
    # Whether a model was asked, and so paid, with or without success.
    asked_model: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Shortage(TenantKeyedRow):
    """A skill that lacks material, as the latest sweep found it, and what that sweep did."""

    __tablename__ = "evd_content_shortages"
    __table_args__ = (refers("skill_id", "cur_skills"),)

    skill_id: Mapped[str] = mapped_column(primary_key=True)
    knowledge_package_id: Mapped[str | None]
    # Those who practised it, and those of them who were sent to their teacher, by the cause.
    learners: Mapped[int]
    ran_out: Mapped[int]
    stuck: Mapped[int]
    # "practice", "reading" or both.
    lacks: Mapped[list[str]]
    result: Mapped[str]
    reason: Mapped[str] = mapped_column(MessageText)
    # The latest run that drafted more material for it.
    production_id: Mapped[str | None] = mapped_column(STRING, ForeignKey("cf_productions.id"))
    analyzed_at: Mapped[datetime]


class RevisionEffect(TenantRow):
    """A publication's lessons, or its quizzes, compared with those that they replaced."""

    __tablename__ = "evd_revision_effects"

    id: Mapped[str] = mapped_column(primary_key=True)
    production_id: Mapped[str] = mapped_column(STRING, ForeignKey("cf_productions.id"))
    kind: Mapped[str]
    learners_before: Mapped[int]
    dropout_before: Mapped[float | None]
    learners_after: Mapped[int]
    dropout_after: Mapped[float | None]
    dropout_change: Mapped[float | None]
    change_low: Mapped[float | None]
    change_high: Mapped[float | None]
    analyzed_at: Mapped[datetime]
