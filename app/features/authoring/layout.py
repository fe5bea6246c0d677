"""Stores which questions a quiz asks, and keeps that true when quizzes or questions change."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager

from sqlalchemy import delete, select

from app.core.clock import now
from app.core.errors import Invalid
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Indicator
from app.courses.quizzes.bank import QuestionBank, load_bank
from app.courses.quizzes.drawing import fill_draws
from app.courses.quizzes.forms import MAX_QUESTIONS
from app.courses.quizzes.models import Question, QuestionUse, Quiz, QuizSlot
from app.courses.quizzes.papers import PaperRow, store_papers
from app.courses.quizzes.policy import QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from app.courses.quizzes.slots import MAX_DRAWS, Draw, Slot
from app.features.authoring.held_homework import require_questions_in_homework
from engines.messages import Message

TOO_LONG = Message("quiz_too_long", "The quiz {id!r} would have over {most:,} questions.")
TOO_MANY_DRAWS = Message("quiz_too_many_draws", "A quiz can have at most {most} draws.")
CANNOT_FILL = Message(
    "draw_cannot_be_filled",
    "Draw {number} of “{title}” needs {count} question(s), but the bank has only {found} left "
    "with its skill and tags.",
)


def store_slots(db: Db, quiz_id: str, slots: Sequence[Slot]) -> None:
    draws = [slot for slot in slots if isinstance(slot, Draw)]
    if len(draws) > MAX_DRAWS:
        raise Invalid.field("questions", TOO_MANY_DRAWS.format(most=MAX_DRAWS))
    db.execute(delete(QuizSlot).filter_by(quiz_id=quiz_id))
    rows = [
        {"position": position, "question_id": None, "draw": None}
        | {"draw" if isinstance(slot, Draw) else "question_id": slot}
        for position, slot in enumerate(slots)
    ]
    db.insert_many(QuizSlot, rows, quiz_id=quiz_id)
    _record_uses(db, quiz_id, {slot for slot in slots if isinstance(slot, str)})


def update_quizzes(
    db: Db,
    course_id: str,
    quiz_ids: Set[str],
    question_ids: Set[str],
    rearranged: Set[str] = frozenset(),
) -> None:
    """Call it after saving these quizzes and changing these questions.

    `rearranged` names those of the quizzes whose slots have changed.
    """
    listing = select(QuizSlot.quiz_id).where(in_list(QuizSlot.question_id, question_ids))
    _set_papers(db, quiz_ids | set(db.scalars(listing)))
    _update_draws(db, course_id, quiz_ids, question_ids, rearranged)
    require_questions_in_homework(db, course_id, quiz_ids, question_ids)


def _update_draws(
    db: Db, course_id: str, quiz_ids: Set[str], question_ids: Set[str], rearranged: Set[str]
) -> None:
    drawing = select(QuizSlot.quiz_id).join(Quiz).where(QuizSlot.draw.is_not(None))
    drawing_ids = set(db.scalars(drawing.where(Quiz.course_id == course_id)))
    if not (affected := drawing_ids if question_ids else drawing_ids & quiz_ids):
        return
    bank = load_bank(db, course_id)
    for quiz in load_policies(db, in_list(Quiz.id, affected)).values():
        if quiz.retired:
            continue
        may_ask = bank.may_ask(quiz.id)
        _record_uses(db, quiz.id, may_ask if quiz.id in quiz_ids else may_ask & question_ids)
        # A draft or a finished exam does not stop a teacher from tidying the bank.
        if quiz.id in rearranged or quiz.is_practice or quiz.is_secret(now()):
            require_full_draws(bank, quiz)


@contextmanager
def following_indicators(db: Db, course_id: str) -> Iterator[None]:
    """An indicator that moves to another skill takes its questions into that skill's draws."""
    indicators = select(Indicator.id, Indicator.skill_id).filter_by(course_id=course_id)
    before = dict(db.execute(indicators).all())
    yield
    after = dict(db.execute(indicators).all())
    if moved := [id for id in before if before[id] != after[id]]:
        own = select(Question.id).where(in_list(Question.indicator_id, moved))
        update_quizzes(db, course_id, set(), set(db.scalars(own)))


def require_full_draws(bank: QuestionBank, quiz: QuizPolicy) -> None:
    _require_within_limit(quiz.id, bank.question_count(quiz.id))
    filled = zip(bank.draws(quiz.id), fill_draws(bank, quiz.id, 0, set()), strict=True)
    for number, (draw, found) in enumerate(filled, 1):
        if len(found) < draw.count:
            figures = {"number": number, "count": draw.count, "found": len(found)}
            raise Invalid.field("questions", CANNOT_FILL.format(title=quiz.title, **figures))


def _set_papers(db: Db, quiz_ids: Set[str]) -> None:
    """Point each quiz at a paper of the questions that it lists, as they now stand."""
    quizzes = select(Quiz.id, Quiz.shuffle_questions).where(in_list(Quiz.id, quiz_ids))
    papers = {id: PaperRow([], shuffled=shuffled) for id, shuffled in db.execute(quizzes)}
    listed = select(QuizSlot.quiz_id, Question.version_id).join_from(QuizSlot, Question)
    listed = listed.where(in_list(QuizSlot.quiz_id, papers), ~Question.retired)
    for quiz_id, version_id in db.execute(listed.order_by(QuizSlot.position)):
        papers[quiz_id].version_ids.append(version_id)
    for quiz_id, paper in papers.items():
        _require_within_limit(quiz_id, len(paper.version_ids))
    store_papers(db, papers.values())
    db.update_many(Quiz, [{"id": id, "paper_id": paper.id} for id, paper in papers.items()])


def _record_uses(db: Db, quiz_id: str, question_ids: Set[str]) -> None:
    db.insert_missing(QuestionUse, [{"question_id": id} for id in question_ids], quiz_id=quiz_id)


def _require_within_limit(quiz_id: str, question_count: int) -> None:
    if question_count > MAX_QUESTIONS:
        raise Invalid(TOO_LONG.format(id=quiz_id, most=MAX_QUESTIONS))
