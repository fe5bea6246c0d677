"""Loading, locking and saving learners. A learner is one student in one course."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import bindparam, null, select

from app.attempts.models import Submission
from app.core.collections import chunked, grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.copy_ids import copy_id
from app.learners.courses import CourseModel, course_models
from app.learners.documents import pack_state
from app.learners.models import LearnerModel, MasteryChange, Recommendation, SkillStates
from engines.carry_over import with_carried
from engines.evidence import Evidence
from engines.learner import GradedAttempt, LearnerState
from engines.library import Lessons
from engines.mastery import MasteryRules, SkillState
from engines.skill_graph import SkillGraph

# A student's id and a course's.
Key = tuple[str, str]
# How many learners a job that has many holds in memory together.
LEARNERS_AT_ONCE = 60
STUDENTS_A_PIECE, SUBMISSIONS_A_PIECE = 250, 1200
# A learner's state counts their answers in practice as attempts at this quiz.
NO_QUIZ = ""


@dataclass(slots=True)
class Learner:
    student_id: str
    course_id: str
    state: LearnerState = field(default_factory=LearnerState)
    # The latest submission that has been applied to the state.
    last_submission_id: str = ""
    saves: int = field(default=0, compare=False)
    lessons: Lessons = field(default_factory=Lessons)
    # The time of their current recommendation. It is read only with `dated`, and with a state.
    recommended_at: datetime | None = field(default=None, compare=False)
    carried: dict[str, list[SkillState]] = field(default_factory=dict, compare=False)

    @property
    def key(self) -> Key:
        return self.student_id, self.course_id

    def with_carried(self, graph: SkillGraph, rules: MasteryRules) -> LearnerState:
        """The state to show and to choose from: with the mastery from earlier courses."""
        return with_carried(self.state, self.carried, graph, rules)


class SubmissionRef(NamedTuple):
    """A submission, as a point in a learner's history."""

    id: str
    student_id: str
    course_id: str
    quiz_id: str | None
    submitted_at: datetime
    evidence_withheld: bool

    @property
    def learner(self) -> Key:
        return self.student_id, self.course_id

    def attempt(self, evidence: list[Evidence]) -> GradedAttempt:
        return GradedAttempt(self.quiz_id or NO_QUIZ, self.submitted_at.timestamp(), evidence)


class Batch(NamedTuple):
    """Submissions that are processed together, oldest first, with their learners and courses."""

    submissions: list[SubmissionRef]
    learners: dict[Key, Learner]
    courses: dict[str, CourseModel]


SUBMISSION_REFS = select(*(getattr(Submission, name) for name in SubmissionRef._fields)).order_by(
    Submission.id
)
REFS_BY_ID = Prepared(SUBMISSION_REFS.where(in_list(Submission.id, "ids")))
APPLIED = Prepared(
    SUBMISSION_REFS.join_from(Submission, MasteryChange).where(
        in_list(Submission.student_id, "students"),
        Submission.id > bindparam("after"),
        ~MasteryChange.left_out,
    )
)

_MODELS = (
    select(LearnerModel.student_id, LearnerModel.course_id, LearnerModel.finished)
    .add_columns(LearnerModel.repeated)
    .where(in_list(LearnerModel.student_id, "students"), in_list(LearnerModel.course_id, "courses"))
    .order_by(LearnerModel.student_id, LearnerModel.course_id)
)
MODELS = Prepared(_MODELS)
LOCKED_MODELS = Prepared(_MODELS.with_for_update(key_share=True))
_RECOMMENDED_AT = (
    select(Recommendation.as_of)
    .where(Recommendation.student_id == SkillStates.student_id)
    .where(Recommendation.course_id == SkillStates.course_id)
    .order_by(Recommendation.as_of.desc())
    .limit(1)
)
_STATES = (
    select(SkillStates.student_id, SkillStates.course_id, SkillStates.state)
    .add_columns(SkillStates.folded_through, SkillStates.saves)
    .where(in_list(SkillStates.student_id, "students"))
)
_IN_COURSES = in_list(SkillStates.course_id, "courses")
# By whether they are dated, and whether they include the students' other courses.
STATES = {
    (dated, everywhere): Prepared(
        (_STATES if everywhere else _STATES.where(_IN_COURSES)).add_columns(
            _RECOMMENDED_AT.scalar_subquery() if dated else null()
        )
    )
    for dated, everywhere in product((False, True), repeat=2)
}


def load_batch(db: Db, ids: Iterable[str], *, create: bool = False) -> Batch:
    return batch_of(db, submission_refs(db, ids), create=create)


def batch_of(
    db: Db, submissions: list[SubmissionRef], *, create: bool = False, dated: bool = False
) -> Batch:
    """Read what a step needs, and lock the learners. With `create`, some of them may be new."""
    keys = {submission.learner for submission in submissions}
    if create:
        create_learners(db, keys)
    return Batch(submissions, *_load(db, keys, lock=True, dated=dated))


def submission_refs(db: Db, submission_ids: Iterable[str]) -> list[SubmissionRef]:
    """Read these submissions, oldest first."""
    return list(map(SubmissionRef._make, db.run(REFS_BY_ID, ids=list(submission_ids))))


