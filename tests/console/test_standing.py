"""A learner's standing reads the same on every page, and says nothing untrue."""

import csv
import io

from tests.console.reader import Reader
from tests.support.courses import ladder, picks


def test_a_skill_with_one_answer_has_no_figure_and_is_no_gap_anywhere(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(skills=1, questions=1))
    results = student.take("quiz0", picks(0, "b"))
    staff, own = Reader.signed_in(teacher), Reader.signed_in(student)

    assert results["gaps"] == teacher.get("/api/classes/class/gaps")["items"] == []
    assert staff.get("/classes/class").page.xpath("//td[@class='unsure']/text()") == ["?"]
    assert "Nobody is stuck" in staff.get("/classes/class/groups").words
    assert "What to work on" not in own.get("/study").words
    for page in (
        staff.get(f"/classes/class/students/{student.id}"),
        staff.get("/classes/class/skills/k0"),
        own.get("/study/skills/k0"),
        own.get(f"/study/results/{results['submission_id']}"),
    ):
        assert "Not enough evidence" in page.words
        assert "%" not in page.words + "".join(page.page.xpath("//@aria-label"))
    sheet = teacher.call("GET", "/api/classes/class/mastery.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(sheet)))[1][2:] == ["", ""]


def test_a_result_says_what_mastery_was_only_if_there_was_one(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    first, second = (student.take("quiz0", picks(0, sheet)) for sheet in ("aaab", "abbb"))
    own, was = Reader.signed_in(student), int(100 * first["mastery_updates"][0]["after"])
    assert "· was" not in own.get(f"/study/results/{first['submission_id']}").words
    assert f"· was {was}%" in own.get(f"/study/results/{second['submission_id']}").words


def test_a_reason_is_in_the_pages_language_and_the_apis_in_the_learners(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(), locale="vi")
    results = student.take("quiz0", picks(0, "bbbb"))
    english, vietnamese = "Skill 0 is not secure yet.", "Em chưa nắm vững Skill 0."
    assert results["recommendation"]["reason"].startswith(vietnamese)
    staff, own = Reader.signed_in(teacher), Reader.signed_in(student)
    for reader, path in (
        (staff, f"/classes/class/students/{student.id}"),
        (own, "/study"),
        (own, f"/study/results/{results['submission_id']}"),
    ):
        assert english in reader.get(f"{path}?lang=en").words
        assert vietnamese in reader.get(f"{path}?lang=vi").words


def test_a_reason_that_was_stored_only_as_text_still_shows(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    id = student.take("quiz0", picks(0, "bbbb"))["submission_id"]
    as_text = "UPDATE rec_recommendations SET explanation = NULL WHERE submission_id = :id"
    sqlite_school.site.sql(as_text, id=id)
    assert "Skill 0 is not secure" in Reader.signed_in(student).get(f"/study/results/{id}").words


def test_a_skills_page_links_only_quizzes_that_the_student_may_open(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    own = Reader.signed_in(student)
    assert "Practise 0" in own.get("/study/skills/k0").words
    teacher.delete("/api/quizzes/quiz0")
    words = own.get("/study/skills/k0").words
    assert ("Read 0" in words, "Practise 0" in words) == (True, False)


def test_a_students_page_opens_in_an_archived_class(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", picks(0, "bbbb"))
    sqlite_school.admin.delete("/api/classes/class")
    assert (
        "Needs work" in Reader.signed_in(teacher).get(f"/classes/class/students/{student.id}").words
    )


def test_an_old_result_does_not_advise_a_quiz_that_has_been_archived(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    id = student.take("quiz1", picks(1, "bbbb"))["submission_id"]
    own = Reader.signed_in(student)
    assert "Practise 0" in own.get(f"/study/results/{id}").words
    teacher.delete("/api/quizzes/quiz0")
    assert "Practise 0" not in own.get(f"/study/results/{id}").words


def test_a_learners_page_draws_a_line_once_a_skill_has_two_figures(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    reader, lines = Reader.signed_in(teacher), []
    for answers in ("aabb", "abbb"):
        student.take("quiz0", picks(0, answers))
        lines.append(reader.get(f"/classes/class/students/{student.id}").text.count("sparkline"))
    assert lines == [0, 1]
