"""What each workflow is about, by name: a student and a quiz, a quiz, a package or a course."""

from collections.abc import Sequence

from sqlalchemy import select

from app.attempts.models import Submission
from app.base.identity.models import User
from app.base.workflows.models import Workflow
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.names import told_apart
from app.courses.curriculum.models import Course, KnowledgePackage
from app.courses.quizzes.models import Quiz
from app.features.content.models import Production


def subjects_of(db: Db, workflows: Sequence[Workflow]) -> dict[str, str]:
    """By workflow id. A sweep is about the whole school, and has no entry."""
    ids = [workflow.id for workflow in workflows]
    return _in_courses(db, ids) | _of_submissions(db, ids)


def _in_courses(db: Db, ids: list[str]) -> dict[str, str]:
    in_course = select(Workflow.id, Course.title).join_from(
        Workflow, Course, Course.id == Workflow.course_id
    )
    quizzes = (
        in_course.add_columns(Quiz.title)
        .join(Quiz, Quiz.id == Workflow.trigger_id)
        .where(Workflow.trigger_type == "quiz")
    )
    packages = (
        in_course.add_columns(KnowledgePackage.title)
        .join(Production, Production.id == Workflow.id)
        .join(KnowledgePackage, KnowledgePackage.id == Production.knowledge_package_id)
    )
    # From the least exact to the most, so that a later name replaces an earlier one.
    return {
        id: " · ".join(names)
        for query in (in_course, quizzes, packages)
        for id, *names in db.execute(query.where(in_list(Workflow.id, ids)))
    }


def _of_submissions(db: Db, ids: list[str]) -> dict[str, str]:
    rows = db.execute(
        select(Workflow.id, Submission.student_id, User.name, Quiz.title)
        .join_from(Workflow, Submission, Submission.id == Workflow.trigger_id)
        .join(User, User.id == Submission.student_id)
        .join(Quiz, Quiz.id == Submission.quiz_id)
        .where(Workflow.trigger_type == "submission", in_list(Workflow.id, ids))
    ).all()
    students = told_apart({row.student_id: row.name for row in rows})
    return {row.id: f"{students[row.student_id]} · {row.title}" for row in rows}
