from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import TenantKeyedRow, TenantRow, refers
from app.courses.curriculum.models import IN_COURSE, CoursePart


class Quiz(CoursePart):
    __tablename__ = "lrn_quizzes"
    __table_args__ = (refers(*IN_COURSE),)

    # `QuizPolicy` says what these settings mean.
    title: Mapped[str]
    named_mode: Mapped[str | None]
    default_mode: Mapped[str] = mapped_column(default="practice")
    max_attempts: Mapped[int | None]
    opens_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]
    show_answers: Mapped[str] = mapped_column(default="auto")
    hold_total: Mapped[bool] = mapped_column(default=False)
    counts: Mapped[str] = mapped_column(default="highest")
    recommendable: Mapped[bool] = mapped_column(default=False)
    retired: Mapped[bool] = mapped_column(default=False)
    released: Mapped[bool] = mapped_column(default=False)
    keys_released_at: Mapped[datetime | None]
    # The current questions. Null only inside the transaction that makes the quiz.
    paper_id: Mapped[str | None]
    # The questions at the last regrade. Older versions are never used for grading again.
    regraded_paper_id: Mapped[str | None]


class Question(CoursePart):
    """A question of a quiz. Its content is in the `QuestionVersion` that it points at."""

    __tablename__ = "lrn_questions"
    __table_args__ = (refers("quiz_id", "lrn_quizzes"),)

    quiz_id: Mapped[str] = mapped_column(index=True)
    version: Mapped[int]
    version_id: Mapped[str]
    skill_id: Mapped[str | None]
    indicator_id: Mapped[str | None]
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


class QuizPaper(TenantKeyedRow):
    """A list of question versions: what a submission is graded against. Its id is their digest."""

    __tablename__ = "lrn_quiz_papers"

    id: Mapped[str] = mapped_column(primary_key=True)
    version_ids: Mapped[list[str]]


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
    # The extension was given after the keys had been shown.
    after_keys_shown: Mapped[bool] = mapped_column(default=False)
