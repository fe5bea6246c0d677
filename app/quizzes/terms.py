"""The terms on which a quiz is taken: when, how often, and when its keys are shown."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from typing import NamedTuple


class Window(NamedTuple):
    opens_at: datetime | None
    closes_at: datetime | None

    def has_opened(self, at: datetime) -> bool:
        return self.opens_at is None or self.opens_at <= at

    def has_closed(self, at: datetime) -> bool:
        return self.closes_at is not None and self.closes_at < at


class Allowance(NamedTuple):
    closes_at: datetime | None = None
    extra_attempts: int = 0
    after_keys_shown: bool = False


NO_ALLOWANCE = Allowance()


@dataclass(frozen=True)
class QuizHeading:
    """What a course says of a quiz, apart from its questions."""

    id: str
    title: str
    max_attempts: int | None
    opens_at: datetime | None
    closes_at: datetime | None
    show_answers: str
    counts: str
    recommendable: bool
    retired: bool


QUIZ_FIELDS = tuple(one.name for one in fields(QuizHeading))


@dataclass(frozen=True)
class Terms(QuizHeading):
    paper_id: str
    by_class: dict[str, Window] = field(default_factory=dict)
    by_student: dict[str, Allowance] = field(default_factory=dict)

    def window(self, class_id: str, student_id: str) -> Window:
        """An extension only ever moves a close later."""
        set_for_class = self.by_class.get(class_id) or Window(None, None)
        closes_at = set_for_class.closes_at or self.closes_at
        extended = self.by_student.get(student_id, NO_ALLOWANCE).closes_at
        if closes_at and extended:
            closes_at = max(closes_at, extended)
        return Window(set_for_class.opens_at or self.opens_at, closes_at)

    def attempts_left(self, student_id: str, used: int) -> int | None:
        """None if there is no limit."""
        if self.max_attempts is None:
            return None
        extra = self.by_student.get(student_id, NO_ALLOWANCE).extra_attempts
        return max(0, self.max_attempts + extra - used)

    def is_open(self, class_id: str, student_id: str, used: int, at: datetime) -> bool:
        window = self.window(class_id, student_id)
        in_time = window.has_opened(at) and not window.has_closed(at)
        return in_time and not self.retired and self.attempts_left(student_id, used) != 0

    def shows_keys(self, class_id: str, student_id: str, used: int, at: datetime) -> bool:
        """Not while anyone, in any class, may still be sitting it against the clock."""
        if self.show_answers != "auto":
            return self.show_answers == "always"
        if self.last_close and at <= self.last_close:
            return False
        has_close = self.window(class_id, student_id).closes_at is not None
        return has_close or not self.attempts_left(student_id, used)

    def comes_after_keys(self, class_id: str, student_id: str, used: int, at: datetime) -> bool:
        """Whether work handed in now could have been done with the keys in sight."""
        if self.by_student.get(student_id, NO_ALLOWANCE).after_keys_shown:
            return True
        had_the_chance = used > 0 or self.window(class_id, student_id).has_closed(at)
        return had_the_chance and self.shows_keys(class_id, student_id, used, at)

    @cached_property
    def last_close(self) -> datetime | None:
        closes = [self.closes_at, *(window.closes_at for window in self.by_class.values())]
        if any(closes):
            closes += [allowance.closes_at for allowance in self.by_student.values()]
        return max(filter(None, closes), default=None)
