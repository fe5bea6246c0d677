import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.exchange.uploads import upload
from tests.support.courses import choice, ladder, picks

ORIGINAL, COPY = "/api/courses/course", "/api/courses/next"


def whole_course():
    course = ladder(2)
    course["skills"][0]["indicators"] = [{"id": "i0", "name": "Indicator"}]
    course["questions"] = [choice("bank0", indicator_id="i0"), choice("bank1", "k1")]
    slots = [{"ref": "bank0"}, {"draw": 1, "skill_id": "k1"}]
    course["quizzes"].append({"id": "mixed", "title": "Mixed", "questions": slots})
    package = {"id": "kp", "skill_id": "k0", "title": "Package", "definition": "Text."}
    course["activities"][0]["knowledge_package_id"] = "kp"
    image = {"name": "dot.png", "media_type": "image/png", "data": "AAAA"}
    return course | {"knowledge_packages": [package], "images": [image]}


def with_an_exam(**settings):
    exam = {"id": "exam", "title": "Exam", "mode": "exam", "questions": [choice("e0", "k0")]}
    course = ladder(1)
    return course | {"quizzes": [*course["quizzes"], exam | settings]}


def same_but_for_ids(copy, original):
    return str(copy).replace("@next", "") == str(original)


@pytest.mark.parametrize("way", ["copied", "loaded"])
def test_a_copy_has_everything_under_ids_of_its_own(school, way):
    school.admin.put(ORIGINAL, whole_course())
    exported = school.admin.get(ORIGINAL)
    if way == "copied":
        made = school.admin.post(f"{ORIGINAL}/copy", {"id": "next"})
    else:
        made = school.admin.put(COPY, exported)
    assert made["copy_of"] == "course"
    copy = school.admin.get(COPY)
    assert same_but_for_ids(copy, exported)
    assert copy["skills"][1]["prerequisites"] == ["k0@next"]
    assert school.admin.get(ORIGINAL) == exported

    _, [student] = school.open_class(course_id="next")
    answers = [one | {"question_id": f"{one['question_id']}@next"} for one in picks(0, "aaab")]
    assert student.take("quiz0@next", answers)["score"] == 3


def test_loading_the_file_again_updates_the_copy(sqlite_school):
    admin, course = sqlite_school.admin, whole_course()
    for path in (ORIGINAL, COPY):
        admin.put(path, course)
    course["skills"].append({"id": "k9", "name": "Added", "prerequisites": ["k1"]})
    course["quizzes"][0]["questions"][0]["text"] = "Reworded"
    for path in (ORIGINAL, COPY, COPY):
        admin.put(path, course)
    admin.put(COPY, admin.get(COPY))
    assert same_but_for_ids(admin.get(COPY), admin.get(ORIGINAL))
    assert admin.get("/api/questions/q0_0@next")["version"] == 2


def test_ids_do_not_grow_from_year_to_year_or_pass_their_limit(sqlite_school):
    admin, long = sqlite_school.admin, "k" * 128
    admin.put(ORIGINAL, {"title": "T", "skills": [{"id": id, "name": id} for id in ("k", long)]})
    admin.post(f"{ORIGINAL}/copy", {"id": "next"})
    admin.put("/api/courses/third", admin.get(COPY))
    third = admin.get("/api/courses/third")
    assert third["skills"][0]["id"] == "k@third"
    admin.put("/api/courses/third", third)
    admin.refused(409, "POST", f"{ORIGINAL}/copy", {"id": "third"})


def test_a_clash_with_an_unrelated_course_is_refused_until_it_is_called_a_copy(sqlite_school):
    admin, other = sqlite_school.admin, ladder(1)
    admin.put(ORIGINAL, ladder(1))
    for question in other["quizzes"][0]["questions"]:
        question["text"] = "Another question"
    assert "copy_of: course" in admin.refused(409, "PUT", COPY, other)["message"]
    admin.refused(422, "PUT", COPY, other | {"copy_of": "nothing"})
    admin.put(COPY, other | {"copy_of": "course"})
    assert admin.get("/api/questions/q0_0@next")["text"] == "Another question"


def test_a_file_sent_to_the_wrong_course_is_not_merged_into_it(sqlite_school):
    sqlite_school.admin.put(ORIGINAL, ladder())
    sqlite_school.admin.put(COPY, {"title": "Art", "skills": [{"id": "art", "name": "Art"}]})
    sqlite_school.admin.refused(409, "PUT", COPY, ladder())


