"""Making a quiz from the bank a step at a time, and seeing it as a student would."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from app.base.identity.actor import Actor
from app.core.clock import new_id, now
from app.core.runtime import Db
from app.courses.classes.access import need_course, need_part
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields
from app.courses.quizzes.drawing import draw_paper
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.papers import Paper
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.slots import Draw, Slot
from app.courses.syllabus import syllabus_of
from app.features.authoring.saving import save_quizzes
from app.features.authoring.scheduling import set_questions


def create_quiz(db: Db, actor: Actor, course_id: str, settings: Fields) -> str:
    """Homework or an exam with no opening time starts as a draft, which remembers its mode.

    Otherwise students could read it, and use up their attempts, while it is being built.
    """
    need_course(db, actor, course_id)
    if settings["mode"] in (Mode.HOMEWORK, Mode.EXAM) and not settings.get("opens_at"):
        settings = {**settings, "mode": Mode.DRAFT.value, "default_mode": settings["mode"]}
    quiz_id = new_id("qz")
    with editing(db, course_id):
        save_quizzes(db, actor, course_id, [{**settings, "id": quiz_id}])
    return quiz_id


@contextmanager
def changing_slots(db: Db, actor: Actor, quiz_id: str) -> Iterator[list[Slot]]:
    """Change the list in place. The course is locked, so no colleague's change is lost."""
    course_id = need_part(db, actor, Quiz, quiz_id, "quiz").course_id
    db.need(Course, course_id, "course", lock=True)
    before = syllabus_of(db, course_id).bank.slots[quiz_id]
    slots = list(before)
    yield slots
    if slots != before:
        entries = [one.as_given() if isinstance(one, Draw) else {"ref": one} for one in slots]
        set_questions(db, actor, quiz_id, entries)


def add_to_quiz(db: Db, actor: Actor, quiz_id: str, question_ids: Sequence[str]) -> int:
    """Put those that the quiz does not list yet at its end. Returns how many they are."""
    with changing_slots(db, actor, quiz_id) as slots:
        listed = set(slots)
        slots += (added := [id for id in dict.fromkeys(question_ids) if id not in listed])
    return len(added)


def preview(db: Db, actor: Actor, quiz_id: str, seed: int) -> Paper:
    """The paper of a student who started now and got this seed. Nothing is stored."""
    syllabus = syllabus_of(db, need_part(db, actor, Quiz, quiz_id, "quiz").course_id)
    quiz = syllabus.quizzes[quiz_id]
    return draw_paper(db, syllabus.bank, quiz, seed, syllabus.sharing.left_out_of(quiz, now()))
