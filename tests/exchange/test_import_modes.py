"""No import shows its keys to students before a teacher has said what the quiz is for."""

import io

import pytest

from tests.console.reader import Reader
from tests.exchange.test_bank_import import IMPORT, bring
from tests.exchange.uploads import upload

BANK = "What is 7 × 8? {#56}"
PAGE = "/courses/course/import/questions"


@pytest.fixture
def people(sqlite_school):
    teacher, [student] = sqlite_school.open_class({"title": "Maths"})
    return teacher, student


def modes(client):
    return [quiz.get("mode") for quiz in client.get("/api/courses/course")["quizzes"]]


@pytest.mark.parametrize("options", [{}, {"show_answers": "never"}])
def test_an_import_with_no_mode_times_or_limit_is_a_draft_that_no_student_can_open(people, options):
    teacher, student = people
    reply = bring(teacher, BANK, **options)
    [quiz] = reply["quizzes"]
    student.refused(404, "GET", f"/api/quizzes/{quiz['id']}")
    assert [quiz["mode"]] == modes(teacher) == ["draft"]
    assert "draft" in reply["notice"]


def test_an_import_with_an_opening_time_is_an_exam_that_shows_no_keys(sqlite_school):
    teacher, [student, _] = sqlite_school.open_class({"title": "Maths"}, students=2)
    [quiz] = bring(teacher, BANK, opens_at="2020-01-01T00:00:00Z")["quizzes"]
    blank = [{"question_id": quiz["questions"][0]["id"], "answer_text": ""}]
    assert "'56'" not in str(student.take(quiz["id"], blank))
    assert student.get(f"/api/quizzes/{quiz['id']}")["attempts_left"] == 0


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ({"mode": "practice"}, "practice"),
        ({"mode": "homework", "max_attempts": 2}, "homework"),
        ({"max_attempts": 2}, "exam"),
        ({"show_answers": "never"}, "draft"),
        ({"show_answers": "always"}, "draft"),
    ],
)
def test_a_preview_and_an_import_give_the_mode(people, options, mode):
    teacher, _ = people
    replies = [bring(teacher, BANK, preview=preview, **options) for preview in (True, False)]
    assert [reply["quizzes"][0]["mode"] for reply in replies] == [mode, mode]
    assert modes(teacher) == [mode]


def test_an_import_into_a_quiz_leaves_its_mode_alone(people):
    teacher, _ = people
    bring(teacher, BANK, mode="exam")
    assert bring(teacher, BANK)["notes"] == []
    assert "mode" in bring(teacher, BANK, mode="practice")["notes"][0]["reason"]
    assert modes(teacher) == ["exam"]
    bring(teacher, BANK, "revision.gift", mode="practice")
    assert modes(teacher) == ["exam", "practice"]


def test_times_are_read_in_the_courses_zone(sqlite_school):
    teacher, _ = sqlite_school.open_class({"title": "Maths", "time_zone": "Asia/Ho_Chi_Minh"})
    times = {"opens_at": "2090-03-01T07:00", "closes_at": "2090-03-01"}
    for name in ("test.gift", "test (1).gift"):
        [quiz] = bring(teacher, BANK, name, **times)["quizzes"]
        assert (quiz["title"], quiz["opens_at"][11:19], quiz["closes_at"][11:19]) == (
            "test",
            "00:00:00",
            "16:59:59",
        )
    backwards = times | {"closes_at": "2090-02-01", "preview": True}
    teacher.refused(422, "POST", IMPORT, params=backwards, **upload("other.gift", BANK))


def test_the_overflow_of_a_quiz_that_is_set_for_a_class_is_a_draft(people):
    teacher, _ = people
    gift = "".join(f"Question {n} {{}}\n\n" for n in range(1000))
    [quiz] = bring(teacher, gift, mode="exam")["quizzes"]
    teacher.put(f"/api/quizzes/{quiz['id']}/assignments/class", {"opens_at": "2090-01-01"})
    bring(teacher, f"{gift}New {{}}")
    assert modes(teacher) == ["exam", "draft"]


def confirmed(reader, gift, **fields):
    preview = reader.post(PAGE, {"file": (io.BytesIO(gift.encode()), "Sums.gift"), **fields})
    [form] = preview.page.xpath("//form[.//input[@name='previewed']]")
    return preview, reader.post(PAGE, dict(form.fields))


def test_the_console_leads_from_a_draft_to_where_it_is_opened(people):
    reader = Reader.signed_in(people[0])
    preview, done = confirmed(reader, BANK, mode="draft")
    assert "cannot see it" in preview.words
    [link] = done.page.xpath("//a[.='Open it for students']/@href")
    assert "What is this quiz for?" in reader.get(link).words


def test_the_console_keeps_the_mode_and_times_through_the_preview(people):
    teacher, _ = people
    confirmed(Reader.signed_in(teacher), BANK, mode="homework", closes_at="2090-03-01T07:00")
    [quiz] = teacher.get("/api/courses/course")["quizzes"]
    assert (quiz["mode"], quiz["closes_at"][:10]) == ("homework", "2090-03-01")


def test_remarks_are_shown_in_the_readers_language(people):
    teacher, _ = people
    teacher.school.admin.patch(f"/api/users/{teacher.id}", {"locale": "vi"})
    reader = Reader.signed_in(teacher)
    preview, _ = confirmed(reader, f"Broken {{#x}}\n\n{BANK}")
    assert "dòng 1: “x” không phải là một số." in preview.words
    [question] = teacher.get("/api/courses/course")["quizzes"][0]["questions"]
    quiz_id = teacher.patch(f"/api/questions/{question['id']}", {"points": 2.5})["quiz_id"]
    export = reader.get(f"/quizzes/{quiz_id}/export")
    assert "Câu 1: Câu này được 2,5 điểm ở đây" in export.words
    [link] = export.page.xpath("//a[.='Tải tệp xuống']/@href")
    assert "=56:0" in reader.get(link).text


def test_importing_again_with_a_mode_opens_a_draft(people):
    teacher, student = people
    [draft] = bring(teacher, BANK)["quizzes"]
    [opened] = bring(teacher, BANK, mode="homework")["quizzes"]
    assert opened["id"] == draft["id"]
    assert student.get(f"/api/quizzes/{draft['id']}")["mode"] == "homework"
