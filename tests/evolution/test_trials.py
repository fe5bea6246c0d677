"""A revision's trial, from its approval to each way in which it can end."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta
from functools import cache

import pytest

from app.base.workflows.definition import Run
from app.core.clock import now
from app.courses.materials.halves import half_of
from app.features.content.models import Trial
from app.features.evolution.analytics import measure, save_figures
from app.features.evolution.participants import participants_of
from tests.console.reader import Reader
from tests.support.by_hand import moved_clock, work
from tests.support.classroom import Classroom, Production, behave
from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS
from tests.support.receiver import Receiver
from tests.support.school import Client
from tests.support.scripted_model import ScriptedServer
from tests.support.site import Site

REVISED = FRACTIONS | {"reason": "Too abstract.", "mental_model": "Slices.", "visual_analogy": ""}
VETERANS = 25


class OnTrial(Classroom):
    """The first students gave up on the old lesson. The others are new to it, in two halves."""

    def __init__(self, site, clock):
        super().__init__(site.new_school(in_process=True), students=VETERANS + 90)
        self.clock = clock
        self.report("old", dropped=VETERANS)
        [finding] = self.sweep()
        self.run = Production(self, finding["production_id"])
        self.url = f"/api/evolution/trials/{self.run.id}"
        self.old, self.new = (
            [one for one in self.students[VETERANS:] if half_of(self.run.id, one.id) == half]
            for half in ("old", "new")
        )

    def approve(self, run, **body):
        work(self.school.site)
        run.decide("approve", **body)
        work(self.school.site)
        return run.read()["items"]

    def start(self):
        self.reading, self.quiz = self.approve(self.run)
        return self

    def sweep(self, days_later=0):
        self.clock.move(days_later)
        id = self.admin.post("/api/evolution/runs")["workflow_id"]
        work(self.school.site)
        return self.teacher.get(f"/api/evolution/findings?sweep_id={id}")["items"]

    def trial(self, days_later=None):
        if days_later is not None:
            self.sweep(days_later)
        return self.teacher.get(self.url)

    def send(self, students, event_type):
        lessons = {"old": "old", "new": self.reading["id"]}
        events = [
            {"student_id": one.id, "activity_id": lessons[half_of(self.run.id, one.id)]}
            | {"event_type": event_type}
            for one in students
        ]
        self.admin.post("/api/telemetry", {"events": events})

    def answer(self, students, option):
        answers = [{"question_id": f"q{n}", "selected_option_id": option} for n in range(4)]
        accepted = [student.hand_in("check", answers) for student in students]
        work(self.school.site)
        return accepted

    def what_everyone_has(self):
        one, other = (
            {each["id"] for each in student.get("/api/activities")["items"]}
            for student in (self.old[0], self.new[0])
        )
        assert one == other
        return one

    @property
    def revision(self):
        return {self.reading["id"], self.quiz["id"]}


@pytest.fixture(scope="module")
def idle_site(request, tmp_path_factory):
    """Gives one site for each database. It has a model, and no worker."""

    @cache
    def site(database):
        settings = model.variables | {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1"}
        if database == "postgres":
            settings["DATABASE_URL"] = request.getfixturevalue("migrated_postgres")()
        return sites.enter_context(closing(Site(tmp_path_factory.mktemp("site"), **settings)))

    with ScriptedServer() as model, ExitStack() as sites:
        behave(model)
        model.on("evolve", REVISED)
        yield site


@pytest.fixture
def open_room(idle_site):
    with moved_clock() as clock:
        yield lambda database="sqlite": OnTrial(idle_site(database), clock)


@pytest.fixture
def room(open_room):
    return open_room().start()


def test_each_half_meets_only_its_own_version_everywhere(room):
    new_id, quiz_id = room.reading["id"], room.quiz["quiz_id"]
    for student, own, other in ((room.old[0], "old", new_id), (room.new[0], new_id, "old")):
        has_new, reader = own == new_id, Reader.signed_in(student)
        listed = {each["id"] for each in student.get("/api/activities")["items"]}
        assert listed == (room.revision if has_new else {"old"})
        student.refused(404, "GET", f"/api/activities/{other}")
        assert ("Slices." in reader.get(f"/study/activities/{own}").words) == has_new
        skill_page = reader.get("/study/skills/sk_frac").text
        assert f"/activities/{own}" in skill_page
        assert f"/activities/{other}" not in skill_page
        quizzes = {each["id"] for each in student.get("/api/quizzes")["items"]}
        assert (quiz_id in quizzes) == has_new
        assert student.call("POST", f"/api/quizzes/{quiz_id}/attempts", {}).ok == has_new
        [accepted] = room.answer([student], "c")
        assert student.results(accepted)["recommendation"]["activity_id"] == own
        session = student.post("/api/practice", {"course_id": "course", "skill_id": "sk_frac"})
        step = session["step"]
        while step["type"] == "question":
            assert step["question"]["id"] in ("q0", "q1", "q2", "q3")
            url = f"/api/practice/{session['id']}/steps/{step['id']}"
            step = student.post(url, {"selected_option_id": "c"})["step"]
        assert step["activity_id"] == own
    assert room.versions() == {2: "proposed", 1: "current"}
    assert [each["result"] for each in room.sweep()] == ["in_trial"]


def drawing(room, mode):
    draw = {"draw": 4, "skill_id": "sk_frac"}
    quiz = {"id": "drawn", "title": "Drawn", "mode": mode, "questions": [draw]}
    room.teacher.put("/api/courses/course", {"quizzes": [quiz]})
    attempts = (one.post("/api/quizzes/drawn/attempts", {}) for one in room.old[:5])
    return {question["id"] for attempt in attempts for question in attempt["questions"]}


def test_a_practice_quiz_does_not_draw_the_revisions_questions(room):
    assert drawing(room, "practice") == {"q0", "q1", "q2", "q3"}


def test_an_exam_does_not_draw_questions_that_were_rolled_back(room):
    room.teacher.post(room.run.url("rollback"))
    assert drawing(room, "exam") == {"q0", "q1", "q2", "q3"}


def test_an_addition_goes_to_both_halves_and_outlasts_the_trial(room):
    [added] = room.approve(room.produce(add=["reading"]))
    assert room.trial(days_later=1)["counted_from"] == room.trial()["started_at"]
    for student in (room.old[0], room.new[0]):
        student.get(f"/api/activities/{added['id']}")

    room.teacher.post(f"{room.url}/stop", {"keep": "new"})

    assert room.what_everyone_has() == room.revision | {added["id"]}
    assert room.versions() == {2: "current", 1: "superseded"}


def test_the_trial_of_an_archived_course_still_ends(room):
    room.teacher.put("/api/courses/course", {"retired": True})
    assert room.trial(days_later=36)["status"] == "unclear"


def test_neither_version_is_recommended_sooner_than_the_other(open_room):
    room = open_room()
    beside = {"id": "beside", "type": "reading", "title": "More", "body": "Text."}
    room.teacher.put("/api/courses/course", {"activities": [beside | {"skill_id": "sk_frac"}]})
    room.start()

    students = room.old[0], room.new[0]
    results = map(Client.results, students, room.answer(students, "c"))

    assert [one["recommendation"]["activity_id"] for one in results] == ["old", room.reading["id"]]


def test_a_quiz_is_judged_on_all_who_opened_the_lesson_before_it(open_room):
    room = open_room()
    quiz = {"id": "old_quiz", "type": "quiz", "title": "Check", "quiz_id": "check"}
    quiz |= {"skill_id": "sk_frac", "knowledge_package_id": "kp"}
    room.teacher.put("/api/courses/course", {"activities": [quiz]})
    weak = "UPDATE cf_productions SET weak_activity_ids = :weak WHERE id = :id"
    room.school.site.sql(weak, weak='["old_quiz"]', id=room.run.id)
    room.start()
    room.send(room.old + room.new, "start")
    # Only the keenest of the new half reach their quiz, and they all finish it.
    events = [
        {"student_id": one.id, "activity_id": id, "event_type": "complete"}
        for id, students in (("old_quiz", room.old), (room.quiz["id"], room.new[:10]))
        for one in students
    ]
    room.admin.post("/api/telemetry", {"events": events})

    trial = room.trial(days_later=8)

    assert (trial["status"], trial["finishing"]["new"]) == ("worse", 10 / len(room.new))


def test_a_learners_earlier_score_is_from_before_they_opened_the_lesson(room):
    student, first = room.new[0], {"id": "first", "title": "First"}
    quizzes = [first | {"questions": [choice("early", "sk_frac")]}]
    room.teacher.put("/api/courses/course", {"quizzes": quizzes})
    student.hand_in("first", [{"question_id": "early", "selected_option_id": "a"}])
    room.send([student], "complete")
    room.answer([student], "c")

    with room.school.reading() as db:
        [one], _ = participants_of(db, db.find(Trial, room.run.id), now() + timedelta(days=8))

    assert (one.earlier_score, one.answers) == (1, {f"q{n}": 0 for n in range(4)})


def test_the_history_says_that_a_proposal_was_rejected(open_room):
    room = open_room()
    room.run.decide("reject", reason="No better.")

    [finding] = room.sweep()

    assert finding["reason"].startswith("Its last proposal was rejected.")
    words = Reader.signed_in(room.admin).get("/admin/content/evolution").words
    assert "Rejected" in words
    assert "Resting" in words


def test_a_better_revision_replaces_the_old_once_its_learners_have_had_their_time(
    open_room, database
):
    room = open_room(database).start()
    room.send(room.new + room.students[:VETERANS], "complete")
    room.send(room.old, "start")

    waiting = room.trial(days_later=6)
    assert (waiting["status"], waiting["finishing"], waiting["in_progress"]) == (
        "running",
        None,
        90,
    )
    room.clock.move(2)
    room.send(room.old, "complete")
    room.admin.post(f"/api/learners/{room.old[1].id}/erase", {"confirm": room.old[1].id})
    trial = room.trial(days_later=0)

    assert (trial["status"], trial["kept"], trial["score"]) == ("better", "new", None)
    finishing = trial["finishing"]
    assert (finishing["learners_old"], finishing["old"]) == (len(room.old) - 1, 0)
    assert (finishing["learners_new"], finishing["new"]) == (len(room.new), 1)
    assert room.what_everyone_has() == room.revision
    assert room.versions() == {2: "current", 1: "superseded"}
    assert room.teacher.get("/api/evolution/effects")["items"] == []

    room.teacher.post(room.run.url("rollback"))
    assert room.what_everyone_has() == {"old"}
    for page in ("effects", "evolution"):
        words = Reader.signed_in(room.admin).get(f"/admin/content/{page}").words
        assert "Rolled back" in words
        assert "Proved better" not in words


def test_a_revision_that_is_finished_more_but_teaches_less_is_withdrawn(room):
    room.send(room.new, "complete")
    room.send(room.old, "dropout")
    room.answer(room.old[:15], "a")
    room.answer(room.new[:15], "c")
    own = room.new[0].get(f"/api/quizzes/{room.quiz['quiz_id']}")["questions"][0]
    right = {"question_id": own["id"], "selected_option_id": own["options"][0]["id"]}
    room.new[-1].hand_in(room.quiz["quiz_id"], [right])
    work(room.school.site)

    [finding] = room.sweep(days_later=8)

    trial = room.trial()
    assert (trial["status"], trial["kept"], trial["score"]["learners_new"]) == ("worse", "old", 15)
    assert trial["finishing"]["low"] > 0 > trial["score"]["high"]
    assert room.what_everyone_has() == {"old"}
    assert room.versions() == {2: "rolled_back", 1: "current"}
    assert finding["reason"].startswith("Its last proposal was rolled back.")
    # A learner who was half way through it can still finish.
    page = Reader.signed_in(room.new[0]).post(f"/study/activities/{room.reading['id']}", {})
    assert "Well done" in page.words


def test_an_unclear_trial_ends_at_its_time_and_an_edit_starts_the_count_again(room):
    room.send(room.old[:3] + room.new[:3], "complete")
    course = room.teacher.get("/api/courses/course")
    room.teacher.put("/api/courses/course", course)
    first = room.trial(days_later=10)
    assert (first["counted_from"], first["finishing"]["learners_old"]) == (first["started_at"], 3)

    room.teacher.put(
        "/api/courses/course", {"activities": [course["activities"][0] | {"body": "Easy."}]}
    )
    room.send(room.old + room.new, "complete")

    assert room.trial(days_later=34)["status"] == "running"
    trial = room.trial(days_later=2)
    assert (trial["status"], trial["finishing"]["learners_old"]) == ("unclear", len(room.old) - 3)
    assert "no clear difference" in trial["reason"]
    assert room.what_everyone_has() == {"old"}


@pytest.mark.parametrize(
    ("act", "status", "kept"),
    [
        (lambda r: r.teacher.post(f"{r.url}/stop", {"keep": "new"}), "stopped", "new"),
        (lambda r: r.teacher.post(r.run.url("rollback")), "stopped", "old"),
        (lambda r: r.teacher.delete("/api/activities/old"), "interrupted", "new"),
        (lambda r: r.teacher.delete(f"/api/activities/{r.reading['id']}"), "interrupted", "old"),
    ],
)
def test_a_teacher_ends_a_trial_even_while_a_sweep_measures_it(room, act, status, kept):
    room.send(room.new, "complete")
    room.send(room.old, "dropout")
    room.clock.move(8)
    sweep = Run("sweep", room.school.id, "", {"time_window_days": 30}, {}, 0, 0)
    sweep.prepared = measure(room.school.site.runtime, sweep)

    act(room)
    with room.school.writing() as db:
        save_figures(db, sweep)

    assert (room.trial()["status"], room.trial()["kept"]) == (status, kept)
    assert room.what_everyone_has() == (room.revision if kept == "new" else {"old"})
    again = room.teacher.refused(409, "POST", f"{room.url}/stop", {"keep": "old"})
    assert again["code"] == "trial_ended"


def test_a_webhook_is_told_how_a_trial_ended(room):
    with closing(Receiver()) as receiver:
        hook = receiver.subscribe(room.school, events=["content.trial_ended"])
        room.teacher.post(f"{room.url}/stop", {"keep": "new"})
        [delivery] = room.admin.get(f"{hook}/deliveries")["items"]
        told = room.admin.get(f"{hook}/deliveries/{delivery['id']}")["data"]

    about = {"workflow_id": room.run.id, "course_id": "course", "knowledge_package_id": "kp"}
    assert told == about | {"status": "stopped", "kept": "new"}


def test_of_two_teachers_who_stop_a_trial_at_once_one_decides(open_room):
    room = open_room("postgres").start()

    def stop(keep):
        return room.teacher.call("POST", f"{room.url}/stop", {"keep": keep}).status_code

    with ThreadPoolExecutor(2) as pool:
        replies = dict(zip(("old", "new"), pool.map(stop, ("old", "new")), strict=True))

    kept = room.trial()["kept"]
    assert replies[kept] == 200
    assert sorted(replies.values()) == [200, 409]
    assert room.what_everyone_has() == (room.revision if kept == "new" else {"old"})


def test_a_copy_leaves_the_revision_out_and_a_newer_publication_ends_the_trial(room):
    copy_id = room.teacher.post("/api/courses/course/copy", {})["id"]
    copy = room.teacher.get(f"/api/courses/{copy_id}")
    assert (len(copy["activities"]), len(copy["quizzes"]), copy["questions"]) == (1, 1, [])

    room.teacher.patch(f"/api/quizzes/{room.quiz['quiz_id']}", {"mode": "homework"})
    assert room.old[0].get(f"/api/quizzes/{room.quiz['quiz_id']}")["mode"] == "homework"
    room.teacher.post(f"/api/quizzes/{room.quiz['quiz_id']}/release")

    newer = room.produce()
    published = {each["id"] for each in room.approve(newer) if each["type"] != "practice"}
    assert room.trial()["status"] == "interrupted"
    assert room.what_everyone_has() == published
    room.teacher.post(newer.url("rollback"))
    assert room.what_everyone_has() == {"old"}


@pytest.mark.parametrize("trial", ["true", "false"])
def test_in_the_console_a_reviewer_chooses_who_gets_it_and_a_teacher_stops_it(open_room, trial):
    room = open_room()
    reviewer, teacher = Reader.signed_in(room.volunteer), Reader.signed_in(room.teacher)
    assert "Half of the students, as a trial" in reviewer.get(f"/reviews/{room.run.id}").words
    reviewer.post(f"/reviews/{room.run.id}/approve", room.run.on_revision(trial=trial))
    work(room.school.site)

    link = f"/trials/{room.run.id}"
    assert (link in teacher.get("/courses/course/lessons").text) == (trial == "true")
    if trial == "true":
        assert "This lesson is on trial" in teacher.get("/lessons/old").words
        assert "gave everyone the revision" in teacher.post(f"{link}/stop", {"keep": "new"}).words
    assert "old" not in room.what_everyone_has()
