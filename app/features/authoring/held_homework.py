"""Refuses a change that would leave homework with nothing to ask, because exams hold it all.

Students could not do such homework, and would get a zero for it at its close.
"""

from collections.abc import Set

from sqlalchemy import select

from app.core.clock import now
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.bank import load_bank
from app.courses.quizzes.models import QuestionUse, Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from engines.messages import Message

ALL_HELD = Message(
    "homework_all_held",
    "The homework “{homework}” would have no questions, because the exam “{exam}” holds them "
    "until it is over. Use other questions in one of them, or wait until one is released.",
)


def require_questions_in_homework(
    db: Db, course_id: str, quiz_ids: Set[str], question_ids: Set[str] = frozenset()
) -> None:
    """Call it after changing these quizzes and questions. Homework apart from them is ignored."""
    at, quizzes = now(), load_policies(db, Quiz.course_id == course_id).values()
    secret = [quiz for quiz in quizzes if quiz.is_secret(at)]
    homework = [quiz for quiz in secret if quiz.marked_as is Mode.HOMEWORK]
    exams = [quiz for quiz in secret if quiz.marked_as is Mode.EXAM]
    if not (homework and exams and _have_shared_a_question(db, homework, exams)):
        return
    bank = load_bank(db, course_id)
    held = {id: exam for exam in exams for id in bank.may_ask(exam.id)}
    for quiz in homework:
        if not (own := bank.may_ask(quiz.id)) or not own <= held.keys():
            continue
        holder_ids = {exam.id for exam in exams if own & bank.may_ask(exam.id)}
        if own & question_ids or {quiz.id, *holder_ids} & quiz_ids:
            problem = ALL_HELD.format(homework=quiz.title, exam=held[min(own)].title)
            raise Conflict(problem, code="homework_held")


def _have_shared_a_question(db: Db, some: list[QuizPolicy], others: list[QuizPolicy]) -> bool:
    """This is much quicker than loading the bank."""
    ours, theirs = (
        select(QuestionUse.question_id).where(in_list(QuestionUse.quiz_id, (q.id for q in quizzes)))
        for quizzes in (some, others)
    )
    return db.scalar(ours.where(in_list(QuestionUse.question_id, theirs)).limit(1)) is not None
