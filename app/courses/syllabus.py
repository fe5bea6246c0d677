"""What grading and recommending need to know about a course, cached by the course's revision."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import bindparam, select

from app.core.cache import by_revision
from app.core.errors import NotFound
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.courses.curriculum.earlier_skills import continued_skills
from app.courses.curriculum.models import Activity, Course, Indicator, Skill
from app.courses.curriculum.skills import prerequisites
from app.courses.materials.halves import Halves, load_halves
from app.courses.materials.models import SplitActivity
from app.courses.quizzes.bank import QuestionBank, load_bank
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from app.courses.quizzes.sharing import Sharing, load_shared_uses
from engines import library
from engines.library import Library
from engines.skill_graph import SkillGraph

REVISION = Prepared(select(Course.revision).where(Course.id == bindparam("course")))


@dataclass(frozen=True)
class Syllabus:
    course_id: str
    graph: SkillGraph
    skill_names: dict[str, str]
    # Indicator id to skill id.
    indicators: dict[str, str]
    quizzes: dict[str, QuizPolicy]
    # It has both versions of a lesson that is on trial. A learner gets `library_for`.
    library: Library
    bank: QuestionBank
    sharing: Sharing
    # For each skill that continues one from an earlier course, that one's id before any copying.
    earlier_skills: dict[str, str]
    halves: Halves

    @cached_property
    def homework(self) -> list[QuizPolicy]:
        """The homework that has a close, for any class."""
        return [
            one for one in self.quizzes.values() if one.mode is Mode.HOMEWORK and one.last_close
        ]

    @cached_property
    def offered_ids(self) -> set[str]:
        """The quizzes that a recommendation can name."""
        return self.library.quiz_ids | {quiz.id for quiz in self.homework}

    def library_for(self, student_id: str) -> Library:
        if not self.halves.splits:
            return self.library
        return self.library.without(self.halves.hidden_activity_ids(student_id))

    def requires_attempt(self, quiz: QuizPolicy) -> bool:
        """Whether a student sees the quiz's questions only by starting an attempt."""
        return bool(quiz.time_limit_seconds) or quiz.id in self.bank.quizzes_that_vary

    def shows_key(self, work: Any, question_id: str, at: datetime) -> bool:
        """Whether a student sees this key in `work`, a submission's row."""
        quiz = self.quizzes[work.quiz_id]
        held = self.sharing.keys_held_from(quiz, work.submitted_at, at)
        return quiz.disclosure(work.released, at).keys and question_id not in held

    def skill_of(self, indicator_id: str | None, skill_id: str | None) -> str | None:
        """The skill of a question with these two fields. An indicator stands for its skill."""
        return self.indicators.get(indicator_id or "", skill_id)

    def quiz_ids_with_open_keys(self) -> set[str]:
        """The practice quizzes that show their keys, so that nothing in them is secret."""
        return {quiz.id for quiz in self.quizzes.values() if quiz.has_open_keys}


def syllabus_of(db: Db, course_id: str) -> Syllabus:
    if not (found := db.run(REVISION, course=course_id)):
        raise NotFound("course", course_id)
    return load_syllabus(db, course_id, found[0].revision)


def question_skills(db: Db, course_id: str) -> dict[str, str | None]:
    """The skill of every question in the course, including retired questions."""
    syllabus = syllabus_of(db, course_id)
    questions = select(Question.id, Question.skill_id, Question.indicator_id)
    rows = db.execute(questions.filter_by(course_id=course_id))
    return {row.id: syllabus.skill_of(row.indicator_id, row.skill_id) for row in rows}


def _size(one: Syllabus) -> int:
    return 100 + len(one.skill_names) + 10 * len(one.quizzes) + len(one.bank.questions) // 2


@by_revision(200_000, size=_size)
def load_syllabus(db: Db, course_id: str, revision: str) -> Syllabus:
    skills = select(Skill.id, Skill.name).filter_by(course_id=course_id, retired=False)
    names = dict(db.execute(skills.order_by(Skill.position)).all())
    shown_by = select(Indicator.id, Indicator.skill_id).filter_by(course_id=course_id)
    indicators = dict(db.execute(shown_by).all())
    # Read before the bank, which then has the slots of each, even if a quiz is being added.
    quizzes = load_policies(db, Quiz.course_id == course_id)
    bank = load_bank(db, course_id)
    needs = prerequisites(db, course_id)
    counts = {skill_id: len(own) for skill_id, own in bank.by_skill.items() if skill_id}
    graph = SkillGraph({id: needs.get(id, ()) for id in names}, counts)
    candidates = _candidates(db, course_id, quizzes, bank)
    halves = _halves(db, course_id, quizzes, candidates)
    activities = Library(graph, names, halves.ranked_alike(candidates))
    sharing = Sharing(bank, quizzes, load_shared_uses(db, course_id), halves.new_quiz_ids)
    earlier = continued_skills(db, course_id)
    return Syllabus(
        course_id, graph, names, indicators, quizzes, activities, bank, sharing, earlier, halves
    )


def _halves(
    db: Db, course_id: str, quizzes: dict[str, QuizPolicy], candidates: list[library.Activity]
) -> Halves:
    """A quiz on trial is open to both halves once a teacher sets it, or offers it elsewhere."""
    halves = load_halves(db, SplitActivity.course_id == course_id)
    on_trial = {one.activity_id for one in halves.splits}
    offered = {one.quiz_id for one in candidates if one.id not in on_trial}
    practice = {quiz.id for quiz in quizzes.values() if quiz.has_open_keys}
    return halves.with_quizzes(practice - offered)


def _candidates(
    db: Db, course_id: str, quizzes: dict[str, QuizPolicy], bank: QuestionBank
) -> list[library.Activity]:
    """What may be recommended: active activities and recommendable quizzes, in practice mode."""
    quizzes = {id: quiz for id, quiz in quizzes.items() if quiz.is_practice}
    asked = {id: _skills_asked(bank, id) for id in quizzes if bank.slots[id]}
    active = select(Activity.id, Activity.type, Activity.title, Activity.skill_id)
    active = active.add_columns(Activity.quiz_id, Activity.completion_rate)
    active = active.filter_by(course_id=course_id, status="active").order_by(Activity.position)
    found = [
        library.Activity(**row._asdict(), question_ids=tuple(asked.get(row.quiz_id or "", ())))
        for row in db.execute(active)
        if row.quiz_id is None or (row.quiz_id in quizzes and row.quiz_id in asked)
    ]
    offered = {activity.quiz_id for activity in found}
    for quiz in quizzes.values():
        if quiz.recommendable and quiz.id not in offered:
            questions = asked.get(quiz.id, {})
            found += [
                library.Activity(None, "quiz", quiz.title, skill_id, quiz.id, tuple(questions))
                for skill_id in dict.fromkeys(filter(None, questions.values()))
            ]
    return found


def _skills_asked(bank: QuestionBank, quiz_id: str) -> dict[str, str | None]:
    """The skill of each question that the quiz lists or could draw."""
    drawn = sorted(bank.may_ask(quiz_id).difference(listed := bank.listed(quiz_id)))
    return {id: bank.questions[id].skill_id for id in (*listed, *drawn)}
