"""What a teacher should know about the questions that a quiz shares with the rest of its course."""

from collections.abc import Set
from dataclasses import dataclass

from sqlalchemy import select, true

from app.attempts.models import Submission
from app.base.identity.actor import Actor
from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import entries, in_list
from app.courses.classes.access import need_part
from app.courses.classes.models import SchoolClass
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.renewal import quizzes_asking
from app.courses.syllabus import Syllabus, syllabus_of


@dataclass(frozen=True)
class Overlap:
    """Each list of questions is a part of those that the quiz lists or could draw."""

    # The quiz leaves these out for now, because of the other quizzes that hold them.
    held_question_ids: list[str]
    held_by_quiz_ids: list[str]
    # Unreleased exams that have some of the questions which it does ask.
    shared_with_exam_ids: list[str]
    # What it keeps from practice: questions, the skills that have no others, and the practice
    # quizzes and homework that lose some of theirs.
    kept_question_ids: list[str]
    skill_ids_without_practice: list[str]
    shortened_quiz_ids: list[str]
    # Students of active classes were shown these keys elsewhere in the course.
    seen_question_ids: list[str]


def overlap_of(db: Db, actor: Actor, quiz_id: str) -> Overlap:
    syllabus, at = syllabus_of(db, need_part(db, actor, Quiz, quiz_id, "quiz").course_id), now()
    bank, sharing, quiz = syllabus.bank, syllabus.sharing, syllabus.quizzes[quiz_id]
    own, held = bank.may_ask(quiz_id), sharing.held_from(quiz, at)
    related = sharing.related.get(quiz_id, ())
    others = [one for one in syllabus.quizzes.values() if one.id in related and not one.retired]
    holders = (one for one in others if not one.serves_practice(at))
    exams = (one for one in others if one.mode is Mode.EXAM and one.is_secret(at))
    all_kept = sharing.kept_from_practice(at)
    kept = frozenset() if quiz.serves_practice(at) else own & all_kept
    return Overlap(
        held_question_ids=sorted(held),
        held_by_quiz_ids=[one.id for one in holders if bank.may_ask(one.id) & held],
        shared_with_exam_ids=[one.id for one in exams if bank.may_ask(one.id) & (own - held)],
        kept_question_ids=sorted(kept),
        skill_ids_without_practice=_emptied_skills(syllabus, kept, all_kept),
        shortened_quiz_ids=[one.id for one in others if kept & sharing.held_from(one, at)],
        seen_question_ids=[] if quiz.is_practice else _seen_elsewhere(db, syllabus, quiz),
    )


def _emptied_skills(syllabus: Syllabus, kept: Set[str], all_kept: Set[str]) -> list[str]:
    bank = syllabus.bank
    touched = {bank.questions[id].skill_id for id in kept}
    return [
        skill_id
        for skill_id in syllabus.skill_names
        if skill_id in touched and all(one.id in all_kept for one in bank.by_skill[skill_id])
    ]


def _seen_elsewhere(db: Db, syllabus: Syllabus, quiz: QuizPolicy) -> list[str]:
    """A question with variables is left out, since other values give it another key."""
    fixed = [id for id in syllabus.bank.may_ask(quiz.id) if not syllabus.bank.questions[id].varies]
    classes = select(SchoolClass.id).filter_by(course_id=quiz.course_id, retired=False)
    shown = select(Submission).where(in_list(Submission.class_id, classes), Submission.keys_shown)
    practised = shown.where(in_list(Submission.practice_question_id, fixed))
    others, grades = set(quizzes_asking(db, fixed)) - {quiz.id}, entries(Submission.grades)
    asked = shown.join(grades, true()).where(in_list(Submission.quiz_id, others))
    seen = {
        *db.scalars(practised.with_only_columns(Submission.practice_question_id).distinct()),
        *db.scalars(asked.with_only_columns(grades.c.key).distinct()),
    }
    return sorted(seen.intersection(fixed))
