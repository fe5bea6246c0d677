from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Document, Named, Owned, refers
from app.submissions.models import OfSubmission
from engines.diagnosis import Gap
from engines.learner import LearnerState, MasteryUpdate
from engines.prediction import Calibration
from engines.recommendation import Choice


class EvidenceRecord(OfSubmission):
    __tablename__ = "evd_evidence"

    question_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    skill_id: Mapped[str]
    outcome: Mapped[float]
    weight: Mapped[float]


class MasteryChange(OfSubmission):
    """What one submission did to mastery. Its evidence counts in a replay once this row exists."""

    __tablename__ = "evd_mastery_changes"

    updates: Mapped[list[MasteryUpdate]] = mapped_column(Document(list[MasteryUpdate]))


class Diagnosis(OfSubmission):
    __tablename__ = "evd_diagnoses"

    gaps: Mapped[list[Gap]] = mapped_column(Document(list[Gap]))


class LearnerModel(Named):
    """One student in one course. Whoever changes their state or advice locks this row first."""

    __tablename__ = "evd_learner_models"
    __table_args__ = (refers("student_id", "iam_users", cascade=True),)

    student_id: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(primary_key=True)
    # When each reading or video was last finished, in epoch seconds.
    finished: Mapped[dict[str, float] | None] = mapped_column(Document(dict[str, float]))


class SkillStates(Named):
    """The fold of a learner's evidence, as one document: a step needs all of it or none."""

    __tablename__ = "evd_learner_skill_states"

    student_id: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[LearnerState] = mapped_column(Document(LearnerState))
    # The latest submission in the fold.
    folded_through: Mapped[str]


class CalibrationVersion(Named):
    __tablename__ = "evd_calibrations"
    __table_args__ = (refers("course_id", "cur_courses"),)

    course_id: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    calibration: Mapped[Calibration] = mapped_column(Document(Calibration))
    created_at: Mapped[datetime] = mapped_column(default=now)


class Recommendation(Owned):
    """With nothing to recommend, the row is still written, and its `kind` is null."""

    __tablename__ = "rec_recommendations"
    __table_args__ = (Index(None, "student_id", "course_id", "as_of"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str]
    course_id: Mapped[str]
    submission_id: Mapped[str | None] = mapped_column(
        ForeignKey("lrn_submissions.id", ondelete="CASCADE"), unique=True
    )
    # The latest is the current one. An old submission that is retried keeps its own time here.
    as_of: Mapped[datetime]
    kind: Mapped[str | None]
    skill_id: Mapped[str | None]
    activity_id: Mapped[str | None]
    quiz_id: Mapped[str | None]
    type: Mapped[str | None]
    title: Mapped[str | None]
    reason: Mapped[str | None]
    alternatives: Mapped[list[Choice]] = mapped_column(Document(list[Choice]))
    followed_at: Mapped[datetime | None]
