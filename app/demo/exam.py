"""Sets the sample school's timed exam, which everyone but the visitor has sat.

An exam with no close is released when its last student hands in. So the visitor sees their keys
and their new mastery at once, and the teacher has a whole class's results.
"""

import random

from app.attempts.saved_answers import by_question
from app.attempts.saving import SaveRequest
from app.attempts.starting import StartRequest, start_all
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.runtime import Runtime
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import syllabus_of
from app.demo.school import COURSE_ID, STUDENT_IDS, answer, chance_of, read_course, succeeded
from app.features.course_files.service import save_course
from app.pipeline.finishing import finish_all

EXAM_ID = "qz_exam"


def set_exam(runtime: Runtime, organization_id: str) -> None:
    with runtime.writing(organization_id) as db:
        save_course(db, Actor.operator(organization_id), COURSE_ID, read_course("exam.yaml"))
    classmates = [Actor(organization_id, id, Role.STUDENT) for id in STUDENT_IDS[1:]]
    starts = [StartRequest(student, EXAM_ID, None, now()) for student in classmates]
    started = succeeded(start_all(runtime, starts))
    rng, hand_ins = random.Random(6), []
    with runtime.reading(organization_id) as db:
        syllabus = syllabus_of(db, COURSE_ID)
        for student, (attempt, _) in zip(classmates, started, strict=True):
            paper = load_paper(db, attempt.paper_id).for_seed(attempt.seed)
            given = by_question(
                answer(one, rng.random() < chance_of(syllabus, student.id, one.skill_id), rng)
                for one in paper.questions.values()
            )
            hand_ins.append(SaveRequest(student, attempt.id, given, now()))
    succeeded(finish_all(runtime, hand_ins))
