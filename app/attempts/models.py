from datetime import datetime

from msgspec import Struct
from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.attempts.saved_answers import SavedAnswers
from app.core.clock import now
from app.core.tables import Document, TenantRow, Tracked, partial_index, refers
from engines.grading import Response


class PracticeFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """What was true when an answer was given in practice. The default is a quiz's answer."""

    hints: int = 0
    after_lesson: bool = False
    # None if the student had never been shown the question's key.
    days_since_key: float | None = None


class StoredGrade(Struct, frozen=True, omit_defaults=True, gc=False):
    """How one question of the paper was graded. Without a score, it awaits marking."""

    score: float | None = None
    feedback: str | None = None


# By question id, for every question of the paper.
Grades = dict[str, StoredGrade]


class Submission(Tracked, TenantRow):
    """Work that is handed in: a quiz, or one answer in practice. See `IS_QUIZ_WORK`."""

    __tablename__ = "lrn_submissions"
    __table_args__ = (
        refers("student_id", "iam_users"),
        refers("quiz_id", "lrn_quizzes"),
        UniqueConstraint("student_id", "quiz_id", "attempt_number", "organization_id"),
        Index(None, "quiz_id", "id"),
        Index(None, "class_id", "id"),
        Index(None, "student_id", "id"),
        Index(None, "updated_at", "organization_id"),
        Index("ix_lrn_submissions_sitting", "student_id", "quiz_id", "sitting", "attempt_number"),
        partial_index("ix_lrn_submissions_unmarked", "id", where="status = 'awaiting_marking'"),
        partial_index("ix_lrn_submissions_unreleased", "quiz_id", where="NOT released"),
        partial_index(
            "ix_lrn_submissions_practice",
            *("practice_question_id", "student_id", "id"),
            where="practice_question_id IS NOT NULL",
        ),
        partial_index(
            "uq_lrn_submissions_idempotency_key",
            *("student_id", "idempotency_key", "organization_id"),
            where="idempotency_key IS NOT NULL",
            unique=True,
        ),
    )

    # Ids sort in order of arrival. Evidence is applied to a learner's state in this order.
    id: Mapped[str] = mapped_column(primary_key=True)
    workflow_id: Mapped[str]
    student_id: Mapped[str]
    class_id: Mapped[str]
    course_id: Mapped[str]
    attempt_number: Mapped[int]
    # It is null in practice, but not typed so: `access` gives out only the rows that have one.
    quiz_id: Mapped[str] = mapped_column(nullable=True)
    # An answer in practice has these instead.
    practice_question_id: Mapped[str | None]
    practice: Mapped[PracticeFacts | None] = mapped_column(Document(PracticeFacts))

    # The answers as they were typed, and the locale they were typed in, for any later regrade.
    responses: Mapped[dict[str, Response]] = mapped_column(Document(dict[str, Response]))
    seconds_spent: Mapped[dict[str, float] | None] = mapped_column(Document(dict[str, float]))
    locale: Mapped[str]
    paper_id: Mapped[str]
    # The seed of its attempt, if it had one. See `Paper.for_seed`.
    seed: Mapped[int | None] = mapped_column(BigInteger)
    # The paper of this student's previous attempt, if it is recent enough to be remembered.
    met_paper_id: Mapped[str | None]

    # These recognise a request that is sent twice; see `repeats`. `sitting` is the attempt key.
    idempotency_key: Mapped[str | None]
    sitting: Mapped[str]
    digest: Mapped[str]

    status: Mapped[str] = mapped_column(default="submitted")
    # Empty until it is graded.
    grades: Mapped[Grades] = mapped_column(Document(Grades), server_default="{}", deferred=True)
    score: Mapped[float | None]
    max_score: Mapped[float]
    # The teacher lets it count although it needs acceptance.
    late_accepted: Mapped[bool] = mapped_column(default=False)
    started_at: Mapped[datetime | None]
    submitted_at: Mapped[datetime]
    graded_at: Mapped[datetime | None]

    # What was true when it came in.
    arrived_late: Mapped[bool]
    after_keys_shown: Mapped[bool]

    # These follow from the quiz's policy, and only `standing` writes them.
    late: Mapped[bool]
    needs_acceptance: Mapped[bool]
    released: Mapped[bool]
    keys_shown: Mapped[bool]
    # An exam's evidence stays out of the learner's state until its results are released.
    evidence_withheld: Mapped[bool]


# An answer in practice is evidence and nothing else. It belongs to no quiz, so it is in no mark.
# Lists, results and webhooks use this condition to leave it out.
IS_QUIZ_WORK = Submission.quiz_id.is_not(None)


class Withdrawal(TenantRow):
    """A submission that was deleted because its attempt was reopened. It has the same id."""

    __tablename__ = "lrn_withdrawals"
    __table_args__ = (refers("student_id", "iam_users", cascade=True),)

    id: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str]
    quiz_id: Mapped[str]
    class_id: Mapped[str]
    course_id: Mapped[str]
    withdrawn_at: Mapped[datetime] = mapped_column(default=now)


class Attempt(TenantRow):
    """A quiz that a student has started. It is open until it is handed in as a submission."""

    __tablename__ = "lrn_attempts"
    __table_args__ = (
        refers("student_id", "iam_users"),
        refers("quiz_id", "lrn_quizzes"),
        Index(None, "student_id", "quiz_id"),
        partial_index(
            "uq_lrn_attempts_open",
            *("quiz_id", "student_id", "organization_id"),
            where="submission_id IS NULL",
            unique=True,
        ),
        partial_index("ix_lrn_attempts_deadline", "deadline", where="submission_id IS NULL"),
        partial_index(
            "ix_lrn_attempts_submission_id", "submission_id", where="submission_id IS NOT NULL"
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str]
    quiz_id: Mapped[str]
    class_id: Mapped[str]
    course_id: Mapped[str]
    locale: Mapped[str]
    paper_id: Mapped[str]
    # It decides the order of questions and options, and the values of variables.
    seed: Mapped[int] = mapped_column(BigInteger)
    answers: Mapped[SavedAnswers] = mapped_column(Document(SavedAnswers))
    started_at: Mapped[datetime]
    deadline: Mapped[datetime | None]
    # The part of the time until the deadline that a teacher added to this attempt alone.
    added_seconds: Mapped[int] = mapped_column(default=0)
    # When a teacher reopened it, if its student had been shown its keys by then.
    keys_seen_at: Mapped[datetime | None]
    submission_id: Mapped[str | None] = mapped_column(ForeignKey("lrn_submissions.id"))


class OfSubmission(TenantRow):
    __abstract__ = True

    submission_id: Mapped[str] = mapped_column(
        ForeignKey("lrn_submissions.id", ondelete="CASCADE"), primary_key=True, sort_order=-1
    )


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
