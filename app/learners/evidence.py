"""Turns graded answers into evidence, and reads it back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from sqlalchemy import delete, select

from app.attempts.models import PracticeFacts, StoredGrade, Submission
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.papers import Paper, load_papers
from app.courses.syllabus import Syllabus
from app.learners.courses import course_models
from app.learners.models import EvidenceRecord
from app.learners.seen_keys import PREVIOUS_ATTEMPT, days_since_keys
from engines.evidence import Evidence, EvidenceRules, is_too_fast, seconds_spent, weigh
from engines.guessing import guess_chance

SUBMISSIONS = Prepared(
    select(Submission.id, Submission.course_id, Submission.paper_id, Submission.met_paper_id)
    .add_columns(Submission.seconds_spent, Submission.started_at, Submission.submitted_at)
    .add_columns(Submission.quiz_id, Submission.practice, Submission.grades, *PREVIOUS_ATTEMPT)
    .where(in_list(Submission.id, "ids"))
)
STORED = Prepared(
    select(EvidenceRecord.submission_id, EvidenceRecord.question_id, EvidenceRecord.skill_id)
    .add_columns(EvidenceRecord.outcome, EvidenceRecord.weight, EvidenceRecord.key_seen)
    .add_columns(EvidenceRecord.guess, EvidenceRecord.varies, EvidenceRecord.after_lesson)
    .where(in_list(EvidenceRecord.submission_id, "ids"))
    .order_by(EvidenceRecord.position)
)
# Of a row that is about to be stored: the columns of `STORED`, and its primary key.
_COLUMNS = itemgetter(*STORED.statement.selected_columns.keys())
_KEY = itemgetter("submission_id", "question_id")
IN_A_QUIZ = PracticeFacts()


@dataclass(slots=True)
class Recorded:
    count: int = 0
    warnings: list[str] = field(default_factory=list)


def record(db: Db, submission_ids: Sequence[str]) -> dict[str, Recorded]:
    """Store each graded answer as evidence on its skill, with a weight for how far it is trusted.

    An answer gives no evidence if it has no score yet, or its question is voided or has no skill.
    """
    rows, recorded = _weigh_answers(db, db.run(SUBMISSIONS, ids=submission_ids))
    db.insert_many(EvidenceRecord, rows)
    return recorded


def foresee(db: Db, submission_id: str, question_id: str, score: float) -> Evidence:
    """What `record` will store for an answer in practice, once it is graded with this score."""
    [submission] = db.run(SUBMISSIONS, ids=[submission_id])
    [row], _ = _weigh_answers(db, [submission._replace(grades={question_id: StoredGrade(score)})])
    del row["submission_id"], row["position"]
    return Evidence(skill_ids=(row.pop("skill_id"),), **row)


def record_again(db: Db, submission_ids: Sequence[str]) -> set[str]:
    """Correct the evidence of submissions that were scored again. Returns those that changed."""
    rows, _ = _weigh_answers(db, db.run(SUBMISSIONS, ids=submission_ids))
    stale = {(row[0], row[1]): row for row in db.run(STORED, ids=submission_ids)}
    fresh = [row for row in rows if stale.pop(_KEY(row), None) != _COLUMNS(row)]
    db.upsert_many(EvidenceRecord, fresh)
    # What is left has no counterpart now: its question was voided, or lost its skill or its mark.
    for question_id, own in grouped(stale, itemgetter(1)).items():
        theirs = in_list(EvidenceRecord.submission_id, (id for id, _ in own))
        db.execute(delete(EvidenceRecord).filter_by(question_id=question_id).where(theirs))
    return {id for id, _ in (*map(_KEY, fresh), *stale)}


def evidence_of(db: Db, submission_ids: Iterable[str]) -> dict[str, list[Evidence]]:
    """Each submission's evidence, in the order its questions were asked."""
    found: dict[str, list[Evidence]] = {id: [] for id in submission_ids}
    for row in db.run(STORED, ids=list(found)):
        found[row[0]].append(Evidence(row[1], row[2:3], *row[3:]))
    return found


def _weigh_answers(
    db: Db, submissions: Sequence[Any]
) -> tuple[list[dict[str, Any]], dict[str, Recorded]]:
    """Takes rows of `SUBMISSIONS`. Returns rows of `EvidenceRecord`, and their summary."""
    rules = db.settings.of(EvidenceRules)
    courses = course_models(db, (submission.course_id for submission in submissions))
    syllabuses = {id: course.syllabus for id, course in courses.items()}
    papers = load_papers(
        db, {id for one in submissions for id in (one.paper_id, one.met_paper_id) if id}
    )
    tagged = {
        (course_id, paper_id): _tagged(papers[paper_id], syllabuses[course_id])
        for course_id, paper_id in {(one.course_id, one.paper_id) for one in submissions}
    }
    rows: list[dict[str, Any]] = []
    recorded, seen_keys = {}, days_since_keys(db, submissions, syllabuses, papers)
    for submission in submissions:
        id, own_times, started = submission.id, submission.seconds_spent, submission.started_at
        paper = papers[submission.paper_id]
        met = papers[submission.met_paper_id].questions if submission.met_paper_id else ()
        days_since_key, facts = seen_keys[id], submission.practice or IN_A_QUIZ
        quiz_seconds = (submission.submitted_at - started).total_seconds() if started else None
        recorded[id] = result = Recorded()
        for question_id, columns in tagged[submission.course_id, paper.id]:
            if (score := submission.grades[question_id].score) is None:
                continue
            own = own_times.get(question_id) if own_times else None
            seconds = seconds_spent(own, quiz_seconds, len(paper.questions))
            was_met = question_id in met and not columns["varies"]
            weight = weigh(seconds, was_met, rules, days_since_key.get(question_id), facts.hints)
            if is_too_fast(seconds, rules):
                result.warnings.append(
                    f"Anomaly detected in question {question_id}: time spent {seconds:.1f}s is "
                    f"below threshold {rules.too_fast_seconds:g}s. Weight adjusted to {weight:g}."
                )
            result.count += 1
            rows.append(
                {
                    **columns,
                    "submission_id": id,
                    "outcome": min(1.0, score / paper.points[question_id]),
                    "weight": weight,
                    "key_seen": question_id in days_since_key,
                    "after_lesson": facts.after_lesson,
                }
            )
    return rows, recorded


def _tagged(paper: Paper, syllabus: Syllabus) -> list[tuple[str, dict[str, Any]]]:
    """Each question that can give evidence, with the columns that are the same for everyone."""
    return [
        (
            question.id,
            {
                "question_id": question.id,
                "position": position,
                "skill_id": skill_id,
                "guess": guess_chance(question),
                "varies": question.varies,
            },
        )
        for position, question in enumerate(paper.questions.values())
        if (skill_id := syllabus.skill_of(question.indicator_id, question.skill_id))
        and not question.voided
    ]
