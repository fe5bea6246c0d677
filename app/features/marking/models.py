from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.base.workflows.models import OF_WORKFLOW
from app.core.tables import STRING, TenantRow


class ScoreChange(TenantRow):
    """What a regrade did to a submission's score or, in a dry run, would do."""

    __tablename__ = "lrn_score_changes"
    __table_args__ = (Index(None, "submission_id"),)

    workflow_id: Mapped[str] = mapped_column(
        ForeignKey(OF_WORKFLOW, ondelete="CASCADE"), primary_key=True
    )
    submission_id: Mapped[str] = mapped_column(
        STRING, ForeignKey("lrn_submissions.id", ondelete="CASCADE"), primary_key=True
    )
    before: Mapped[float]
    after: Mapped[float]
    max_before: Mapped[float]
    max_after: Mapped[float]
