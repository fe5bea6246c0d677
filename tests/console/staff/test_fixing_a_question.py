"""What follows when a teacher changes a key, or leaves a question out."""

import json

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.marking.sittings import ESSAY, WRITTEN, course_with, keyed, mark_url, regrade, results_of
from tests.support.courses import ladder, picks
from tests.support.faults import plant_scores

SAVE = "Save for future attempts"


def even_numbers(key):
    """Its credits are those of the key 2, 3."""
    credits = {"2": 0.5, "3": 0.5, "4": -0.5, "5": -0.5}
    options = [
        {"id": number, "text": number, "correct": number in key, "credit": credit}
        for number, credit in credits.items()
    ]
    question = {"id": "even", "type": "multiple_choice", "text": "Which are even?"}
    return question | {"scheme": "weighted", "options": options}


def ticking(student, ticks):
    return student.take("quiz0", [{"question_id": "even", "selected_option_ids": list(ticks)}])


def test_scores_follow_a_key_that_is_changed_in_the_form(school):
    teacher, students = school.open_class(course_with(even_numbers("23")), 2)
    taken = [ticking(students[0], "23"), ticking(students[1], "24")]
    reader = Reader.signed_in(teacher)
    ticks = {"options.1.correct": None, "options.2.correct": "yes"}
    press(reader, reader.get("/questions/even"), SAVE, ticks)
    assert [results_of(teacher, one)["score"] for one in taken] == [1, 0]
    regrade(teacher)
    assert [results_of(teacher, one)["score"] for one in taken] == [0, 1]


def test_credits_follow_a_key_that_is_changed_through_the_api(sqlite_school):
    teacher, _ = sqlite_school.open_class(course_with(even_numbers("23")))
    changed = teacher.patch("/api/questions/even", {"options": even_numbers("24")["options"]})
    assert [option["credit"] for option in changed["options"]] == [0.5, -0.5, 0.5, -0.5]


def test_a_credit_that_is_typed_against_the_key_is_refused(sqlite_school):
    teacher, _ = sqlite_school.open_class(course_with(even_numbers("23")))
    reader = Reader.signed_in(teacher)
    page = press(reader, reader.get("/questions/even"), SAVE, {"options.2.credit": "0.5"}, 422)
    assert page.page.xpath("//*[@aria-invalid]/@name") == ["options.2.credit"]
    assert "too high for a wrong option" in page.words
    press(reader, page, SAVE, {"options.2.credit": "0.1"})
    assert teacher.get("/api/questions/even")["options"][2]["credit"] == 0.1


def test_a_stored_question_is_shown_and_graded_with_credits_that_follow_its_key(sqlite_school):
    teacher, [student] = sqlite_school.open_class(course_with(even_numbers("23")))
    sqlite_school.site.sql(
        "UPDATE lrn_question_versions SET form = :form"
        " WHERE organization_id = :school AND question_id = 'even'",
        form=json.dumps(even_numbers("24") | {"points": 1}),
        school=sqlite_school.id,
    )
    assert ticking(student, "23")["score"] == 0
    options = teacher.get("/api/questions/even")["options"]
    assert [option["credit"] for option in options] == [0.5, -0.5, 0.5, -0.5]


def test_marking_an_essay_changes_no_other_stored_score(school):
    teacher, [student] = school.open_class(course_with(ESSAY))
    taken = student.take("quiz0", [*picks(0, "b"), WRITTEN])
    # As if earlier rules of grading had given this answer half a point.
    plant_scores(school.site, taken, q0_0=0.5)
    teacher.put(mark_url(taken, "essay"), {"score": 3})
    assert results_of(teacher, taken)["score"] == 3.5
    teacher.patch("/api/questions/q0_1", {"text": "Reworded"})
    regrade(teacher)
    assert results_of(teacher, taken)["score"] == 3


def test_a_key_that_was_fixed_is_no_longer_suspected_but_awaits_a_regrade(sqlite_school):
    teacher, students = sqlite_school.open_class(ladder(questions=6), 15)
    for rank, student in enumerate(students):
        rest = ("a" * (rank // 3 + 1)).ljust(5, "b")
        student.hand_in("quiz0", picks(0, ("c" if rank > 3 else "b") + rest))
    sqlite_school.settle()
    reader = Reader.signed_in(teacher)
    assert "may be wrong" in reader.get("/quizzes/quiz0").words

    teacher.patch("/api/questions/q0_0", {"options": keyed("c")})
    teacher.patch("/api/questions/q0_2", {"text": "Reworded", "points": 2})
    words = reader.get("/quizzes/quiz0").words
    assert "may be wrong" not in words
    assert words.count("The key has changed") == 1
    regrade(teacher)
    assert "The key has changed" not in reader.get("/quizzes/quiz0").words


def test_a_question_that_was_left_out_can_be_brought_back_to_its_place(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    reader = Reader.signed_in(teacher)

    def asked():
        return [question["id"] for question in student.get("/api/quizzes/quiz0")["questions"]]

    quiz_page = press(reader, reader.get("/questions/q0_1"), SAVE, {"retired": "yes"})
    assert asked() == ["q0_0", "q0_2", "q0_3"]
    assert "Ask it again" not in press(reader, quiz_page, "Ask it again").words
    assert asked() == ["q0_0", "q0_1", "q0_2", "q0_3"]
