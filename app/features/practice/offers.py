"""The questions that practice may ask, in the form that the engine takes."""

from collections.abc import Set
from datetime import datetime

from app.core.cache import by_revision
from app.core.runtime import Db
from app.courses.quizzes.bank import BankQuestion
from app.courses.syllabus import load_syllabus
from engines.practice import Bank, Offer


def offers(db: Db, course_id: str, revision: str, at: datetime) -> Bank:
    kept = load_syllabus(db, course_id, revision).sharing.kept_from_practice(at)
    return _offers(db, course_id, (revision, kept))


@by_revision(200_000, size=lambda bank: 1 + sum(map(len, bank.by_skill.values())) // 2)
def _offers(db: Db, course_id: str, edition: tuple[str, Set[str]]) -> Bank:
    revision, kept = edition
    syllabus = load_syllabus(db, course_id, revision)
    return Bank(
        Offer(one.id, skill_id, _guess(one), one.varies)
        for skill_id in syllabus.skill_names
        for one in syllabus.bank.by_skill.get(skill_id, ())
        if one.suits_practice and one.id not in kept
    )


def _guess(question: BankQuestion) -> float:
    """It only orders the questions, which is not worth building each for `guess_chance`."""
    return 1 / question.options if question.options else 0.0
