"""Who may get a course's image. This is checked because a name like `exam-3.png` can be guessed."""

from typing import NamedTuple

from sqlalchemy import Text, select, type_coerce

from app.attempts.exposure import Exposure
from app.base.identity.actor import Actor, Role
from app.core.cache import by_revision
from app.core.errors import NotFound
from app.core.runtime import Db
from app.courses.classes.access import need_visible, sees_course
from app.courses.classes.past import has_taken
from app.courses.curriculum.models import Activity, Course, Image
from app.courses.materials.images import names_in
from app.courses.quizzes.models import Question, QuestionVersion
from app.courses.syllabus import load_syllabus
from app.features.content.hints import shown_hint_texts, unpublished_content
from engines.grading import build_question


class UseInQuestion(NamedTuple):
    question_id: str
    # The image is only in feedback or hints, which are hidden for as long as the key is.
    with_key: bool


def need_image(db: Db, actor: Actor, course_id: str, name: str) -> Image:
    """A student gets no image that is shown only by texts which they cannot read yet."""
    course = need_visible(db, Course, course_id, "course", sees_course(actor) | has_taken(actor))
    image = db.scalar(select(Image).filter_by(course_id=course_id, name=name))
    if not image or (actor.role is Role.STUDENT and _is_withheld(db, actor.id, course, name)):
        raise NotFound("image", name)
    return image


def _is_withheld(db: Db, student_id: str, course: Course, name: str) -> bool:
    if (uses := _restricted_images(db, course.id, course.revision).get(name)) is None:
        return False
    exposure = Exposure(db, student_id, load_syllabus(db, course.id, course.revision))
    return not any(exposure.shows(use.question_id, with_key=use.with_key) for use in uses)


@by_revision(100_000, size=lambda restricted: len(restricted) + 10)
def _restricted_images(db: Db, course_id: str, revision: str) -> dict[str, set[UseInQuestion]]:
    """The images that only questions or inactive lessons show, each with its uses in questions.

    Every version of a question counts, since results show the one that was answered.
    """
    lessons = select(Activity.body, Activity.status).filter_by(course_id=course_id)
    unpublished = names_in(unpublished_content(db, course_id))
    restricted: dict[str, set[UseInQuestion]] = {name: set() for name in unpublished}
    shown = names_in(shown_hint_texts(db, course_id))
    for body, status in db.execute(lessons.where(Activity.body.contains("image:"))):
        if status == "active":
            shown |= names_in(body)
        else:
            restricted |= {name: set() for name in names_in(body)}
    versions = select(Question.id, QuestionVersion.form).join_from(Question, QuestionVersion)
    illustrated = type_coerce(QuestionVersion.form, Text).contains("image:")
    for id, form in db.execute(versions.where(Question.course_id == course_id, illustrated)):
        asked = names_in(build_question(form).for_student())
        for name in names_in(form):
            restricted.setdefault(name, set()).add(UseInQuestion(id, with_key=name not in asked))
    return {name: uses for name, uses in restricted.items() if name not in shown}
