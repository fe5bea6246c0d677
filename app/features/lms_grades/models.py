from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.base.webhooks.models import Receiver
from app.core.message_column import MessageText
from app.core.sql import constant
from app.core.tables import STRING, Document, TenantRow, partial_index, refers


class Status(StrEnum):
    WAITING = "waiting"
    FAILED = "failed"
    # The LMS has been told the score, or that there is none to show.
    SENT = "sent"
    HELD_BACK = "held_back"
    NO_SCORE = "no_score"
    # There is nowhere to send a grade. These are never stored.
    UNKNOWN_STUDENT = "unknown_student"
    NOT_GRADED_IN_LMS = "not_graded_in_lms"


class Grade(Struct, frozen=True):
    """What the LMS should show. With the defaults, it should show nothing."""

    score: float | None = None
    max_score: float | None = None
    awaiting_marking: bool = False
    # The student has handed in, and may not see a total yet.
    held_back: bool = False
    submitted_at: datetime | None = None

    @property
    def status_once_sent(self) -> Status:
        if self.score is not None:
            return Status.SENT
        return Status.HELD_BACK if self.held_back else Status.NO_SCORE


class Gradebook(Receiver):
    """A platform, as a receiver of grades. It has the platform's id."""

    __tablename__ = "lti_gradebooks"
    __table_args__ = (ForeignKeyConstraint(["id"], ["lti_platforms.id"], ondelete="CASCADE"),)
    # An access token and the scores; then both again, if the token was refused.
    CALLS_IN_A_LEASE = 4


class Passback(TenantRow):
    """The outbox of grades: one row for each cell of an LMS's gradebook.

    A newer grade replaces the one in its row, so an older one is never sent after it.
    """

    __tablename__ = "lti_passbacks"
    __table_args__ = (
        refers("student_id", "iam_users", cascade=True),
        Index(None, "student_id"),
        partial_index(
            "ix_lti_passbacks_waiting", "gradebook_id", "due_at", where="status = 'waiting'"
        ),
    )

    link_id: Mapped[str] = mapped_column(
        STRING, ForeignKey("lti_resource_links.id", ondelete="CASCADE"), primary_key=True
    )
    # The LMS's id for the student.
    subject: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str]
    gradebook_id: Mapped[str]
    line_item_url: Mapped[str]
    grade: Mapped[Grade] = mapped_column(Document(Grade))
    status: Mapped[str]
    # How often the LMS has refused this grade. An outage does not count.
    refusals: Mapped[int]
    error: Mapped[str | None] = mapped_column(MessageText)
    scheduled_at: Mapped[datetime]
    due_at: Mapped[datetime]
    # The `timestamp` of the latest call, whatever came of it.
    stamped_at: Mapped[datetime | None]
    sent_at: Mapped[datetime | None]
    # When the newest work that the LMS knows of was handed in.
    known_submitted_at: Mapped[datetime | None]

    @property
    def key(self) -> tuple[str, str]:
        return self.link_id, self.subject


IS_WAITING = Passback.status == constant(Status.WAITING.value)
