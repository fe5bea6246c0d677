"""What grading and recommending need to know about a course, cached by the course's revision."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from app.core.cache import immutable
from app.core.runtime import Db
from app.courses.curriculum.models import Activity, Course, Indicator, Skill
from app.courses.curriculum.skills import prerequisites
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.policy import QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from engines import library
from engines.skill_graph import SkillGraph


@dataclass(frozen=True)
class Syllabus:
    course_id: str
    graph: SkillGraph
    skill_names: dict[str, str]
    # Indicator id to skill id.
    indicators: dict[str, str]
    quizzes: dict[str, QuizPolicy]
    library: library.Library

    def skill_of(self, indicator_id: str | None, skill_id: str | None) -> str | None:
        """The skill of a question with these two fields. An indicator stands for its skill."""
        return self.indicators.get(indicator_id or "", skill_id)

    def quiz_ids_with_open_keys(self) -> set[str]:
        """The practice quizzes that show their keys, so that nothing in them is secret."""
        return {
            quiz.id
            for quiz in self.quizzes.values()
            if quiz.is_practice and quiz.show_answers != "never"
        }


def syllabus_of(db: Db, course_id: str) -> Syllabus:
    return load_syllabus(db, course_id, db.need(Course, course_id, "course").revision)


def question_skills(db: Db, course_id: str) -> dict[str, str | None]:
    """The skill of every question in the course, including retired questions."""
    syllabus = syllabus_of(db, course_id)
    questions = select(Question.id, Question.skill_id, Question.indicator_id)
    rows = db.execute(questions.filter_by(course_id=course_id))
    return {row.id: syllabus.skill_of(row.indicator_id, row.skill_id) for row in rows}


@immutable(200_000, size=lambda one: 100 + len(one.skill_names) + 10 * len(one.quizzes))
def load_syllabus(db: Db, course_id: str, revision: str) -> Syllabus:
    skills = select(Skill.id, Skill.name).filter_by(course_id=course_id, retired=False)
    names = dict(db.execute(skills.order_by(Skill.position)).all())
    shown_by = select(Indicator.id, Indicator.skill_id).filter_by(course_id=course_id)
    indicators = dict(db.execute(shown_by).all())
    asked: dict[str, dict[str, str | None]] = {}
    questions = select(Question.quiz_id, Question.id, Question.skill_id, Question.indicator_id)
    for quiz_id, id, skill_id, indicator_id in db.execute(
        questions.filter_by(course_id=course_id, retired=False).order_by(Question.position)
    ):
        asked.setdefault(quiz_id, {})[id] = indicators.get(indicator_id or "", skill_id)
    needs = prerequisites(db, course_id)
    counts = Counter(skill for quiz in asked.values() for skill in quiz.values() if skill)
    graph = SkillGraph({id: needs.get(id, ()) for id in names}, counts)
    quizzes = load_policies(db, Quiz.course_id == course_id)
    activities = library.Library(graph, names, _candidates(db, course_id, quizzes, asked))
    return Syllabus(course_id, graph, names, indicators, quizzes, activities)


def _candidates(
    db: Db, course_id: str, quizzes: dict[str, QuizPolicy], asked: dict[str, dict[str, str | None]]
) -> list[library.Activity]:
    """What may be recommended: active activities and recommendable quizzes, in practice mode."""
    quizzes = {id: quiz for id, quiz in quizzes.items() if quiz.is_practice}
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
