from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Owned
from app.submissions.models import OfSubmission
from app.workflows.models import OF_WORKFLOW


class Mark(OfSubmission):
    """A teacher's score for one answer. Never changed: the latest counts, the rest are history."""

    __tablename__ = "lrn_marks"

    id: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[str]
    # Null withdraws the marks before it.
    score: Mapped[float | None]
    max_score: Mapped[float]
    previous_score: Mapped[float | None]
    feedback: Mapped[str | None]
    marked_by: Mapped[str]
    marked_at: Mapped[datetime] = mapped_column(default=now)


class ScoreChange(Owned):
    """What a regrade did to a submission's score or, in a dry run, would do."""

    __tablename__ = "lrn_score_changes"
    __table_args__ = (Index(None, "submission_id"),)

    workflow_id: Mapped[str] = mapped_column(
        ForeignKey(OF_WORKFLOW, ondelete="CASCADE"), primary_key=True
    )
    submission_id: Mapped[str] = mapped_column(
        ForeignKey("lrn_submissions.id", ondelete="CASCADE"), primary_key=True
    )
    before: Mapped[float]
    after: Mapped[float]
    max_before: Mapped[float]
    max_after: Mapped[float]
