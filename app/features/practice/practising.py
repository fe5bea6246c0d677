"""A learner in practice: their classes, their course, and whether a question may still be asked."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from app.core.clock import now
from app.core.errors import NotFound
from app.core.runtime import Db
from app.courses.classes.access import Enrolment, enrolments_in
from app.courses.curriculum.models import Activity
from app.courses.quizzes.papers import PaperRow
from app.courses.syllabus import Syllabus, load_syllabus
from app.features.practice.met import met_questions
from app.features.practice.models import PracticeStep
from app.learners.store import Key


@dataclass
class Practising:
    """One request of one student in one course."""

    db: Db
    student_id: str
    classes: list[Enrolment]
    syllabus: Syllabus
    at: datetime

    @classmethod
    def of(cls, db: Db, student_id: str, course_id: str, *, lock: bool) -> Self:
        """With `lock`, the student's other requests wait until this one has committed."""
        [classes] = enrolments_in(db, [(student_id, course_id)], lock=lock).values()
        if not classes:
            raise NotFound("course", course_id)
        syllabus = load_syllabus(db, course_id, classes[0].course_revision)
        return cls(db, student_id, classes, syllabus, now())

    @property
    def key(self) -> Key:
        return self.student_id, self.syllabus.course_id

    @cached_property
    def met(self) -> dict[str, float]:
        return met_questions(self.db, self.key)

    def paper_of(self, question_id: str) -> PaperRow:
        return PaperRow([self.syllabus.bank.questions[question_id].version_id])

    def is_withdrawn(self, step: PracticeStep) -> bool:
        """Whether its question was changed, retired, or taken by an exam since it was chosen.

        A lesson is withdrawn while it is a draft, which only teachers may read.
        """
        if step.activity_id:
            return self.db.need(Activity, step.activity_id, "activity").status == "draft"
        return step.question_id is not None and not (
            step.skill_id in self.syllabus.skill_names
            and self.syllabus.sharing.serves_practice(step.question_id, self.at)
            and self.paper_of(step.question_id).id == step.paper_id
        )