def applied_submissions(db: Db, keys: Collection[Key], after: str = "") -> list[SubmissionRef]:
    """Read the submissions that are part of these learners' states, oldest first."""
    rows = db.run(APPLIED, students=list({student_id for student_id, _ in keys}), after=after)
    return [one for row in rows if (one := SubmissionRef(*row)).learner in keys]


def students_with_evidence(db: Db, course_id: str, after: str, limit: int) -> list[str]:
    """List the next students in order of id, for a long job that goes through a course."""
    own = select(SkillStates.student_id).where(
        SkillStates.course_id == course_id, SkillStates.student_id > after
    )
    return list(db.scalars(own.order_by(SkillStates.student_id).limit(limit)))


def next_students(db: Db, course_id: str, after: str) -> list[str]:
    """Like `students_with_evidence`, but fewer if they have long histories.

    They have about `SUBMISSIONS_A_PIECE` together, so each piece of a job takes about as long.
    """
    students = students_with_evidence(db, course_id, after, STUDENTS_A_PIECE)
    theirs = select(Submission.student_id).filter_by(course_id=course_id)
    theirs = theirs.where(in_list(Submission.student_id, students)).order_by(Submission.student_id)
    last = db.scalar(theirs.offset(SUBMISSIONS_A_PIECE).limit(1))
    return students[: students.index(last) + 1] if last else students


def create_learners(db: Db, keys: Iterable[Key]) -> None:
    """Make the rows that `load_learners` locks, for learners who may be new."""
    rows = [{"student_id": student, "course_id": course} for student, course in sorted(set(keys))]
    db.insert_missing(LearnerModel, rows)


def load_learners(db: Db, keys: Collection[Key], *, lock: bool = False) -> dict[Key, Learner]:
    """Read learners. Locks are taken in id order, before the read, so that no update is lost."""
    return _load(db, keys, lock=lock, dated=False)[0]


def load_learner(db: Db, key: Key) -> Learner:
    return load_learners(db, [key])[key]


def _load(
    db: Db, keys: Collection[Key], *, lock: bool, dated: bool
) -> tuple[dict[Key, Learner], dict[str, CourseModel]]:
    learners = {key: Learner(*key) for key in keys}
    wanted = {
        "students": list({student for student, _ in keys}),
        "courses": list({course for _, course in keys}),
    }
    for student, course, finished, repeated in db.run(LOCKED_MODELS if lock else MODELS, **wanted):
        if finished and (learner := learners.get((student, course))):
            learner.lessons = Lessons(finished, repeated or {})
    courses = course_models(db, wanted["courses"])
    carries = any(course.syllabus.earlier_skills for course in courses.values())
    states = db.run(STATES[dated, carries], **wanted)
    for student, course, state, last_id, saves, recommended_at in states:
        if learner := learners.get((student, course)):
            learner.state, learner.last_submission_id, learner.saves = state, last_id, saves
            learner.recommended_at = recommended_at
    if carries:
        by_student = grouped(states, attrgetter("student_id"))
        for (student, course), learner in learners.items():
            others = {
                r.course_id: r.state for r in by_student.get(student, ()) if r.course_id != course
            }
            learner.carried = _carried(courses[course].syllabus.earlier_skills, others)
    return learners, courses


def _carried(
    earlier_skills: Mapping[str, str], states: Mapping[str, LearnerState]
) -> dict[str, list[SkillState]]:
    """The student may have taken any year's copy of the earlier course, so each is looked at."""
    carried: dict[str, list[SkillState]] = {}
    for (skill_id, first_id), (course_id, state) in product(earlier_skills.items(), states.items()):
        if skill := state.skills.get(first_id) or state.skills.get(copy_id(first_id, course_id)):
            carried.setdefault(skill_id, []).append(skill)
    return carried


def lock_in_every_course(db: Db, student_id: str) -> None:
    own = select(LearnerModel.course_id).filter_by(student_id=student_id)
    db.execute(own.order_by(LearnerModel.course_id).with_for_update())


def each_learner(db: Db, keys: Iterable[Key]) -> Iterator[Learner]:
    """Read any number of learners in the order given, holding only some in memory at a time."""
    for some in chunked(list(keys), LEARNERS_AT_ONCE):
        yield from load_learners(db, some).values()


def save_states(db: Db, learners: Iterable[Learner]) -> None:
    rows = [
        {
            "student_id": learner.student_id,
            "course_id": learner.course_id,
            "state": pack_state(learner.state),
            "folded_through": learner.last_submission_id,
            "saves": learner.saves + 1,
            "review_at": _first_review(learner.state),
        }
        for learner in learners
    ]
    db.upsert_many(SkillStates, rows)


def _first_review(state: LearnerState) -> datetime | None:
    """A review that is overdue already was weighed by this submission's own recommendation."""
    dates = [skill.memory.due_at for skill in state.skills.values() if skill.memory]
    return datetime.fromtimestamp(max(min(dates), state.last_quiz_at), UTC) if dates else None
