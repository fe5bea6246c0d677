"""What a learner's teachers want of them now: homework that is due, and the classes' topics."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from app.courses.classes.access import Enrolment
from app.courses.syllabus import Syllabus
from engines.library import DueWork, Steering
from engines.recommendation import RecommendationRules


def steering(
    syllabus: Syllabus,
    student_id: str,
    classes: Sequence[Enrolment],
    at: datetime,
    preferences: RecommendationRules,
) -> Steering:
    """`classes` are the student's in this course. An exam steers nothing: that would reveal it."""
    soon = at + timedelta(days=preferences.homework_first_days)
    closing = sorted(
        (closes_at, quiz.id)
        for quiz in syllabus.homework
        for one in classes
        if (closes_at := quiz.window(one.class_id, student_id).closes_at)
        and at <= closes_at <= soon
        and quiz.may_read(one.class_id, at)
        and syllabus.bank.may_ask(quiz.id)
        and not syllabus.sharing.held_from(quiz, at)
    )
    topics = [id for one in classes for id in one.topics if id in syllabus.skill_names]
    return Steering([_due_work(syllabus, id) for _, id in closing], topics)


def _due_work(syllabus: Syllabus, quiz_id: str) -> DueWork:
    asked = {syllabus.bank.questions[id].skill_id for id in syllabus.bank.may_ask(quiz_id)}
    skill_ids = syllabus.graph.in_order(filter(None, asked))
    return DueWork(quiz_id, syllabus.quizzes[quiz_id].title, tuple(skill_ids))
