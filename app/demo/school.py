"""Sets up the sample school: its course, its people and a few weeks' worth of answers."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeVar, cast

from app.attempts.submission_request import SubmissionRequest
from app.base.identity import tokens
from app.base.identity.actor import Actor, Role
from app.base.llm.settings import LlmSettings, ModelRole
from app.core.fields import load
from app.core.runtime import Runtime
from app.courses.quizzes.papers import load_paper
from app.courses.schemas import CourseSchema
from app.courses.syllabus import Syllabus, syllabus_of
from app.features.content.production import produce
from app.features.course_files.course_yaml import parse_yaml
from app.features.course_files.service import save_course
from app.features.enrolment.service import save_class
from app.features.users.service import create_organization, save_users
from app.pipeline.intake import accept
from engines.grading import Question
from engines.grading.question import RESPONSE_FIELDS

Reply = TypeVar("Reply")

COURSE_ID = "maths"
CLASS_ID = "cl_2B8d4k"
STUDENT_IDS = ["student", *(f"student{number}" for number in range(2, 25))]
# The skills that the class has been quizzed on, in order, and the ones that a student may lack.
TAUGHT = ("add", "mul", "div", "factors", "order", "neg", "frac")
TAKEN_BY_THE_VISITOR = ("qz_add_", "qz_mul_", "qz_div_", "qz_frac_1")
WEAK_SPOTS = ("sk_div", None, "sk_frac", None, "sk_div", "sk_neg", None, "sk_mul")


@dataclass(frozen=True)
class DemoSchool:
    organization_id: str
    # By role: the user who logs in has the role's name for an id.
    passwords: dict[str, str]
    tokens: dict[str, str]
    skill_names: dict[str, str]


def build(runtime: Runtime) -> DemoSchool:
    operator = Actor.operator(create_organization(runtime, "Sample School").id)
    course = read_course("course.yaml")
    passwords = {role.value: secrets.token_urlsafe(9) for role in Role}
    people = [
        {"id": role, "name": f"Sample {role.title()}", "role": role, "password": password}
        for role, password in passwords.items()
    ]
    people += [
        {"id": id, "name": f"Sample Student {number:02}", "role": Role.STUDENT}
        for number, id in enumerate(STUDENT_IDS[1:], 2)
    ]
    room = {"name": "Class 6A", "course_id": COURSE_ID, "student_ids": STUDENT_IDS}
    with runtime.writing(operator.organization_id) as db:
        save_users(db, people)
        save_course(db, operator, COURSE_ID, course)
        save_class(db, operator, CLASS_ID, room | {"teacher_ids": ["teacher"]})
        # Something for the volunteer to review, unless that would call a paid model.
        if not any(map(runtime.settings.of(LlmSettings).endpoint, ModelRole)):
            produce(db, operator, "kp_frac")
        issued = {one.user_id: one.token for one in tokens.issue(db, list(passwords))}
    succeeded(accept(runtime, _history(runtime, operator.organization_id)))
    names = {skill["id"]: skill["name"] for skill in course["skills"]}
    return DemoSchool(operator.organization_id, passwords, issued, names)


def read_course(name: str) -> Any:
    return load(CourseSchema(), parse_yaml((files("app.demo") / name).read_bytes()))


def succeeded(replies: Sequence[Reply | Exception]) -> list[Reply]:
    """The replies to a batch. If one is an error, raise it."""
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return cast(list[Reply], replies)


def chance_of(syllabus: Syllabus, student_id: str, skill_id: str | None) -> float:
    """Of a right answer. A student is weak in at most one skill and what builds on it."""
    assert skill_id
    weak_spot = WEAK_SPOTS[STUDENT_IDS.index(student_id) % len(WEAK_SPOTS)]
    return 0.25 if weak_spot in syllabus.graph.members(syllabus.graph.up_to(skill_id)) else 0.93


def _history(runtime: Runtime, organization_id: str) -> list[SubmissionRequest]:
    """Invent past submissions."""
    rng, requests = random.Random(6), []
    with runtime.reading(organization_id) as db:
        syllabus = syllabus_of(db, COURSE_ID)
        for quiz_id in (f"qz_{skill}_{number}" for skill in TAUGHT for number in (1, 2)):
            questions = load_paper(db, syllabus.quizzes[quiz_id].paper_id).questions.values()
            skill_id = f"sk_{quiz_id.split('_')[1]}"
            for student_id in STUDENT_IDS:
                if student_id == "student" and not quiz_id.startswith(TAKEN_BY_THE_VISITOR):
                    continue  # Left for whoever tries the demo.
                chance = chance_of(syllabus, student_id, skill_id)
                answers = [answer(one, rng.random() < chance, rng) for one in questions]
                student = Actor(organization_id, student_id, Role.STUDENT)
                requests.append(
                    SubmissionRequest.of(student, {"quiz_id": quiz_id, "answers": answers})
                )
    return requests


def answer(question: Question, knows: bool, rng: random.Random) -> dict[str, Any]:
    given = {name: value for name, value in question.key().items() if name in RESPONSE_FIELDS}
    if not knows and "selected_option_id" in given:
        options = [option["id"] for option in question.for_student()["options"]]
        options.remove(given["selected_option_id"])
        given = {"selected_option_id": rng.choice(options)}
    elif not knows:
        given = {"answer_text": str(rng.randint(101, 104))} if question.type == "numeric" else {}
    return {"question_id": question.id, "time_spent_seconds": rng.randint(8, 60), **given}
