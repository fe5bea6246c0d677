"""Chooses the quiz that imported questions go into."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, takewhile
from pathlib import PureWindowsPath
from typing import Any

from sqlalchemy import select

from app.attempts.release import PolicyChange
from app.base.files.basics import File, quoted
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Course
from app.courses.quizzes.models import Question, Quiz, QuizSlot
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from app.courses.quizzes.times import in_zone
from app.features.authoring.saving import require_times_in_order
from app.features.exchange.banks.entries import Form
from app.features.exchange.ids import caseless, stable_id
from app.features.exchange.models import ImportedQuestion
from app.features.exchange.recognition import id_in
from engines.messages import Message

QUESTIONS_PER_QUIZ = 1000
LIMITS = ("opens_at", "closes_at", "max_attempts", "time_limit_seconds")
QUIZ_SETTINGS = (*LIMITS, "show_answers", "hold_total", "shuffle_questions")

QUIZ_IN_OTHER_COURSE = Message(
    "import_quiz_in_other_course", "The quiz id {quiz!r} belongs to the course {course!r}."
)
PART_WITH_RULES = Message(
    "import_part_with_rules",
    "The quiz {title} has questions that are not in this file, and other rules. "
    "Give a new title to make a second quiz, or that title to change its rules.",
)


class Placement:
    """The target quiz, and the overflow quizzes that take the questions that do not fit in it."""

    def __init__(
        self, db: Db, course_id: str, file: File, questions: list[Form], options: Mapping[str, Any]
    ) -> None:
        self.course_id = course_id
        self._quizzes = load_policies(db, Quiz.course_id == course_id)
        self._in_use = [quiz for quiz in self._quizzes.values() if not quiz.retired]
        self._title: str = title_of(file, options)
        options = in_zone(options, db.need(Course, course_id, "course").time_zone)
        self._settings = {name: options[name] for name in QUIZ_SETTINGS if name in options}
        self._mode: str | None = options.get("mode")
        self.planned: dict[str, QuizPolicy] = {}
        """Each quiz that `distribute` fills, as it will be."""
        self.is_guessed = not (options.get("quiz_id") or options.get("title"))
        """Whether the quiz is inferred from the file's name or questions, and not from options."""
        self.quiz_id: str = (
            options.get("quiz_id")
            or next(
                (quiz.id for quiz in self._in_use if caseless(quiz.title) == caseless(self._title)),
                "",
            )
            or (self.is_guessed and self._made_from(db, questions))
            or self._new_id()
        )
        self.quiz = self._quizzes.get(self.quiz_id)
        if self.quiz is None and (other := db.find(Quiz, self.quiz_id)):
            raise Conflict(QUIZ_IN_OTHER_COURSE.format(quiz=other.id, course=other.course_id))
        self.has_file_name = bool(self.quiz and caseless(self.quiz.title) == caseless(self._title))

    def refuse_new_rules(self) -> None:
        """Stop a partial file from changing the quiz's rules: it may be meant as a new test."""
        if self.is_guessed and self.quiz and not self._has_the_settings(self.quiz):
            raise Conflict(PART_WITH_RULES.format(title=quoted(self.quiz.title)))

    def stored_quiz_ids(self) -> list[str]:
        return self._stored_series(self.quiz_id)

    def distribute(
        self, questions: list[Form], quiz_of: Mapping[str, str], has_draws: bool
    ) -> list[Form]:
        """Group the questions by quiz. Stored ones stay, and new ones go to the first with room.

        Each quiz has the columns to save, and the `mode` that follows from them.
        """
        sizes, quiz_of, series = Counter(quiz_of.values()), dict(quiz_of), self._quiz_columns()
        new_ids = [each["id"] for each in reversed(questions) if each["id"] not in quiz_of]
        quizzes: dict[str, Form] = {}
        while new_ids or not quizzes.keys() >= sizes.keys() or (has_draws and not quizzes):
            quiz = next(series)
            quizzes[quiz["id"]] = quiz | {"questions": []}
            for _ in range(min(len(new_ids), QUESTIONS_PER_QUIZ - sizes[quiz["id"]])):
                quiz_of[new_ids.pop()] = quiz["id"]
        for question in questions:
            quizzes[quiz_of[question["id"]]]["questions"].append(question)
        drawing = self.quiz_id if has_draws else None
        return [quiz for id, quiz in quizzes.items() if quiz["questions"] or id == drawing]

    def _made_from(self, db: Db, questions: list[Form]) -> str | None:
        """Find a quiz with the same questions and rules, imported under another file name."""
        alike = filter(self._has_the_settings, self._in_use)
        first_ids = {id_in(quiz.id, first): quiz.id for quiz in alike for first in questions[:1]}
        found = set(db.scalars(select(Question.id).where(in_list(Question.id, first_ids))))
        imported = select(Question.id, Question.retired).join(ImportedQuestion)
        imported = imported.join_from(Question, QuizSlot)
        for quiz_id in (quiz_id for first_id, quiz_id in first_ids.items() if first_id in found):
            series = in_list(QuizSlot.quiz_id, self._stored_series(quiz_id))
            rows = db.execute(imported.where(series)).all()
            in_file = {id_in(quiz_id, question) for question in questions}
            if {row.id for row in rows if not row.retired} <= in_file <= {row.id for row in rows}:
                return quiz_id
        return None

    def _has_the_settings(self, quiz: QuizPolicy) -> bool:
        """Whether the quiz has the requested settings. A draft agrees with every mode."""
        has_mode = self._mode in (None, Mode.DRAFT, quiz.mode)
        return (has_mode or quiz.mode is Mode.DRAFT) and all(
            getattr(quiz, name) == value for name, value in self._settings.items()
        )

    def _new_id(self) -> str:
        id = stable_id("qz", self.course_id, caseless(self._title))
        while id in self._quizzes and self._quizzes[id].retired:
            id = stable_id("qz", id)
        return id

    def _stored_series(self, first_id: str) -> list[str]:
        return list(takewhile(self._quizzes.__contains__, _series(first_id)))

    def _quiz_columns(self) -> Iterator[Form]:
        title = self.quiz.title if self.quiz else self._title
        blank = QuizPolicy(id="", course_id=self.course_id, title="", paper_id="")
        for number, id in enumerate(_series(self.quiz_id), 1):
            if before := self._quizzes.get(id):
                columns: Form = {"id": id, "title": before.title} | self._settings
                if self._opens(before):
                    columns["named_mode"] = self._mode
            else:
                numbered = f"{title[:490]} ({number})" if number > 1 else title
                columns = {"id": id, "title": numbered} | self._new_settings()
            after = self.planned[id] = replace(before or blank, **columns)
            require_times_in_order([PolicyChange(before, after)])
            yield columns | {"mode": after.mode}

    def _opens(self, quiz: QuizPolicy) -> bool:
        """An import changes the mode of a quiz that exists only if that is still a draft."""
        return quiz.mode is Mode.DRAFT and self._mode not in (None, Mode.DRAFT)

    def _new_settings(self) -> Form:
        if self.quiz:
            # The overflow of an exam must not open before the exam does, or to other classes.
            names = (*QUIZ_SETTINGS, "named_mode", "default_mode")
            inherited = {name: getattr(self.quiz, name) for name in names} | self._settings
            if self._opens(self.quiz):
                inherited["named_mode"] = self._mode
            is_for_some = self.quiz.by_class and not self.quiz.is_practice
            return inherited | {"named_mode": Mode.DRAFT} if is_for_some else inherited
        if self._mode:
            return self._settings | {"named_mode": self._mode}
        # Students see nothing of an import until the teacher gives a mode, times or a limit.
        is_exam = any(map(self._settings.get, LIMITS))
        return self._settings | {"default_mode": Mode.PRACTICE if is_exam else Mode.DRAFT}


def _series(first_id: str) -> Iterator[str]:
    """The ids of a quiz and of those that take its overflow."""
    yield first_id
    for number in count(2):
        yield stable_id("qz", first_id, str(number))


def title_of(file: File, options: Mapping[str, Any]) -> str:
    stem = PureWindowsPath(file.name).stem.removesuffix(".gift").removesuffix(".aiken")
    name = "".join(filter(str.isprintable, stem)).strip()[:400]
    return options.get("title") or name or "Imported questions"
