import pytest

from tests.exchange.reading import SAMPLES, workbook
from tests.exchange.uploads import upload
from tests.support.courses import ladder

IMPORT = "/api/courses/course/questions/import"
FRACTIONS = (SAMPLES / "fractions.gift").read_bytes()


@pytest.fixture
def teacher(sqlite_school):
    return sqlite_school.open_class({"title": "Maths"})[0]


def bring(client, gift, name="bank.gift", **options):
    return client.post(IMPORT, params=options, **upload(name, gift))


def counts(reply):
    return reply["created"], reply["updated"], reply["unchanged"]


def questions(client):
    return [q for quiz in client.get("/api/courses/course")["quizzes"] for q in quiz["questions"]]


def test_a_bank_with_no_skill_map_gives_mastery(school):
    teacher, [student] = school.open_class({"title": "Maths"})
    reply = bring(teacher, FRACTIONS, "Phân số.gift", mode="practice")
    [quiz], [skill] = reply["quizzes"], reply["skills"]
    assert (quiz["title"], counts(reply)) == ("Phân số", (4, 0, 0))
    answer = {"question_id": quiz["questions"][2]["id"], "answer_text": "2,75"}
    results = student.take(quiz["id"], [answer])
    assert (results["score"], results["max_score"]) == (1, 4)
    assert [update["skill_id"] for update in results["mastery_updates"]] == [skill["id"]]


def test_a_preview_stores_nothing_and_shows_what_an_import_does(teacher):
    before, file = (
        teacher.get("/api/courses/course"),
        upload("s.xml", (SAMPLES / "shapes.xml").read_bytes()),
    )
    preview = teacher.post(IMPORT, data={"preview": "true"}, **file)
    teacher.refused(422, "POST", IMPORT, params={"dry_run": "true"}, **file)
    assert teacher.get("/api/courses/course") == before
    assert teacher.post(IMPORT, **file) == preview | {"preview": False}
    image = teacher.call("GET", f"/api/courses/course/images/{preview['images'][0]['name']}")
    assert image.content.startswith(b"GIF89a")


@pytest.mark.parametrize("name", ["bank.gift", "bank (1).txt"])
def test_importing_again_changes_nothing(teacher, name):
    bring(teacher, FRACTIONS)
    before = teacher.get("/api/courses/course")
    assert counts(bring(teacher, FRACTIONS, name)) == (0, 0, 4)
    assert teacher.get("/api/courses/course") == before


def test_one_file_goes_into_two_courses_and_two_quizzes(sqlite_school, teacher):
    teacher.put("/api/courses/other", {"title": "Other"})
    teacher.post("/api/courses/other/questions/import", **upload("bank.gift", FRACTIONS))
    bring(teacher, FRACTIONS)
    bring(teacher, FRACTIONS, title="Resit")
    assert sqlite_school.count("lrn_questions") == 12


def test_a_mended_key_or_option_keeps_the_ids_that_answers_refer_to(teacher):
    bring(teacher, "Pick. {=a ~b ~cc}\n\nGone. {T}")
    before, gone = questions(teacher)
    reply = bring(teacher, "Pick. {=b ~a ~c}")
    assert (counts(reply), reply["not_in_file"]) == ((0, 1, 0), [gone["id"]])
    a, b, c = (option["id"] for option in before["options"])
    after = questions(teacher)[0]
    assert after["id"] == before["id"]
    assert [(o["id"], o["correct"]) for o in after["options"]] == [
        (b, True),
        (a, False),
        (c, False),
    ]


def test_a_new_question_never_takes_the_place_of_one_that_reads_alike(teacher):
    bring(teacher, "Name it. {=Red}\n\nPick. {=a ~b}")
    before = questions(teacher)
    reply = bring(teacher, "Name it. {=Mekong}\n\nName it. {=Red}\n\nPick. {=c ~d}")
    assert counts(reply) == (2, 0, 1)
    assert questions(teacher)[:2] == before


def test_a_skill_given_later_survives_a_file_that_names_none(teacher):
    [skill] = bring(teacher, "Is it? {T}", skill="Logic")["skills"]
    assert counts(bring(teacher, "Is it? {T}")) == (0, 0, 1)
    assert questions(teacher)[0]["skill_id"] == skill["id"]


def test_an_import_makes_no_skill_whose_name_a_course_would_refuse(school):
    teacher, _ = school.open_class({"title": "Maths"})
    sheet = workbook(
        [["question", "answer", "skill"], ["Is it?", "true", "a_x0000_b"], ["So?", "1"]]
    )
    assert [skill["name"] for skill in bring(teacher, sheet, "a.xlsx", skill=" ")["skills"]] == [
        "a_x0000_b"
    ]


def test_an_edit_made_here_stands_until_the_file_changes_that_question(school):
    teacher, _ = school.open_class({"title": "Maths"})
    bring(teacher, "Is it? {T}")
    teacher.patch(f"/api/questions/{questions(teacher)[0]['id']}", {"points": 3})
    assert "edit stands" in bring(teacher, "Is it? {T}")["notes"][0]["reason"]
    assert questions(teacher)[0]["points"] == 3
    assert counts(bring(teacher, "Is it? {F}")) == (0, 1, 0)


def test_a_retired_question_does_not_come_back(teacher):
    bring(teacher, "One {T}\n\nTwo {T}")
    teacher.delete(f"/api/questions/{questions(teacher)[0]['id']}")
    assert counts(bring(teacher, "One {T}\n\nTwo {T}")) == (0, 0, 1)
    assert [question["text"] for question in questions(teacher)] == ["Two"]


def test_a_bank_of_over_a_thousand_questions_is_split_and_keeps_its_opening_time(teacher):
    gift = "".join(f"Question {n} {{}}\n\n" for n in range(1000))
    bring(teacher, gift, opens_at="2090-01-01T00:00:00Z")
    assert counts(bring(teacher, f"New {{}}\n\n{gift}")) == (1, 0, 1000)
    quizzes = teacher.get("/api/courses/course")["quizzes"]
    assert [(quiz["title"], len(quiz["questions"]), quiz["opens_at"][:4]) for quiz in quizzes] == [
        ("bank", 1000, "2090"),
        ("bank (2)", 1, "2090"),
    ]


def test_a_file_with_nothing_readable_makes_no_quiz(sqlite_school, teacher):
    assert bring(teacher, "Pick. {~a ~b}")["skipped"][0]["where"] == "line 1"
    assert sqlite_school.count("lrn_quizzes") == 0


def test_refusals(sqlite_school, teacher):
    file = upload("bank.gift", FRACTIONS)
    sqlite_school.admin.put("/api/courses/other", ladder())
    sqlite_school.users("student")[0].refused(403, "POST", IMPORT, **file)
    teacher.refused(404, "POST", "/api/courses/other/questions/import", **file)
    teacher.refused(409, "POST", IMPORT, params={"quiz_id": "quiz0", "preview": 1}, **file)
    assert "file" in teacher.refused(422, "POST", IMPORT, {})["details"]
    assert "UTF-8" in teacher.refused(422, "POST", IMPORT, **upload("a.gift", b"\xe9"))["message"]


def test_the_size_limit_is_a_setting(new_site):
    school = new_site(QUIZLOOP_IMPORT_MAX_BYTES=2**21).new_school(in_process=True)
    teacher, _ = school.open_class({"title": "Maths"})
    assert counts(bring(teacher, FRACTIONS + b" " * 2**20)) == (4, 0, 0)
    assert "2 MB" in teacher.refused(413, "POST", IMPORT, **upload("a", b" " * 2**22))["message"]
