"""A student's next step, and the activities that it leads to."""

from operator import attrgetter

from flask import Response, render_template, request, url_for
from flask_babel import gettext
from sqlalchemy import select

from app.console.charts.levels import scale_of
from app.console.pages import Area, go
from app.console.student.own_courses import own_courses, own_skills
from app.console.student.telemetry import report
from app.core.clock import now
from app.core.session import Db
from app.curriculum.activities import need_activity
from app.curriculum.models import Activity, KnowledgePackage, KnowledgePackageVersion
from app.curriculum.syllabus import syllabus_of
from app.identity.actor import STUDENTS
from app.learners import service as learners
from app.quizzes.service import list_quizzes
from app.web.api import Call

area = Area("study")


@area.page("GET /study", STUDENTS)
def index(call: Call) -> str:
    course, courses = own_courses(call)
    if not course:
        return render_template("console/student/no_class.html")
    db, actor, query, at = call.db, call.actor, {"course_id": course.id}, now()
    due = [
        quiz
        for quiz in list_quizzes(db, actor, {**query, "limit": 1000}).items
        if quiz.closes_at and quiz.closes_at > at and not quiz.attempts_used
    ]
    return render_template(
        "console/student/home.html",
        course=course,
        courses=courses,
        recommendation=learners.recommendation(db, actor, actor.id, query),
        gaps=learners.gaps(db, actor, actor.id, query).items,
        due=sorted(due, key=attrgetter("closes_at")),
        skills=own_skills(call, course.id),
        scale=scale_of(db.settings),
        now=at,
    )


@area.page("GET /study/activities/<activity_id>", STUDENTS)
def activity(call: Call, activity_id: str) -> str | Response:
    found = need_activity(call.db, call.actor, activity_id)
    if found.quiz_id:
        return go(url_for("console.practice.sit", quiz_id=found.quiz_id, activity=found.id))
    return render_template(
        "console/student/activity.html",
        activity=found,
        skill_name=syllabus_of(call.db, found.course_id).skill_names.get(found.skill_id),
        package=_package_of(call.db, found),
    )


@area.page("POST /study/activities/<activity_id>", STUDENTS)
def finish(call: Call, activity_id: str) -> Response:
    """Also one that was retired while they read it."""
    report(call, activity_id, "complete")
    course_id = call.db.need(Activity, activity_id, "activity").course_id
    return go(url_for(".index", course=course_id), gettext("Well done. Here is what comes next."))


@area.page("POST /study/activities/<activity_id>/events", STUDENTS)
def event(call: Call, activity_id: str) -> Response:
    report(call, activity_id, request.form.get("event_type", ""))
    return Response(status=204)


def _package_of(db: Db, activity: Activity) -> dict[str, object]:
    """The live version, whose other ways of putting it serve as the activity's hints."""
    live = (
        select(KnowledgePackageVersion.content)
        .join_from(KnowledgePackageVersion, KnowledgePackage)
        .where(KnowledgePackage.id == activity.knowledge_package_id)
        .where(KnowledgePackageVersion.version_number == KnowledgePackage.current_version)
    )
    return db.scalar(live) or {}
