from datetime import datetime

from msgspec import Struct
from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import Document, TenantKeyedRow, refers


class Score(Struct, frozen=True):
    """The score that counts. With the defaults, no attempt counts."""

    score: float | None = None
    max_score: float | None = None
    # It leaves out answers that a teacher has still to mark.
    awaiting_marking: bool = False
    # False while it rests on a total that is held back from the student.
    total_shown: bool = True


class AnnouncedScore(TenantKeyedRow):
    """What was last announced. Transactions that may have changed the score queue for this row."""

    __tablename__ = "lrn_announced_scores"
    __table_args__ = (refers("student_id", "iam_users", cascade=True),)

    student_id: Mapped[str] = mapped_column(primary_key=True)
    quiz_id: Mapped[str] = mapped_column(primary_key=True)
    score: Mapped[Score | None] = mapped_column(Document(Score))
    sequence: Mapped[int] = mapped_column(default=0)
    checked_at: Mapped[datetime]
