"""A student's next step."""

from datetime import datetime

from flask import render_template

from app.attempts.quiz_access import QuizView, list_quizzes
from app.base.identity.actor import STUDENTS
from app.base.web.api import Call
from app.console.charts.levels import scale_of
from app.console.pages import Area
from app.console.student.own_courses import in_chosen_course, own_skills
from app.console.student.quizzes import urgency
from app.core.clock import now
from app.courses.curriculum.models import Course
from app.courses.syllabus import syllabus_of
from app.features.practice.service import has_been_placed
from app.learners import service as learners

area = Area("study")


@area.page("GET /study", STUDENTS)
@in_chosen_course
def index(call: Call, course: Course) -> str:
    db, actor, query, at = call.db, call.actor, {"course_id": course.id}, now()
    quizzes = list_quizzes(db, actor, {**query, "limit": 1000}).items
    due = [quiz for quiz in quizzes if _is_due(quiz, at)]
    return render_template(
        "console/student/home.html",
        recommendation=learners.recommendation(db, actor, actor.id, query),
        gaps=learners.gaps(db, actor, actor.id, query).items,
        due=sorted(due, key=urgency),
        skills=own_skills(call, course.id),
        practisable=syllabus_of(db, course.id).sharing.for_practice(at),
        offers_placement=not has_been_placed(db, actor, course.id),
        scale=scale_of(db.settings),
        now=at,
    )


def _is_due(quiz: QuizView, at: datetime) -> bool:
    """Homework or an exam with no close is due until its release."""
    is_in_time = quiz.closes_at > at if quiz.closes_at else not quiz.released
    return bool(quiz.open_attempt_id) or (is_in_time and not quiz.attempts_used)
