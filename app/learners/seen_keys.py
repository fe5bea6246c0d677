"""Which keys a student had seen before a submission, and how long before.

A question with variables is left out, since other values make it a new question.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, select, true
from sqlalchemy.orm import aliased

from app.attempts.models import Attempt, Submission
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import entries, in_list
from app.courses.quizzes.papers import Paper, load_papers
from app.courses.quizzes.renewal import quizzes_asking
from app.courses.syllabus import Syllabus

_earlier = aliased(Submission)
_asked, _asked_earlier = entries(Submission.grades), entries(_earlier.grades)
_SAME_STUDENT = _earlier.student_id == Submission.student_id
_SAME_QUIZ = _SAME_STUDENT, _earlier.quiz_id == Submission.quiz_id
_IS_PREVIOUS = Submission.after_keys_shown, _earlier.attempt_number == Submission.attempt_number - 1
_IS_REOPENED = (
    Submission.after_keys_shown,
    Attempt.submission_id == Submission.id,
    Attempt.keys_seen_at.is_not(None),
)
# The paper and the time of the student's previous attempt, or of this one if it was reopened.
# Null if they have seen no keys.
PREVIOUS_ATTEMPT = tuple(
    func.coalesce(
        select(if_reopened).where(*_IS_REOPENED).scalar_subquery(),
        select(of_previous).where(*_SAME_QUIZ, *_IS_PREVIOUS).scalar_subquery(),
    ).label(name)
    for name, if_reopened, of_previous in (
        ("keys_paper_id", Attempt.paper_id, _earlier.paper_id),
        ("keys_at", Attempt.keys_seen_at, _earlier.submitted_at),
    )
)
_EARLIER_PAPERS = (
    select(Submission.id, _earlier.paper_id, func.max(_earlier.submitted_at).label("at"))
    .where(in_list(Submission.id, "ids"), _earlier.attempt_number < Submission.attempt_number)
    .where(*_SAME_QUIZ)
    .group_by(Submission.id, _earlier.paper_id)
)
_IN_OTHER_QUIZZES = Prepared(
    select(Submission.id, _earlier.quiz_id, _asked_earlier.c.key, func.max(_earlier.submitted_at))
    .join_from(Submission, _earlier, _SAME_STUDENT)
    .join(_asked_earlier, true())
    .where(in_list(Submission.id, "ids"), in_list(_earlier.quiz_id, "quizzes"))
    .where(_earlier.quiz_id != Submission.quiz_id, _earlier.id < Submission.id)
    .where(in_list(_asked_earlier.c.key, "questions"))
    .group_by(Submission.id, _earlier.quiz_id, _asked_earlier.c.key)
)
_LAST_IN_PRACTICE = select(func.max(_earlier.submitted_at)).where(_earlier.keys_shown)
_PRACTISED_AT = (
    _LAST_IN_PRACTICE.where(_earlier.practice_question_id == _asked.c.key)
    .where(_SAME_STUDENT, _earlier.id < Submission.id)
    .scalar_subquery()
)
_IN_PRACTICE = Prepared(
    select(Submission.id, _asked.c.key, _PRACTISED_AT)
    .join_from(Submission, _asked, true())
    .where(in_list(Submission.id, "ids"), _PRACTISED_AT.is_not(None))
)

# A submission's id, a question's id, and when its key was shown.
Sighting = tuple[str, str, datetime]


def days_since_keys(
    db: Db,
    submissions: Sequence[Any],
    syllabuses: Mapping[str, Syllabus],
    papers: Mapping[str, Paper],
) -> dict[str, dict[str, float]]:
    """By submission id and question id. Each row must have the columns of `PREVIOUS_ATTEMPT`."""
    by_id = {one.id: one for one in submissions}
    sightings = [
        *db.run(_IN_PRACTICE, ids=list(by_id)),
        *_in_earlier_attempts(db, submissions, syllabuses),
        *_in_other_quizzes(db, by_id, syllabuses, papers),
    ]
    days: dict[str, dict[str, float]] = {id: {} for id in by_id}
    for id, question_id, at in sorted(sightings, key=lambda sighting: sighting[2]):
        question = papers[by_id[id].paper_id].questions.get(question_id)
        if question and not question.varies:
            days[id][question_id] = (by_id[id].submitted_at - at) / timedelta(days=1)
    for one in submissions:
        if one.practice and (since := one.practice.days_since_key) is not None:
            days[one.id] = dict.fromkeys(papers[one.paper_id].questions, since)
    return days


def days_since_key(
    db: Db, student_id: str, syllabus: Syllabus, question_id: str, at: datetime
) -> float | None:
    """For an answer in practice that is about to be stored. None if the key was never shown."""
    own = _earlier.student_id == student_id
    times = [db.scalar(_LAST_IN_PRACTICE.where(own, _earlier.practice_question_id == question_id))]
    in_quizzes = (
        select(_earlier.quiz_id, func.max(_earlier.submitted_at))
        .join_from(_earlier, _asked_earlier, _asked_earlier.c.key == question_id)
        .where(own, in_list(_earlier.quiz_id, quizzes_asking(db, [question_id])))
    )
    for quiz_id, submitted_at in db.execute(in_quizzes.group_by(_earlier.quiz_id)):
        if (policy := syllabus.quizzes.get(quiz_id)) and policy.had_shown_keys(at):
            times.append(policy.keys_first_shown_at(submitted_at, now=at))
    latest: datetime | None = max(filter(None, times), default=None)
    return (at - latest) / timedelta(days=1) if latest else None


def _in_earlier_attempts(
    db: Db, submissions: Sequence[Any], syllabuses: Mapping[str, Syllabus]
) -> Iterator[Sighting]:
    retakes = [one for one in submissions if one.keys_paper_id]
    # Older attempts matter only if the paper has changed since the previous one.
    changed = [one.id for one in retakes if one.keys_paper_id != one.paper_id]
    rows = db.execute(_EARLIER_PAPERS, {"ids": changed}).all() if changed else []
    earlier = grouped(rows, lambda row: row.id)
    papers = load_papers(db, [*(r.paper_id for r in rows), *(r.keys_paper_id for r in retakes)])
    for one in retakes:
        policy = syllabuses[one.course_id].quizzes[one.quiz_id]
        for _, paper_id, at in earlier.get(one.id, [(one.id, one.keys_paper_id, one.keys_at)]):
            shown_at = policy.keys_first_shown_at(at, now=one.submitted_at)
            yield from ((one.id, id, shown_at) for id in papers[paper_id].questions)


def _in_other_quizzes(
    db: Db,
    by_id: Mapping[str, Any],
    syllabuses: Mapping[str, Syllabus],
    papers: Mapping[str, Paper],
) -> Iterator[Sighting]:
    """This takes a statement only if one of the quizzes shares questions with another."""
    related = {
        id: others
        for id, one in by_id.items()
        if (others := syllabuses[one.course_id].sharing.related.get(one.quiz_id))
    }
    if not related:
        return
    questions = {question for id in related for question in papers[by_id[id].paper_id].questions}
    quizzes = set().union(*related.values())
    for id, quiz_id, question_id, at in db.run(
        _IN_OTHER_QUIZZES, ids=list(related), quizzes=list(quizzes), questions=list(questions)
    ):
        policy, then = syllabuses[by_id[id].course_id].quizzes.get(quiz_id), by_id[id].submitted_at
        if policy and policy.had_shown_keys(then):
            yield id, question_id, policy.keys_first_shown_at(at, now=then)
