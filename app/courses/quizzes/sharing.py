"""The rules for a question that stands in several quizzes, so that none gives another away.

- A question of an unreleased exam is asked only by unreleased exams. One of unreleased homework is
  not asked by practice quizzes. A quiz that may draw a question holds it like one that lists it.
- Keys that come out while an unreleased exam holds their question wait for that exam's release.
- Practice that chooses its own questions takes only those that no quiz keeps from it.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import func, select

from app.core.collections import grouped
from app.core.runtime import Db
from app.courses.quizzes.bank import BankQuestion, QuestionBank
from app.courses.quizzes.models import QuestionUse, Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy

NONE: frozenset[str] = frozenset()


def holds(holder: QuizPolicy, held: QuizPolicy, at: datetime) -> bool:
    """Whether `held` must not ask the questions of `holder` now, even those that it lists."""
    if not holder.is_secret(at):
        return False
    if holder.marked_as is Mode.HOMEWORK:
        return held.is_practice
    return held.mode is Mode.HOMEWORK or held.is_released(at)


def holds_drawn(holder: QuizPolicy, held: QuizPolicy, at: datetime) -> bool:
    """Like `holds`, for questions that both quizzes only draw."""
    if holder.retired or held.retired:
        return False
    return not holder.serves_practice(at) if held.is_practice else holds(holder, held, at)


class _Practice(NamedTuple):
    kept: frozenset[str]
    by_skill: dict[str, list[BankQuestion]]


@dataclass(frozen=True)
class Sharing:
    bank: QuestionBank
    quizzes: dict[str, QuizPolicy]
    # For each question that several quizzes have ever had: since when each of them has had it.
    uses: dict[str, dict[str, datetime]]
    # The new quizzes of running trials. Practice would give their questions to both halves.
    on_trial: frozenset[str] = NONE
    # By the quizzes that are secret, which is all that the clock changes.
    _practices: dict[tuple[str, ...], _Practice] = field(default_factory=dict)

    @cached_property
    def related(self) -> dict[str, set[str]]:
        """For each quiz, the other quizzes that have ever had one of its questions."""
        related: dict[str, set[str]] = {}
        for quiz_ids in {frozenset(own) for own in self.uses.values()}:
            for id in quiz_ids:
                related.setdefault(id, set()).update(quiz_ids - {id})
        return related

    def held_from(self, quiz: QuizPolicy, at: datetime) -> Set[str]:
        """The questions that this quiz must not ask now."""
        if quiz.id not in self.related:
            return NONE
        others = list(self._others(quiz))
        held = self._asked_by((one for one in others if holds(one, quiz, at)), at)
        if quiz.is_practice and self.bank.draws(quiz.id):
            held |= self._kept_from_practice(others, at).difference(self.bank.listed(quiz.id))
        return held & self.bank.may_ask(quiz.id)

    def left_out_of(self, quiz: QuizPolicy, at: datetime) -> Set[str]:
        """What is held from this quiz and, if it is for practice, what it would draw of a trial."""
        held = self.held_from(quiz, at)
        if not (self.on_trial and quiz.is_practice and self.bank.draws(quiz.id)):
            return held
        return held | self._listed_on_trial.difference(self.bank.listed(quiz.id))

    def keys_held_from(self, quiz: QuizPolicy, submitted_at: datetime, at: datetime) -> Set[str]:
        """The questions whose keys stay hidden in work whose other keys are shown."""
        if quiz.id not in self.related:
            return NONE
        shown_at = quiz.keys_first_shown_at(submitted_at, at)
        return {
            id
            for exam in self._others(quiz)
            if exam.marked_as is Mode.EXAM and exam.is_secret(at)
            for id in self.bank.may_ask(exam.id) & self.uses.keys()
            if self.uses[id].get(exam.id, at) < shown_at
        }

    def kept_from_practice(self, at: datetime) -> Set[str]:
        """The questions that practice must not choose. It may use the rest of the bank."""
        return self._practice(at).kept

    def for_practice(self, at: datetime) -> dict[str, list[BankQuestion]]:
        """By skill, the questions that practice may ask. A skill with none is left out."""
        return self._practice(at).by_skill

    def serves_practice(self, question_id: str, at: datetime) -> bool:
        return question_id in self.bank.questions and question_id not in self.kept_from_practice(at)

    def secret_questions(self, at: datetime) -> Set[str]:
        """The questions of unreleased homework and exams."""
        return self._asked_by((one for one in self.quizzes.values() if one.is_secret(at)), at)

    def _practice(self, at: datetime) -> _Practice:
        secret = tuple(quiz.id for quiz in self._graded if quiz.is_secret(at))
        if secret not in self._practices:
            kept = self._kept_from_practice(list(self.quizzes.values()), at) | self._listed_on_trial
            free = (q for q in self.bank.questions.values() if q.id not in kept)
            by_skill = grouped((q for q in free if q.suits_practice), attrgetter("skill_id"))
            self._practices[secret] = _Practice(kept, by_skill)
        return self._practices[secret]

    @cached_property
    def _listed_on_trial(self) -> frozenset[str]:
        return NONE.union(*map(self.bank.listed, self.on_trial))

    @cached_property
    def _graded(self) -> list[QuizPolicy]:
        return [quiz for quiz in self.quizzes.values() if not quiz.is_practice]

    def _kept_from_practice(self, quizzes: list[QuizPolicy], at: datetime) -> frozenset[str]:
        """A teacher who lists a question in a practice quiz frees it, unless it is secret."""
        keeping = (quiz for quiz in quizzes if not quiz.serves_practice(at))
        offering = (quiz for quiz in quizzes if quiz.is_practice and quiz.serves_practice(at))
        freed = (self.bank.listed(quiz.id) for quiz in offering)
        secret = (quiz for quiz in quizzes if quiz.is_secret(at))
        return self._asked_by(keeping, at).difference(*freed) | self._asked_by(secret, at)

    def _others(self, quiz: QuizPolicy) -> Iterator[QuizPolicy]:
        return (self.quizzes[id] for id in self.related[quiz.id] if id in self.quizzes)

    def _asked_by(self, quizzes: Iterable[QuizPolicy], at: datetime) -> frozenset[str]:
        """A retired quiz that nobody is sitting owns only the questions that it lists."""
        listed, may_ask = self.bank.listed, self.bank.may_ask
        return NONE.union(
            *(listed(q.id) if q.retired and not q.is_secret(at) else may_ask(q.id) for q in quizzes)
        )


def load_shared_uses(db: Db, course_id: str) -> dict[str, dict[str, datetime]]:
    uses = select(QuestionUse.question_id).join(Quiz).where(Quiz.course_id == course_id)
    shared = uses.group_by(QuestionUse.question_id).having(func.count() > 1)
    rows = select(QuestionUse.question_id, QuestionUse.quiz_id, QuestionUse.since)
    found = db.execute(rows.where(QuestionUse.question_id.in_(shared)))
    return {
        question_id: {row.quiz_id: row.since for row in own}
        for question_id, own in grouped(found, lambda row: row.question_id).items()
    }
