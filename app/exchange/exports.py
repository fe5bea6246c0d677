"""A quiz as GIFT, and a course as YAML."""

from typing import Any

import yaml
from sqlalchemy import select

from app.classes.access import need_part
from app.core.session import Db
from app.core.sql import among
from app.curriculum.models import Image, Indicator
from app.curriculum.parts import without_nulls
from app.curriculum.schemas import CourseSchema
from app.curriculum.service import read_course
from app.exchange.banks.gift_writer import write_gift
from app.exchange.banks.images import REFERENCE
from app.exchange.files import File
from app.exchange.skill_import import skill_names
from app.identity.actor import Actor
from app.quizzes.authoring import CURRENT_FORMS
from app.quizzes.models import Question, Quiz


class CourseDumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        """A course is loaded without them."""
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


CourseDumper.add_representer(str, CourseDumper.represent_text)


def course_yaml(db: Db, actor: Actor, course_id: str) -> File:
    course = CourseSchema().dump(read_course(db, actor, course_id))
    text = yaml.dump(course, Dumper=CourseDumper, allow_unicode=True, sort_keys=False, width=100)
    return File.named(course["title"], "yaml", text.encode())


def quiz_gift(db: Db, actor: Actor, quiz_id: str) -> File:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = db.execute(CURRENT_FORMS.where(Question.quiz_id == quiz_id, ~Question.retired))
    questions = [row.form for row in rows]
    skills = skill_names(db, quiz.course_id)
    indicators = select(Indicator.id, Indicator.skill_id).filter_by(course_id=quiz.course_id)
    skills = {id: skills[skill_id] for id, skill_id in db.execute(indicators)} | skills
    shown = among(Image.name, set(REFERENCE.findall(str(questions))))
    images = {
        image.name: without_nulls(image, "media_type", "data")
        for image in db.scalars(select(Image).filter_by(course_id=quiz.course_id).where(shown))
    }
    return File.named(quiz.title, "gift", write_gift(questions, skills, images).encode())
