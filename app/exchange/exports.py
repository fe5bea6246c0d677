"""A quiz as GIFT, and a course as YAML."""

from sqlalchemy import select

from app.classes.access import need_part
from app.core.session import Db
from app.core.sql import among
from app.curriculum.course_yaml import write_yaml
from app.curriculum.images import names_in, read_images
from app.curriculum.models import Image, Indicator
from app.curriculum.schemas import CourseSchema
from app.curriculum.service import read_course
from app.curriculum.skills import skill_names
from app.exchange.banks.gift_writer import write_gift
from app.exchange.files import File, Remark
from app.identity.actor import Actor
from app.quizzes.authoring import CURRENT_FORMS
from app.quizzes.models import Question, Quiz
from engines.grading.credits import with_agreeing_credits


def course_yaml(db: Db, actor: Actor, course_id: str) -> File:
    course = CourseSchema().dump(read_course(db, actor, course_id))
    return File.named(course["title"], "yaml", write_yaml(course).encode())


def quiz_gift(db: Db, actor: Actor, quiz_id: str) -> tuple[File, list[Remark]]:
    """The file, and what Moodle will not read as it is here."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = db.execute(CURRENT_FORMS.where(Question.quiz_id == quiz_id, ~Question.retired))
    questions = [with_agreeing_credits(row.form) for row in rows]
    skills = skill_names(db, quiz.course_id)
    indicators = select(Indicator.id, Indicator.skill_id).filter_by(course_id=quiz.course_id)
    skills = {id: skills[skill_id] for id, skill_id in db.execute(indicators)} | skills
    shown = read_images(db, quiz.course_id, among(Image.name, names_in(questions)))
    images = {image["name"]: image for image in shown}
    gift = write_gift(questions, skills, images)
    return File.named(quiz.title, "gift", gift.text.encode()), gift.notes
