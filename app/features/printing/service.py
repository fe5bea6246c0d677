"""Makes and reads printed variants. No two variants of a quiz ever have the same code."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from app.attempts.starting import NO_QUESTIONS, SEED_BITS
from app.base.identity.actor import Actor
from app.core.clock import new_id, now
from app.core.errors import Conflict, Invalid
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.courses.classes.access import course_ids_of, need_part, need_visible
from app.courses.curriculum.models import Course
from app.courses.quizzes.drawing import current_questions, draw_paper
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.papers import Paper, load_papers, store_papers
from app.courses.syllabus import load_syllabus, syllabus_of
from app.features.authoring.layout import require_full_draws
from app.features.printing.models import PrintSet, StoredVariant
from engines.grading import Question
from engines.messages import Message

FIRST_CODE = 101
MOST_VARIANTS = 100
# In all of a set's variants together, since one page shows them all.
MOST_QUESTIONS = 4000
KIND = Message("noun_print_set", "set of variants")
TOO_MANY = Message(
    "print_set_too_large",
    "One set can hold {most:,} questions in all, and each variant of this quiz has {each:,}.",
)


@dataclass(frozen=True)
class PrintedQuestion:
    # As a student gets it, with the options in this variant's order.
    question: dict[str, Any]
    key: dict[str, Any]
    voided: bool
    # The bank now has other words and another key for it, so `key` is still the old one.
    key_changed: bool


@dataclass(frozen=True)
class Variant:
    code: int
    max_score: float
    questions: list[PrintedQuestion]


def make_set(
    db: Db, actor: Actor, quiz_id: str, count: int, shuffle_questions: bool | None = None
) -> PrintSet:
    """Draw `count` papers, as for so many students. The course's lock keeps the codes apart."""
    course_id = need_part(db, actor, Quiz, quiz_id, "quiz").course_id
    syllabus = load_syllabus(
        db, course_id, db.need(Course, course_id, "course", lock=True).revision
    )
    quiz, each = syllabus.quizzes[quiz_id], syllabus.bank.question_count(quiz_id)
    require_full_draws(syllabus.bank, quiz)
    if count * each > MOST_QUESTIONS:
        raise Invalid.field("count", TOO_MANY.format(most=MOST_QUESTIONS, each=each))
    shuffled = quiz.shuffle_questions if shuffle_questions is None else shuffle_questions
    held, seeds = syllabus.sharing.left_out_of(quiz, now()), _seeds(count)
    papers = [draw_paper(db, syllabus.bank, quiz, seed, held) for seed in seeds]
    if not papers[0].questions:
        raise Conflict(NO_QUESTIONS, code="no_questions")
    rows = [paper.row._replace(shuffled=shuffled) for paper in papers]
    store_papers(db, rows)
    last = db.scalar(
        select(PrintSet).filter_by(quiz_id=quiz_id).order_by(PrintSet.id.desc()).limit(1)
    )
    first_code = last.codes[-1] + 1 if last else FIRST_CODE
    made = PrintSet(
        id=new_id("print", after=last.id if last else None),
        quiz_id=quiz_id,
        title=quiz.title,
        time_limit_seconds=quiz.time_limit_seconds,
        variants=[StoredVariant(first_code + n, rows[n].id, seeds[n]) for n in range(count)],
    )
    db.add(made)
    db.flush()
    return made


def list_sets(db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]) -> Page[PrintSet]:
    need_part(db, actor, Quiz, quiz_id, "quiz")
    own = select(PrintSet).filter_by(quiz_id=quiz_id)
    return paginate(db, own, PrintSet.id, query, newest_first=True)


def need_set(db: Db, actor: Actor, set_id: str) -> PrintSet:
    quiz_ids = select(Quiz.id).where(Quiz.course_id.in_(course_ids_of(actor)))
    return need_visible(db, PrintSet, set_id, KIND, PrintSet.quiz_id.in_(quiz_ids))


def variants_of(db: Db, printed: PrintSet) -> list[Variant]:
    bank = syllabus_of(db, db.need(Quiz, printed.quiz_id, "quiz").course_id).bank
    papers = load_papers(db, (one.paper_id for one in printed.variants))
    asked = {id for paper in papers.values() for id in paper.questions}
    current = current_questions(db, bank, asked & bank.questions.keys())
    return [_variant(one, papers[one.paper_id], current) for one in printed.variants]


def _seeds(count: int) -> list[int]:
    return [secrets.randbits(SEED_BITS) for _ in range(count)]


def _variant(stored: StoredVariant, paper: Paper, current: Mapping[str, Question]) -> Variant:
    questions = []
    for id, one in paper.for_seed(stored.seed).questions.items():
        today = current[id].instance(stored.seed) if id in current else one
        shown = one.for_student(stored.seed)
        # A key that was corrected applies, as long as the question still reads as it was printed.
        reads_the_same = today.for_student(stored.seed) | {"points": shown["points"]} == shown
        key = today.key() if reads_the_same else one.key()
        questions.append(PrintedQuestion(shown, key, today.voided, key != today.key()))
    return Variant(stored.code, paper.max_score, questions)
