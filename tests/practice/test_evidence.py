"""How answers in practice stand beside quizzes, exams, regrades and the teacher's lists."""

from contextlib import closing
from datetime import timedelta

from sqlalchemy import update

from app.attempts.models import Submission
from app.core.clock import now
from app.operations.retention import sweep
from tests.console.reader import Reader
from tests.practice.sessions import RIGHT, WRONG, Session, asked, course, evidence
from tests.support.audit import assert_equal_to_a_replay
from tests.support.courses import picks
from tests.support.receiver import Receiver
from tests.support.servers import until

B_IS_RIGHT = {"options": [{"id": id, "text": id.upper(), "correct": id == "b"} for id in "abc"]}


def quiz(*question_ids, **settings):
    return {
        "id": "quiz",
        "title": "Quiz",
        "questions": [{"ref": id} for id in question_ids],
    } | settings


def test_practice_is_in_none_of_the_lists_marks_or_webhooks(new_site):
    site = new_site(QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1")
    site.start("serve")
    school = site.new_school()
    teacher, [student] = school.open_class(course(quizzes=[quiz("q1_0")]))
    paths = ["submissions", "quizzes", f"submissions?student_id={student.id}"]
    for_staff = [
        "workflows",
        "classes/class/gradebook",
        "classes/class/terms/first/marks",
        "courses/course",
    ]

    def lists():
        asks = [(one, path) for one in (student, teacher, school.admin) for path in paths]
        asks += [(one, path) for one in (teacher, school.admin) for path in for_staff]
        return [one.get(f"/api/{path}") for one, path in asks]

    with closing(Receiver()) as receiver:
        receiver.subscribe(school)
        before = lists()
        Session(student, "k0").run(RIGHT)
        practised = evidence(student)
        assert {one["quiz_id"] for one in practised} == {None}
        assert lists() == before
        student.refused(404, "GET", f"/api/submissions/{practised[0]['submission_id']}/results")
        student.take("quiz", picks(1, "a"))
        until(lambda: receiver.calls, "the quiz's webhook")
        assert school.count("ops_webhook_deliveries", "event = 'grade.changed'") == 1
        assert school.count("ops_webhook_deliveries") == 2


def test_practice_follows_a_recommendation_and_does_not_flood_their_list(school):
    teacher, [student] = school.open_class(course(questions=30) | {"activities": []})
    about = f"/api/learners/{student.id}"
    failing = Session(student, "k0")
    for _ in range(3):
        failing.finish(WRONG)
    school.settle()
    given = student.get(f"{about}/recommendation")
    assert given["type"] == "practice"
    Session(student, given["skill_id"]).run(WRONG)
    school.settle()
    current = student.get(f"{about}/recommendation")
    newest, first = teacher.get(f"{about}/recommendations")["items"]
    assert (newest["id"], first["id"]) == (current["id"], given["id"])
    assert first["followed_at"]


def test_an_exams_questions_are_not_served_and_one_on_the_screen_gives_no_key(school):
    teacher, [student] = school.open_class(course(skills=1))
    session = Session(student, "k0")
    held = [f"q0_{n}" for n in range(6)]
    assert asked([session.step]) == held[:1]
    teacher.put("/api/courses/course", {"quizzes": [quiz(*held, mode="exam")]})
    assert student.get(session.url)["step"]["question"] is None
    student.refused(409, "POST", f"{session.step_url}/hints")
    result = session.finish(RIGHT)
    assert result.pop("verdict") == "withdrawn"
    assert not any(result.values())
    assert not set(asked(session.run(RIGHT))) & set(held)
    assert not {one["question_id"] for one in evidence(student)} & set(held)


def test_what_homework_may_draw_serves_practice_only_after_its_release(sqlite_school):
    homework = quiz(mode="homework") | {"questions": [{"draw": 2, "skill_id": "k0"}]}
    teacher, [student] = sqlite_school.open_class(course(skills=1, quizzes=[homework]))
    for kind in ("learn", "placement"):
        assert asked(Session(student, "k0", kind).run(RIGHT)) == []
    teacher.post("/api/quizzes/quiz/release")
    assert asked(Session(student, "k0").run(RIGHT))


def test_a_key_seen_in_practice_counts_as_seen_in_a_quiz_but_placement_shows_none(school):
    every = [f"q{n}_{index}" for n in range(6) for index in range(2)]
    _, students = school.open_class(course(6, questions=2, quizzes=[quiz(*every)]), students=2)
    weights = []
    for student, kind in zip(students, ("learn", "placement"), strict=True):
        session = Session(student, kind=kind)
        [practised] = asked([session.step])
        session.finish(WRONG)
        student.take("quiz", [{"question_id": id, **RIGHT} for id in every])
        in_quiz = {one["question_id"]: one["weight"] for one in evidence(student)[1:]}
        weights.append(in_quiz.pop(practised))
        assert set(in_quiz.values()) == {1}
    assert weights == [0, 1]


def test_practice_avoids_a_quizs_questions_and_knows_their_keys_were_seen(school):
    _, [student] = school.open_class(course(1, questions=2, quizzes=[quiz("q0_0")]))
    student.take("quiz", picks(0, "a"))
    assert asked(Session(student, "k0").run(RIGHT)) == ["q0_1"]
    with school.writing() as db:
        earlier = update(Submission).filter_by(quiz_id="quiz")
        db.execute(earlier.values(submitted_at=now() - timedelta(days=8)))
    gone_over = asked(Session(student, "k0").run(RIGHT))
    assert gone_over == ["q0_0", "q0_1"]
    assert [one["weight"] for one in evidence(student)[2:]] == [0.2, 0]


def test_a_question_is_not_asked_again_in_later_sessions(sqlite_school):
    _, [student] = sqlite_school.open_class(course(skills=12, questions=6))
    met = [id for n in range(12) for id in asked(Session(student, f"k{n}").run(RIGHT))]
    assert sqlite_school.count("lrn_met_questions")
    assert len(met) == len(set(met))


def test_a_fixed_key_reaches_practice_also_answers_that_are_not_graded_yet(new_site, database):
    site = new_site(database, QUIZLOOP_RECONCILE_SECONDS=0.2)
    school = site.new_school(in_process=True)
    teacher, [student] = school.open_class(course(skills=1))
    Session(student, "k0").finish(WRONG)
    teacher.patch("/api/questions/q0_0", B_IS_RIGHT)
    teacher.post("/api/questions/q0_0/regrade")
    site.start("serve")
    assert [one["outcome"] for one in evidence(student)] == [1]

    school.in_process = False
    session = Session(student, "k0")
    student.post(f"{session.step_url}/hints")
    session.finish(WRONG)
    school.settle()
    teacher.patch("/api/questions/q0_1", B_IS_RIGHT)
    regrade = teacher.post("/api/questions/q0_1/regrade")["workflow_id"]
    Reader.signed_in(teacher).get(f"/regrades/{regrade}")
    assert [(one["outcome"], one["weight"]) for one in evidence(student)] == [(1, 1), (1, 0.5)]
    for answer in teacher.get(f"/api/learners/{student.id}/practice")["items"]:
        assert (answer["verdict"], answer["key"]["selected_option_id"]) == ("right", "b")
    assert_equal_to_a_replay(school, answers=2)
    school.wait_for(teacher.post("/api/courses/course/calibration")["workflow_id"])
    assert teacher.get("/api/courses/course/calibration")["answers"] == 2


def test_retention_deletes_old_sessions_and_keeps_their_answers(new_site):
    site = new_site(QUIZLOOP_KEEP_PRACTICE_SESSIONS_DAYS=1e-9)
    site.start("serve")
    school = site.new_school()
    teacher, [student] = school.open_class(course(skills=1))
    Session(student, "k0").finish(RIGHT)
    school.settle()
    sweep(site.runtime)
    assert teacher.get(f"/api/learners/{student.id}/practice")["total"] == 1
    assert (school.count("lrn_practice_steps"), school.count("lrn_submissions")) == (0, 1)
    assert asked([Session(student, "k0").step]) == ["q0_1"]
