"""An archived class keeps its quizzes as they were set on its last day.

The course may be taught again with other dates and modes, and that must not change old marks.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from app.courses.classes.models import Archive, ArchivedQuiz, SchoolClass
from app.courses.quizzes.policy import NO_WINDOW, Mode, QuizPolicy

NEVER = datetime(9999, 1, 1, tzinfo=UTC)


def archive_of(class_id: str, quizzes: Iterable[QuizPolicy], at: datetime) -> Archive:
    kept = {
        quiz.id: ArchivedQuiz(
            quiz.marked_as or quiz.mode,
            *quiz.window(class_id),
            was_set=quiz.counts_for(class_id),
            was_assigned=class_id in quiz.by_class,
            was_released=quiz.is_released_to(class_id, at),
            counts=quiz.counts,
        )
        for quiz in quizzes
    }
    return Archive(at, kept)


def quizzes_of_class(
    room: SchoolClass, quizzes: Iterable[QuizPolicy], at: datetime
) -> Iterator[tuple[QuizPolicy, bool]]:
    """The course's quizzes as this class has them, each with whether it has been released."""
    for quiz in quizzes:
        if not room.archive:
            yield quiz, quiz.is_released_to(room.id, at)
        elif kept := room.archive.quizzes.get(quiz.id):
            yield (
                _as_kept(quiz, kept, room.id),
                kept.was_released or quiz.is_released_to(room.id, at),
            )


def last_work_elsewhere(room: SchoolClass) -> datetime:
    """Work that its students hand in to other classes counts for this one until it is archived."""
    return room.archive.at if room.archive else NEVER


def _as_kept(quiz: QuizPolicy, kept: ArchivedQuiz, class_id: str) -> QuizPolicy:
    return replace(
        quiz,
        named_mode=kept.mode,
        default_mode=Mode.DRAFT,
        counts=kept.counts,
        opens_at=kept.opens_at,
        closes_at=kept.closes_at,
        retired=not kept.was_set,
        by_class={class_id: NO_WINDOW} if kept.was_assigned else {},
        released=kept.was_released,
        released_to=None,
    )
