"""A quiz's policy: who may open it, what they see of their work and when, and what counts.

Every such rule is here, and nothing here reads the database or the clock.

|                           | draft  | practice   | homework        | exam            |
| ------------------------- | ------ | ---------- | --------------- | --------------- |
| Who can open it           | nobody | the course | its classes     | its classes     |
| Attempts by default       |        | unlimited  | unlimited       | one             |
| Mastery moves             |        | at once    | at once         | at release      |
| Keys show                 |        | at once    | at release      | at release      |
| It can be recommended     | no     | yes        | no              | no              |

Practice may use a quiz's questions: never for a draft, after release for homework, and for an exam
once it is released and the teacher has freed them.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

# How long after a deadline the server still takes saves that were on their way.
GRACE = timedelta(seconds=10)


class Mode(StrEnum):
    DRAFT = "draft"
    PRACTICE = "practice"
    HOMEWORK = "homework"
    EXAM = "exam"


class Window(NamedTuple):
    opens_at: datetime | None = None
    closes_at: datetime | None = None

    def has_opened(self, at: datetime) -> bool:
        return self.opens_at is None or self.opens_at <= at

    def has_closed(self, at: datetime) -> bool:
        return self.closes_at is not None and self.closes_at < at


class Allowance(NamedTuple):
    """What an extension gives to one student."""

    closes_at: datetime | None = None
    extra_attempts: int = 0
    extra_minutes: int = 0


class Disclosure(NamedTuple):
    """Which parts of one submission's result its student may see."""

    # From release, a teacher's written feedback shows even if the keys never do.
    released: bool
    total: bool
    mastery: bool
    keys: bool


NO_WINDOW = Window()
NO_ALLOWANCE = Allowance()