@pytest.mark.parametrize("settings", [{}, {"closes_at": "2020-01-01"}, {"mode": "homework"}])
def test_a_copied_exam_is_an_undated_draft(sqlite_school, settings):
    teacher, _ = sqlite_school.open_class(with_an_exam(time_limit_seconds=60, **settings))
    teacher.post("/api/quizzes/exam/release")
    teacher.post(f"{ORIGINAL}/copy", {"id": "next", "title": "Next"})
    exam = teacher.get("/api/quizzes/exam@next")
    expected = {"mode": "draft", "closes_at": None, "released": False, "retired": False}
    assert exam == exam | expected | {"time_limit_seconds": 60}
    _, [student] = sqlite_school.open_class(id="later", course_id="next")
    assert [quiz["id"] for quiz in student.get("/api/quizzes")["items"]] == ["quiz0@next"]


def test_an_old_exam_whose_draw_the_bank_no_longer_fills_is_copied(sqlite_school):
    course = with_an_exam(closes_at="2020-01-01", questions=[{"draw": 4, "skill_id": "k0"}])
    sqlite_school.admin.put(ORIGINAL, course)
    sqlite_school.admin.patch("/api/questions/q0_0", {"retired": True})
    sqlite_school.admin.post(f"{ORIGINAL}/copy", {"id": "next"})
    assert sqlite_school.count("lrn_question_uses", "quiz_id = 'exam@next'") == 3


@pytest.mark.parametrize("settings", [{}, {"closes_at": "2020-01-01"}])
def test_a_file_does_not_open_an_exam_by_the_originals_schedule(sqlite_school, settings):
    teacher, _ = sqlite_school.open_class(with_an_exam(**settings))
    if not settings:
        teacher.put("/api/quizzes/exam/assignments/class", {"opens_at": "2090-01-01"})
    exported = teacher.get(ORIGINAL)
    teacher.put(COPY, exported)
    assert teacher.get("/api/quizzes/exam@next")["mode"] == "draft"
    set_again = teacher.patch("/api/quizzes/exam@next", {"mode": "exam", "closes_at": "2091-01-01"})
    teacher.put(COPY, exported)
    assert teacher.get("/api/quizzes/exam@next")["closes_at"] == set_again["closes_at"]


def test_the_commands_and_the_console_load_an_export_beside_its_original(sqlite_school, tmp_path):
    teacher, _ = sqlite_school.open_class(whole_course())
    path, org = tmp_path / "course.yaml", ("--org", sqlite_school.id)
    reader = Reader.signed_in(teacher)
    path.write_bytes(reader.get("/courses/course/export.yaml").data)
    sqlite_school.site.cli("courses", "load", "next", str(path), *org)
    sqlite_school.site.cli("courses", "copy", "next", "third", *org)
    with path.open("rb") as file:
        page = reader.post("/courses", {"file": file}).request.path
    with path.open("rb") as file:
        reader.post(f"{page}/file", {"file": file})
    press(reader, reader.get(f"{page}/next-year"), "Make the copy", {"title": "Fifth"})
    assert sqlite_school.count("cur_skills") == 5 * 2


@pytest.mark.parametrize("mode", ["homework", "exam"])
def test_a_copied_draft_is_offered_in_the_mode_that_it_had(sqlite_school, mode):
    admin = sqlite_school.admin
    admin.put(ORIGINAL, with_an_exam(mode=mode, closes_at="2020-01-01"))
    admin.put(COPY, admin.get(ORIGINAL))
    admin.post(f"{COPY}/copy", {"id": "third"})
    teacher, _ = sqlite_school.open_class(course_id="third")
    page = Reader.signed_in(teacher).get("/classes/class/quizzes/exam@third").page
    assert page.xpath("//input[@name='mode'][@checked]/@value") == [mode]


@pytest.mark.parametrize("more", [{"points": 2}, {"voided": True}, {"text": "Which one is even?"}])
def test_a_file_that_is_imported_into_a_copy_does_not_undo_a_correction(sqlite_school, more):
    teacher, _ = sqlite_school.open_class({"title": "Course"})

    def imported(course_id, key):
        paper = upload(
            "paper.txt", f"Question 1. Which is even?\nA. 3\nB. 4\nC. 6\nAnswer: {key}\n"
        )
        teacher.post(f"/api/courses/{course_id}/questions/import", **paper)
        [question] = teacher.get(f"/api/questions?course_id={course_id}")["items"]
        return question, [option["text"] for option in question["options"] if option["correct"]]

    question, _ = imported("course", "A")
    corrected = [option | {"correct": option["text"] == "4"} for option in question["options"]]
    teacher.patch(f"/api/questions/{question['id']}", {"options": corrected})
    teacher.patch(f"/api/questions/{question['id']}", more)
    teacher.post(f"{ORIGINAL}/copy", {"id": "next"})
    teacher.post(f"{COPY}/copy", {"id": "third"})
    assert [imported(id, "A")[1] for id in ("next", "third", "third")] == [["4"]] * 3
    if "text" not in more:  # Without an id in the file, a reworded question is another one.
        assert imported("third", "C")[1] == ["6"]
