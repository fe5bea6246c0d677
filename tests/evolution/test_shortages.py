"""From learners whom practice sends to their teacher, to material that a person has approved."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from app.core.clock import now
from app.courses.quizzes.models import QuestionVersion
from app.features.content.models import Production as ProductionRow
from app.features.practice.models import Referral
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.practice.sessions import RIGHT, WRONG, Session, course
from tests.support.classroom import Classroom, Production
from tests.support.model_replies import FRACTIONS, template
from tests.support.scripted_model import error

PACKAGE = {"id": "kp", "skill_id": "k0", **FRACTIONS}
TOO_FEW, PLENTY = 1, 30


def open_room(school, questions, students=4, skills=1, **more):
    given = course(skills, questions, **{"knowledge_packages": [PACKAGE]} | more)
    return Classroom(school, students, given)


def send_to_teacher(students, skill="k0"):
    for student in students:
        assert Session(student, skill).run(WRONG)[-1]["type"] == "ask_teacher"


def sweep(room):
    room.sweep()
    return room.teacher.get("/api/evolution/shortages")["items"]


def results(room):
    return [each["result"] for each in sweep(room)]


def age(room, column, days):
    with room.school.writing() as db:
        db.execute(update(column.class_).values({column: now() - timedelta(days)}))


@pytest.fixture
def model_school(model_site, model):
    model.on("write_templates", {"templates": [template()]})
    yield (school := model_site[0].new_school())
    school.settle()


def test_a_skill_that_runs_out_gets_templates_once_a_person_approves(model_school, model):
    room = open_room(model_school, TOO_FEW)
    send_to_teacher(room.students[:2])
    assert sweep(room) == []
    send_to_teacher(room.students[2:3])

    [found] = sweep(room)
    run = Production(room, found["production_id"]).wait()

    assert (found["lacks"], found["ran_out"], found["learners"]) == (["practice"], 3, 3)
    [asked] = model.asked("write_templates")
    assert asked["package"]["common_misconceptions"] == FRACTIONS["common_misconceptions"]
    assert len(asked["existing_questions"]) == 1
    assert results(room) == ["open_run"]
    page = Reader.signed_in(room.volunteer, served=True).get(f"/reviews/{run.id}")
    assert "3 of 3 learners ran out" in page.words
    [form] = run.read()["items"][0]["questions"]
    room.teacher.refused(404, "GET", f"/api/questions/{form['id']}")

    run.publish()
    assert Session(room.student, "k0").step["question"]["id"] == form["id"]
    assert (room.live(), sweep(room)) == ({"read0"}, [])


def test_a_skill_where_learners_are_stuck_gets_a_second_lesson(model_school, model):
    room = open_room(model_school, PLENTY)
    send_to_teacher(room.students[:3])

    [found] = sweep(room)
    run = Production(room, found["production_id"]).wait()
    assert (found["lacks"], found["stuck"], room.live()) == (["reading"], 3, {"read0"})
    [reading] = run.publish()

    assert model.asked("write_reading")[0]["existing_lessons"] == ["Text."]
    assert (room.live(), sweep(room)) == ({"read0", reading["id"]}, [])
    room.teacher.post(run.url("rollback"))
    assert (room.live(), results(room)) == ({"read0"}, ["cooldown"])


def test_rejected_material_is_proposed_again_only_after_a_rest_and_new_learners(model_school):
    room = open_room(model_school, TOO_FEW, students=3)
    send_to_teacher(room.students)
    Production(room, sweep(room)[0]["production_id"]).wait().decide("reject", reason="No.")

    assert results(room) == ["cooldown"]
    age(room, ProductionRow.closed_at, 15)
    age(room, Referral.asked_at, 16)
    age(room, QuestionVersion.created_at, 20)
    assert results(room) == ["no_new_evidence"]
    age(room, ProductionRow.closed_at, 17)
    assert results(room) == ["proposed"]


def test_a_failed_run_is_not_paid_for_again_until_a_teacher_asks(model_school, model):
    room = open_room(model_school, TOO_FEW)
    model.on("write_templates", error(402), {"templates": [template()]})
    send_to_teacher(room.students[:3])
    Production(room, sweep(room)[0]["production_id"]).wait("failed")

    assert results(room) == ["needs_person"]
    teacher = Reader.signed_in(room.teacher, served=True)
    assert "Drafting more material failed" in teacher.get("/courses/course/packages").words
    press(teacher, teacher.get("/packages/kp"), "More practice questions")
    [found] = sweep(room)
    assert Production(room, found["production_id"]).wait().read()["items"][0]["instances"]


LESSON = {"title": "More", "type": "reading", "skill_id": "k0", "body": "Text."}
EXAM = {"id": "exam", "title": "Exam", "mode": "exam"}


@pytest.mark.parametrize(
    ("questions", "change", "why"),
    [
        (TOO_FEW, {"knowledge_packages": [PACKAGE | {"retired": True}]}, "no knowledge package"),
        (PLENTY, {"activities": [LESSON | {"id": id} for id in "ab"]}, "several lessons"),
        (
            TOO_FEW,
            {"quizzes": [EXAM | {"questions": [{"draw": 1, "skill_id": "k0"}]}]},
            "draws from all",
        ),
    ],
)
def test_nothing_is_drafted_where_it_could_not_help(model_school, model, questions, change, why):
    room = open_room(model_school, questions)
    send_to_teacher(room.students[:3])
    room.teacher.put("/api/courses/course", change)

    [found] = sweep(room)

    assert (found["result"], found["production_id"], model.requests) == ("needs_person", None, [])
    assert why in found["reason"]


def test_a_second_lesson_waits_for_a_revision_of_the_first(model_school):
    room = open_room(model_school, PLENTY)
    send_to_teacher(room.students[:3])
    room.produce().wait()

    [found] = sweep(room)

    assert (found["result"], found["production_id"]) == ("open_run", None)


def test_one_sweep_starts_five_runs_at_most_and_the_worst_skill_is_among_them(model_school):
    skills = [{"id": f"k{n}", "name": f"Skill {n}"} for n in range(6)]
    packages = [PACKAGE | {"id": f"kp{n}", "skill_id": f"k{n}"} for n in range(6)]
    room = Classroom(
        model_school, 4, course(6, TOO_FEW, knowledge_packages=packages) | {"skills": skills}
    )
    for skill in skills:
        send_to_teacher(room.students[: 4 if skill["id"] == "k5" else 3], skill["id"])

    assert results(room) == ["proposed"] * 4 + ["deferred", "proposed"]


def test_with_no_model_staff_are_told_until_a_teacher_adds_a_question(site):
    room = open_room(site.new_school(), TOO_FEW)
    send_to_teacher(room.students[:3])

    assert results(room) == ["needs_person"]
    page = Reader.signed_in(room.admin, served=True).get("/admin/content/shortages")
    assert "3 of 3 learners ran out" in page.words
    [stranger] = room.school.users("teacher")
    assert stranger.get("/api/evolution/shortages")["items"] == []
    room.teacher.put("/api/courses/course", {"questions": course(1, 2)["questions"]})
    assert sweep(room) == []


def test_a_few_stuck_learners_among_many_are_no_shortage(sqlite_school):
    room = open_room(sqlite_school, PLENTY, students=31)
    send_to_teacher(room.students[:3])
    for student in room.students[3:30]:
        Session(student, "k0")
    assert results(room) == ["needs_person"]

    Session(room.students[30], "k0").finish(RIGHT)
    assert sweep(room) == []
