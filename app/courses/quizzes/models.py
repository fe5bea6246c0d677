from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Document, TenantKeyedRow, TenantRow, refers
from app.courses.curriculum.models import IN_COURSE, CoursePart
from app.courses.quizzes.slots import Draw


class Quiz(CoursePart):
    __tablename__ = "lrn_quizzes"
    __table_args__ = (refers(*IN_COURSE),)

    # `QuizPolicy` says what these settings mean.
    title: Mapped[str]
    named_mode: Mapped[str | None]
    # Used while no mode is named. In a named draft: the mode that it had, or is meant to get.
    default_mode: Mapped[str] = mapped_column(default="practice")
    max_attempts: Mapped[int | None]
    opens_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]
    time_limit_seconds: Mapped[int | None]
    shuffle_questions: Mapped[bool] = mapped_column(default=False)
    show_answers: Mapped[str] = mapped_column(default="auto")
    hold_total: Mapped[bool] = mapped_column(default=False)
    counts: Mapped[str] = mapped_column(default="highest")
    recommendable: Mapped[bool] = mapped_column(default=False)
    free_for_practice: Mapped[bool] = mapped_column(default=False)
    retired: Mapped[bool] = mapped_column(default=False)
    has_attempts: Mapped[bool] = mapped_column(default=False)
    released: Mapped[bool] = mapped_column(default=False)
    released_to: Mapped[dict[str, bool] | None] = mapped_column(Document(dict[str, bool]))
    keys_released_at: Mapped[datetime | None]
    is_being_sat: Mapped[bool] = mapped_column(default=False)
    # The questions that it lists, without draws. Null only in the transaction that makes it.
    paper_id: Mapped[str | None]
    # The versions that regrades have moved to. Older ones are never used for grading again.
    regraded_paper_id: Mapped[str | None]


class Question(CoursePart):
    """A question in a course's bank. Its content is in the `QuestionVersion` that it points at."""

    __tablename__ = "lrn_questions"
    __table_args__ = (refers(*IN_COURSE),)

    version: Mapped[int]
    version_id: Mapped[str]
    skill_id: Mapped[str | None]
    indicator_id: Mapped[str | None]
    # Like `Quiz.regraded_paper_id`, for the answers to it in practice.
    regraded_paper_id: Mapped[str | None]
    retired: Mapped[bool] = mapped_column(default=False)


class QuestionVersion(TenantRow):
    """A question's content. A row never changes, so the rows are also the history of edits."""

    __tablename__ = "lrn_question_versions"
    __table_args__ = (
        refers("question_id", "lrn_questions"),
        UniqueConstraint("question_id", "version", "organization_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[str]
    version: Mapped[int]
    form: Mapped[dict[str, Any]]
    created_by: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class QuizSlot(TenantKeyedRow):
    """One place in a quiz. It holds either a question or a draw."""

    __tablename__ = "lrn_quiz_slots"
    __table_args__ = (refers("quiz_id", "lrn_quizzes"), refers("question_id", "lrn_questions"))

    quiz_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[str | None] = mapped_column(index=True)
    draw: Mapped[Draw | None] = mapped_column(Document(Draw))


class QuestionUse(TenantKeyedRow):
    """A quiz has listed this question, or could have drawn it. The row stays if that changes."""

    __tablename__ = "lrn_question_uses"
    __table_args__ = (
        refers("quiz_id", "lrn_quizzes"),
        refers("question_id", "lrn_questions"),
        Index(None, "question_id"),
    )

    quiz_id: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime] = mapped_column(default=now)


class Kept(NamedTuple):
    """The latest version of a question that a regrade could not move a paper to."""

    number: int
    # Voiding needs no key, so it applies to the version that the paper keeps.
    voided: bool


class QuizPaper(TenantKeyedRow):
    """What a submission is graded against. `PaperRow` explains the columns, and makes the id."""

    __tablename__ = "lrn_quiz_papers"

    id: Mapped[str] = mapped_column(primary_key=True)
    version_ids: Mapped[list[str]]
    drawn: Mapped[dict[str, float] | None] = mapped_column(Document(dict[str, float]))
    shuffled: Mapped[bool] = mapped_column(default=False)
    kept: Mapped[dict[str, Kept] | None] = mapped_column(Document(dict[str, Kept]))


class Assignment(TenantKeyedRow):
    """A quiz as it is set for one class. A time that is null here is the quiz's own."""

    __tablename__ = "lrn_assignments"
    __table_args__ = (refers("quiz_id", "lrn_quizzes"), refers("class_id", "lrn_classes"))

    quiz_id: Mapped[str] = mapped_column(primary_key=True)
    class_id: Mapped[str] = mapped_column(primary_key=True)
    opens_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]


class Extension(TenantKeyedRow):
    """More time or more attempts for one student."""

    __tablename__ = "lrn_extensions"
    __table_args__ = (
        refers("quiz_id", "lrn_quizzes"),
        refers("student_id", "iam_users", cascade=True),
    )

    quiz_id: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str] = mapped_column(primary_key=True)
    closes_at: Mapped[datetime | None]
    extra_attempts: Mapped[int] = mapped_column(default=0)
    extra_minutes: Mapped[int] = mapped_column(default=0)
    # The extension was given after the keys had been shown.
    after_keys_shown: Mapped[bool] = mapped_column(default=False)
