import json
from io import BytesIO

import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.courses import ladder, picks
from tests.support.statements import statements


@pytest.fixture
def room(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(max_attempts=1))
    return teacher, student, Reader.signed_in(teacher, served=True)


def test_a_trial_regrade_changes_nothing_until_it_is_confirmed(room):
    teacher, student, reader = room
    work = student.hand_in("quiz0", picks(0, "aaab"))
    teacher.school.settle()
    press(reader, reader.get("/questions/q0_3"), "Save for future attempts", {"voided": "yes"})
    trial = press(reader, reader.get("/quizzes/quiz0"), "See what would change").request.path
    teacher.school.settle()
    assert "3 / 4 4 / 4" in reader.get(trial).words
    assert student.results(work)["score"] == 3
    press(reader, reader.get(trial), "Regrade now")
    teacher.school.settle()
    assert student.results(work)["score"] == 4


def test_a_question_is_edited_without_reading_everyones_work(room):
    teacher = room[0]
    reader = Reader.signed_in(teacher)
    with statements(teacher.school.site) as sent:
        reader.get("/questions/q0_0")
    assert sent
    assert "lrn_submissions" not in str(sent)


def test_a_score_given_by_hand_is_bounded_and_can_be_withdrawn(room):
    _, student, reader = room
    id = student.take("quiz0", picks(0, "baaa"))["submission_id"]
    page, score = reader.get(f"/submissions/{id}"), f"score/{id}/q0_0"
    assert "from 0 to 1." in press(reader, page, "Save the mark", {score: "2"}, 422).words
    marked = press(reader, page, "Save the mark", {score: "0.5"})
    assert "3.5" in reader.get("/classes/class/gradebook").words
    assert "3,5" in reader.get("/classes/class/gradebook?lang=vi").words
    assert "3 / 4" in press(reader, marked, "Withdraw the mark").words


def test_a_class_gets_its_times_in_the_teachers_zone_and_loses_them_when_blank(room):
    _, student, reader = room
    reader.http.set_cookie("time_zone", "America%2FNew_York")
    page = reader.get("/classes/class/quizzes/quiz0")
    page = press(reader, page, "Set the quiz", {"closes_at": "2030-07-01T09:00"})
    assert student.get("/api/quizzes/quiz0")["closes_at"] == "2030-07-01T13:00:00Z"
    press(reader, page, "Set the quiz", {"opens_at": "2031-01-01T09:00"}, 422)
    press(reader, page, "Set the quiz", {"closes_at": ""})
    assert student.get("/api/quizzes/quiz0")["closes_at"] is None


def test_an_extra_attempt_is_given_and_withdrawn(room):
    _, student, reader = room
    page = reader.get("/classes/class/quizzes/quiz0")
    page = press(reader, page, "Give the extension", {"extra_attempts": "2"})
    assert student.get("/api/quizzes/quiz0")["attempts_left"] == 3
    press(reader, page, "Withdraw")
    assert student.get("/api/quizzes/quiz0")["attempts_left"] == 1


def test_a_quizs_settings_change_only_where_they_were_touched(room):
    teacher, _, reader = room
    teacher.patch("/api/quizzes/quiz0", {"closes_at": "2030-01-01T23:59:59Z", "counts": "mean"})
    teacher.patch("/api/quizzes/quiz0", {"mode": "homework"})
    before = teacher.get("/api/quizzes/quiz0")
    press(reader, reader.get("/quizzes/quiz0/settings"), "Save", {"max_attempts": ""})
    assert teacher.get("/api/quizzes/quiz0") == before | {"max_attempts": None}


def test_saving_the_settings_does_not_choose_practice_for_the_teacher(room):
    teacher, _, reader = room
    teacher.patch("/api/quizzes/quiz0", {"max_attempts": None})
    press(reader, reader.get("/quizzes/quiz0/settings"), "Save", {"title": "Renamed"})
    page = press(reader, reader.get("/quizzes/quiz0/settings"), "Save", {"max_attempts": "1"})
    assert teacher.get("/api/quizzes/quiz0")["mode"] == "exam"
    assert "it is an exam" in page.words

    press(reader, page, "Save", {"mode": "practice"})
    assert teacher.get("/api/quizzes/quiz0")["mode"] == "practice"