@dataclass(frozen=True)
class QuizPolicy:
    id: str
    course_id: str
    title: str
    paper_id: str
    # The mode that the teacher chose. Until they choose, `mode` follows from the other settings.
    named_mode: str | None = None
    default_mode: str = Mode.PRACTICE
    max_attempts: int | None = None
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    time_limit_seconds: int | None = None
    shuffle_questions: bool = False
    show_answers: str = "auto"
    hold_total: bool = False
    counts: str = "highest"
    recommendable: bool = False
    free_for_practice: bool = False
    retired: bool = False
    # True once any attempt has been started. The clock alone can then no longer release the quiz.
    has_attempts: bool = False
    # True from a release until the quiz gets other times, classes or attempts.
    released: bool = False
    # The classes that an earlier release still holds for, since their own times have not changed.
    # The value is False if the quiz was then taken back from the class.
    released_to: dict[str, bool] | None = None
    # When a release first showed the keys. It is never cleared, because keys can be passed on.
    keys_released_at: datetime | None = None
    # It is an exam that was withdrawn before its release, and some attempts are still open.
    is_being_sat: bool = False
    by_class: dict[str, Window] = field(default_factory=dict)
    by_student: dict[str, Allowance] = field(default_factory=dict)

    @cached_property
    def mode(self) -> Mode:
        """A quiz that names no mode is an exam as soon as anything suggests that it may be one."""
        if self.named_mode:
            return Mode(self.named_mode)
        if self.opens_at or self.closes_at or any(map(any, self.by_class.values())):
            return Mode.EXAM
        if self.default_mode == Mode.DRAFT:
            return Mode.DRAFT
        is_limited = self.max_attempts or self.time_limit_seconds
        return Mode.EXAM if is_limited or self.show_answers == "never" else Mode.PRACTICE

    @property
    def is_practice(self) -> bool:
        return self.mode is Mode.PRACTICE

    @property
    def marked_as(self) -> Mode | None:
        """Homework or exam, if its scores count. A draft's still do, if it was one of them."""
        mode = Mode(self.default_mode) if self.mode is Mode.DRAFT else self.mode
        return mode if mode in (Mode.HOMEWORK, Mode.EXAM) else None

    @property
    def is_withdrawn(self) -> bool:
        return self.retired or self.mode is Mode.DRAFT

    @property
    def has_open_keys(self) -> bool:
        return self.is_practice and self.show_answers != "never"

    # Who may open it.

    def is_set_for(self, class_id: str) -> bool:
        """Homework or an exam that is set for no class in particular is for the whole course."""
        if self.is_withdrawn:
            return False
        return self.is_practice or not self.by_class or class_id in self.by_class

    def counts_for(self, class_id: str) -> bool:
        """Like `is_set_for`, but also for a class that had it before it was set for others only."""
        had_it = bool(self.released_to and self.released_to.get(class_id))
        return self.is_set_for(class_id) or (had_it and not self.is_withdrawn)

    def window(self, class_id: str, student_id: str | None = None) -> Window:
        """The times for a class, or else the quiz's own. An extension can only delay the close."""
        for_class = self.by_class.get(class_id, NO_WINDOW)
        closes_at = for_class.closes_at or self.closes_at
        extended = self.by_student.get(student_id or "", NO_ALLOWANCE).closes_at
        if closes_at and extended:
            closes_at = max(closes_at, extended)
        return Window(for_class.opens_at or self.opens_at, closes_at)

    def may_read(self, class_id: str, at: datetime) -> bool:
        """Whether the class may read the questions. It still may after the close, for late work."""
        return self.is_set_for(class_id) and self.window(class_id).has_opened(at)

    @property
    def attempt_limit(self) -> int | None:
        return self.max_attempts or (1 if self.mode is Mode.EXAM else None)

    def attempts_left(self, student_id: str, used: int) -> int | None:
        """How many attempts the student has left, or None if there is no limit."""
        if self.attempt_limit is None:
            return None
        extra = self.by_student.get(student_id, NO_ALLOWANCE).extra_attempts
        return max(0, self.attempt_limit + extra - used)

    def is_open(self, class_id: str, student_id: str, used: int, at: datetime) -> bool:
        """Whether an attempt that is handed in at this time would be accepted and on time."""
        return (
            self.may_read(class_id, at)
            and not self.window(class_id, student_id).has_closed(at)
            and self.attempts_left(student_id, used) != 0
        )

    def time_allowed(self, student_id: str) -> int | None:
        """The time limit in seconds, with the student's extra minutes."""
        extra_minutes = self.by_student.get(student_id, NO_ALLOWANCE).extra_minutes
        return self.time_limit_seconds and self.time_limit_seconds + 60 * extra_minutes

    def deadline(self, class_id: str, student_id: str, started_at: datetime) -> datetime | None:
        """When an attempt ends: at the time limit or the close, plus the student's extra minutes.

        Late work, which is started after the close, is not ended by that close.
        """
        ends = []
        if self.time_limit_seconds:
            ends.append(started_at + timedelta(seconds=self.time_limit_seconds))
        window = self.window(class_id, student_id)
        if window.closes_at and not window.has_closed(started_at):
            ends.append(window.closes_at)
        extra = timedelta(minutes=self.by_student.get(student_id, NO_ALLOWANCE).extra_minutes)
        return min(ends) + extra if ends else None

    # When it is released.

    @cached_property
    def last_close(self) -> datetime | None:
        """The latest of the quiz's own close, any class's and any extension's."""
        closes = [self.closes_at, *(window.closes_at for window in self.by_class.values())]
        if any(closes):
            closes += [allowance.closes_at for allowance in self.by_student.values()]
        return max(filter(None, closes), default=None)

    @cached_property
    def is_open_ended(self) -> bool:
        """Whether some of the students that it is set for have no close."""
        closes = [window.closes_at for window in self.by_class.values()]
        return not (self.closes_at or (closes and all(closes)))

    def is_past_every_close(self, at: datetime) -> bool:
        """An attempt that started just before the close is in the database after the grace."""
        latest = at - GRACE if self.has_attempts else at
        return self.last_close is None or self.last_close < latest

    def has_closed_for_all(self, at: datetime) -> bool:
        return not self.is_open_ended and self.is_past_every_close(at)

    def is_released(self, at: datetime) -> bool:
        """Whether work that is handed in at this time is released at once."""
        if self.mode is Mode.DRAFT:
            return False
        by_the_clock = not self.has_attempts and self.has_closed_for_all(at)
        return self.is_practice or self.released or by_the_clock

    def is_released_to(self, class_id: str, at: datetime) -> bool:
        """A class keeps its release when the quiz is later set for another."""
        return self.is_released(at) or class_id in (self.released_to or ())

    def is_secret(self, at: datetime) -> bool:
        """Whether it is homework or an exam that is still to be released, and still being sat."""
        if self.is_withdrawn:
            return self.is_being_sat and not self.released
        return not self.is_released(at)

    def serves_practice(self, at: datetime) -> bool:
        """Whether practice, which shows keys at once, may use its questions."""
        if self.retired or not self.is_released(at):
            return False
        return self.free_for_practice or (
            self.mode is not Mode.EXAM and self.show_answers != "never"
        )

    def waits_for_students(self, at: datetime) -> bool:
        """Whether release now waits only for the students with no close to use their attempts."""
        return (
            self.mode in (Mode.HOMEWORK, Mode.EXAM)
            and self.is_open_ended
            and self.attempt_limit is not None
            and not self.is_released(at)
            and self.is_past_every_close(at)
        )

    def is_set_like(self, other: "QuizPolicy") -> bool:
        """Whether both give the same classes the same times and attempts, ignoring extensions."""
        names = ("mode", "attempt_limit", "opens_at", "closes_at", "by_class")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def setting_for(self, class_id: str) -> tuple[bool, Window] | None:
        """Whether it is set for this class by name, and with which times. None if it is not set."""
        if not self.is_set_for(class_id):
            return None
        return class_id in self.by_class, self.window(class_id)

    # What a student sees, and what counts.

    def disclosure(self, was_released: bool, at: datetime) -> Disclosure:
        """What a student may see of one submission. Once released, it stays released."""
        released = was_released or self.is_released(at)
        keys = self.show_answers == "always" or (released and self.show_answers == "auto")
        is_secret = self.mode in (Mode.EXAM, Mode.DRAFT) and not (released or keys)
        return Disclosure(
            released=released,
            total=not (is_secret and self.hold_total),
            mastery=not is_secret,
            keys=keys,
        )

    def comes_after_keys(self, has_seen_keys: bool, arrived_at: datetime, now: datetime) -> bool:
        """Whether this student, or a classmate after a release, could have read the keys first."""
        if has_seen_keys:
            return True
        if self.is_practice:
            return False
        if self.keys_released_at:
            # A release that came while the work was waiting to be stored came too late to help.
            return not arrived_at < self.keys_released_at <= now
        closed = not self.released and self.is_released(arrived_at)
        return closed and self.show_answers != "never"

    def had_shown_keys(self, then: datetime) -> bool:
        """Whether work that was handed in before `then` had its keys by that time."""
        if self.keys_released_at and self.show_answers == "auto" and not self.is_practice:
            return self.keys_released_at <= then
        return self.disclosure(False, then).keys

    def keys_first_shown_at(self, submitted_at: datetime, now: datetime) -> datetime:
        """For work whose keys have been shown by `now`: at once, or at a later release."""
        if self.show_answers == "always":
            return submitted_at
        release = self.keys_released_at or (None if self.is_practice else self.last_close)
        return release if release and submitted_at < release <= now else submitted_at

    def needs_acceptance(
        self, *, late: bool, arrived_late: bool, after_keys_shown: bool, attempt_number: int
    ) -> bool:
        """Whether work counts only once the teacher accepts it.

        A teacher who moves a close past a late first attempt has accepted it by doing so.
        """
        is_excused = arrived_late and attempt_number == 1
        return late or (after_keys_shown and not self.is_practice and not is_excused)
