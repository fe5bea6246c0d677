"""How a learner's mastery came to be what it is."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Text, cast, select

from app.attempts.models import Submission
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import syllabus_of
from app.learners.models import EvidenceRecord, MasteryChange
from app.learners.service import Query, need_learner
from engines.learner import MasteryUpdate

# Text that sorts by submission and then by question: the offset gives each position as many digits.
PLACE = (EvidenceRecord.submission_id + cast(EvidenceRecord.position + 10**6, Text)).label("place")


@dataclass(slots=True)
class Moment:
    submission_id: str
    quiz_id: str
    submitted_at: datetime
    mastery_updates: list[MasteryUpdate]


@dataclass(slots=True)
class CountedAnswer:
    submission_id: str
    quiz_id: str
    submitted_at: datetime
    question_id: str
    question_text: str
    skill_id: str
    weight: float
    # Null for a student while the quiz's keys are withheld.
    outcome: float | None


def history(db: Db, actor: Actor, student_id: str, query: Query) -> Page[Moment]:
    """What each submission did to mastery, oldest first. `query` may name a `skill_id`."""
    _, course_id = need_learner(db, actor, student_id, query)
    rows: Any = (
        select(Submission.id, Submission.quiz_id, Submission.submitted_at, MasteryChange.updates)
        .join_from(Submission, MasteryChange)
        .where(Submission.student_id == student_id, Submission.course_id == course_id)
        .where(~MasteryChange.left_out)
    )
    if skill_id := query.get("skill_id"):
        shown = select(EvidenceRecord.skill_id).filter_by(skill_id=skill_id)
        rows = rows.where(shown.where(EvidenceRecord.submission_id == Submission.id).exists())

    def moment(row: Any) -> Moment:
        updates = [update for update in row.updates if skill_id in (None, update.skill_id)]
        return Moment(row.id, row.quiz_id, row.submitted_at, updates)

    return paginate(db, rows, Submission.id, query).map(moment)


def answers_behind(db: Db, actor: Actor, student_id: str, query: Query) -> Page[CountedAnswer]:
    """The answers that mastery rests on, oldest first. `query` may name a `skill_id`."""
    _, course_id = need_learner(db, actor, student_id, query)
    rows: Any = (
        select(Submission.id, Submission.quiz_id, Submission.submitted_at, Submission.paper_id)
        .add_columns(EvidenceRecord.question_id, EvidenceRecord.skill_id)
        .add_columns(EvidenceRecord.weight, EvidenceRecord.outcome, Submission.released, PLACE)
        .join_from(Submission, MasteryChange)
        .join_from(Submission, EvidenceRecord)
        .where(Submission.student_id == student_id, Submission.course_id == course_id)
        .where(~MasteryChange.left_out)
    )
    if skill_id := query.get("skill_id"):
        rows = rows.where(EvidenceRecord.skill_id == skill_id)
    page = paginate(db, rows, PLACE, query)
    policies, at = syllabus_of(db, course_id).quizzes, now()

    def answer(row: Any) -> CountedAnswer:
        text = load_paper(db, row.paper_id).questions[row.question_id].text
        is_shown = policies[row.quiz_id].disclosure(row.released, at).keys
        return CountedAnswer(
            *(row.id, row.quiz_id, row.submitted_at, row.question_id, text, row.skill_id),
            *(row.weight, row.outcome if is_shown or actor.role is not Role.STUDENT else None),
        )

    return page.map(answer)
