"""A class's homework and exams: who owes each, and by when."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import case, func, select

from app.attempts.deadlines import IS_RUNNING
from app.attempts.models import Attempt, Submission
from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.models import SchoolClass
from app.courses.classes.register import joining_times, select_student_ids
from app.courses.quizzes.archives import last_work_elsewhere, quizzes_of_class
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.syllabus import syllabus_of
from app.features.marking.gradebook import counts_for


@dataclass(frozen=True)
class ClassQuiz:
    policy: QuizPolicy
    is_released: bool
    class_id: str
    # The present, or the time when the class was archived.
    at: datetime
    # By student id.
    joined_at: Mapping[str, datetime | None]
    # The student and the quiz of each attempt that is running.
    running: Set[tuple[str, str]]
    # When the class's students first handed it in: to this class, and to any class.
    first_here: datetime | None
    first_anywhere: datetime | None

    @property
    def is_exam(self) -> bool:
        return self.policy.marked_as is Mode.EXAM

    @property
    def is_withheld(self) -> bool:
        """Whether families may not see its marks yet."""
        return self.is_exam and not self.is_released

    @property
    def has_work(self) -> bool:
        return self.first_anywhere is not None

    @property
    def dated(self) -> datetime | None:
        """The time that decides its term. With none, it is in the present term."""
        opens_at, closes_at = self.policy.window(self.class_id)
        return closes_at or opens_at or self.first_here or self.first_anywhere

    @cached_property
    def is_for_all(self) -> bool:
        """Whether the class as a whole owes it.

        A quiz of the whole course that nobody here has taken must close after the class began.
        Otherwise last year's exams would give a new class zeros.
        """
        if not self.policy.counts_for(self.class_id):
            return False
        if self.class_id in self.policy.by_class or self.first_here:
            return True
        began = min(filter(None, self.joined_at.values()), default=self.at)
        closes_at = self.policy.window(self.class_id).closes_at
        return closes_at is not None and began <= closes_at

    def is_owed_by(self, student_id: str) -> bool:
        return self.is_for_all and not self._came_too_late(student_id)

    def is_overdue(self, student_id: str) -> bool:
        """Work is missing after the student's own close or, if there is none, after the release."""
        if (student_id, self.policy.id) in self.running:
            return False
        if closes_at := self._close_for(student_id):
            return closes_at < self.at
        return self.policy.is_released_to(self.class_id, self.at)

    def _came_too_late(self, student_id: str) -> bool:
        """Whether the class had had the quiz, online or on paper, before the student joined."""
        joined = self.joined_at.get(student_id)
        ended = self._close_for(student_id) or self.policy.keys_released_at
        if not (joined and ended and ended < joined):
            return False
        had_students = any(at is None or at <= ended for at in self.joined_at.values())
        return had_students or bool(self.first_here and self.first_here < joined)

    def _close_for(self, student_id: str) -> datetime | None:
        return self.policy.window(self.class_id, student_id).closes_at


def class_quizzes(db: Db, room: SchoolClass) -> Iterator[ClassQuiz]:
    """In the course's order."""
    at = room.archive.at if room.archive else now()
    joined_at, first_work = joining_times(db, room.id), _first_work(db, room)
    attempts = select(Attempt.student_id, Attempt.quiz_id).filter_by(class_id=room.id)
    students = select_student_ids(room.id)
    own = db.execute(attempts.where(IS_RUNNING, in_list(Attempt.student_id, students)))
    running = {(student_id, quiz_id) for student_id, quiz_id in own}
    quizzes = syllabus_of(db, room.course_id).quizzes.values()
    for policy, is_released in quizzes_of_class(room, quizzes, now()):
        if policy.marked_as:
            firsts = first_work.get(policy.id, (None, None))
            yield ClassQuiz(policy, is_released, room.id, at, joined_at, running, *firsts)


def _first_work(db: Db, room: SchoolClass) -> dict[str, tuple[datetime | None, datetime | None]]:
    to_this_class = case((Submission.class_id == room.id, Submission.submitted_at))
    firsts = (
        select(Submission.quiz_id, func.min(to_this_class), func.min(Submission.submitted_at))
        .where(in_list(Submission.student_id, select_student_ids(room.id)))
        .where(Submission.course_id == room.course_id)
        .where(counts_for(room.id, last_work_elsewhere(room)))
        .group_by(Submission.quiz_id)
    )
    return {quiz_id: (here, anywhere) for quiz_id, here, anywhere in db.execute(firsts)}