def test_a_teacher_who_sets_an_exam_is_told_that_its_keys_were_seen_in_practice(room):
    teacher, student, reader = room
    teacher.patch("/api/quizzes/quiz0", {"max_attempts": None})
    student.hand_in("quiz0", [])
    teacher.patch("/api/quizzes/quiz0", {"mode": "exam", "closes_at": "2999-01-01"})
    for path in ("/quizzes/quiz0/settings", "/classes/class/quizzes/quiz0"):
        assert "1 student has already seen the right answers" in reader.get(path).words


def test_a_cycle_of_prerequisites_is_refused(room):
    _, _, reader = room
    refused = press(reader, reader.get("/skills/k0"), "Save", {"prerequisites": "k2"}, 422)
    assert "cycle" in refused.words


def test_a_package_keeps_what_its_form_does_not_show(room):
    teacher, _, reader = room
    concept = {"id": "c", "title": "C", "mini_concepts": [{"id": "m", "title": "M"}]}
    package = {"skill_id": "k1", "title": "T", "definition": "D\n", "concepts": [concept]}
    url = "/api/knowledge-packages/kp"
    before = teacher.put(url, package | {"examples": ["Two\nlines", "Gone"]})
    page = press(reader, reader.get("/packages/kp"), "Save")
    assert teacher.get(url) == before
    typed = {"examples.1": "", "examples": "New\r\n\r\nNewer", "concepts": "Second"}
    review = press(reader, page, "Save and draft lessons", typed).request.path
    after = teacher.get(url)
    assert after["examples"] == ["Two\nlines", "New", "Newer"]
    assert after["concepts"] == [concept, {"title": "Second"}]
    teacher.school.settle()
    assert "Reading · Second" in reader.get(review).words


def test_a_student_leaves_and_a_class_is_archived(room):
    teacher, _, reader = room
    press(reader, reader.get("/classes/class/students"), "Remove")
    press(reader, reader.get("/classes/class/settings"), "Save", {"retired": "yes"})
    after = teacher.get("/api/classes/class")
    assert (after["student_ids"], after["teacher_ids"], after["retired"]) == (
        [],
        [teacher.id],
        True,
    )


def test_a_course_is_loaded_from_a_file_and_a_bad_file_says_why(sqlite_school):
    reader = Reader.signed_in(sqlite_school.users("teacher")[0])
    refused = reader.post("/courses", {"file": (BytesIO(b"title: [x"), "a.yaml")}, 400)
    assert "not YAML" in refused.words
    course = json.dumps(ladder() | {"title": "Toán 😀"}).encode()
    loaded = reader.post("/courses", {"file": (BytesIO(course), "a.json")})
    assert "Toán 😀" in loaded.words
    assert "Quiz 2" in loaded.words


def test_a_large_class_is_in_the_order_of_its_numbers_over_the_gradebooks_pages(sqlite_school):
    teacher, students = sqlite_school.open_class(ladder(), students=52)
    for student in (students[0], students[-1]):
        student.take("quiz0", picks(0, "aaaa"))
    reader, names = Reader.signed_in(teacher), "//tbody/tr/th/a/text()"
    first = reader.get("/classes/class/gradebook").page
    second = reader.get("/classes/class/gradebook" + first.xpath("//a[@rel='next']/@href")[0]).page
    expected = [student.id.title() for student in students]
    assert first.xpath(names) + second.xpath(names) == expected
    assert second.xpath("//tbody/tr[last()]/td/a/text()") == ["4"]
    assert reader.get("/classes/class").page.xpath(names) == expected


def test_work_from_a_students_former_class_opens_from_the_gradebook(sqlite_school):
    closed = ladder(closes_at="2001-01-01T00:00:00Z")
    _, [student] = sqlite_school.open_class(closed, id="before")
    id = student.take("quiz0", picks(0, "baaa"))["submission_id"]
    teacher, _ = sqlite_school.open_class(students=0)
    room = {"name": "New", "course_id": "course", "student_ids": [student.id]}
    sqlite_school.admin.put("/api/classes/class", room)
    reader = Reader.signed_in(teacher)

    assert f"/submissions/{id}" in reader.get("/classes/class/gradebook").text
    assert "3 / 4" in reader.get(f"/submissions/{id}").words
    accepted = reader.post(f"/submissions/{id}/late", {"accepted": "yes"})
    assert accepted.request.path == "/classes/class/late"
