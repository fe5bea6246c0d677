from app.base.identity.actor import Actor
from app.features.marking.gradebook import STUDENTS_AT_ONCE, gradebook
from tests.marking.sittings import ESSAY, WRITTEN, course_with, mark_url
from tests.support.courses import choice, ladder, picks
from tests.support.statements import statements


def cell(teacher):
    return teacher.get("/api/classes/class/gradebook")["students"][0]["cells"]["quiz0"]


def test_the_quiz_says_which_attempt_counts(school):
    teacher, [student] = school.open_class(ladder(questions=10))
    for right in (5, 9, 4):
        student.take("quiz0", picks(0, "a" * right))
    assert cell(teacher)["score"] == 9
    for counts, score in {"first": 5, "last": 4, "mean": 6, "highest": 9}.items():
        teacher.patch("/api/quizzes/quiz0", {"counts": counts})
        assert (cell(teacher)["score"], cell(teacher)["attempts"]) == (score, 3)


def test_attempts_at_papers_of_different_length_are_compared_by_share(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", picks(0, "aaa"))
    teacher.patch("/api/quizzes/quiz0", {"questions": [choice("added", points=4)]})
    student.take("quiz0", picks(0, "aaaa"))
    assert (cell(teacher)["score"], cell(teacher)["max_score"]) == (3, 4)
    teacher.patch("/api/quizzes/quiz0", {"counts": "mean"})
    assert (cell(teacher)["score"], cell(teacher)["max_score"]) == (5, 8)


def test_late_work_counts_once_it_is_accepted(school):
    teacher, [student] = school.open_class(ladder(closes_at="2001-01-01T00:00:00Z"))
    taken = student.take("quiz0", picks(0, "aaab"))
    assert (cell(teacher)["score"], cell(teacher)["late"]) == (None, True)

    url = f"/api/submissions/{taken['submission_id']}"
    student.refused(403, "PATCH", url, {"late_accepted": True})
    assert teacher.patch(url, {"late_accepted": True})["late_accepted"]
    assert (cell(teacher)["score"], cell(teacher)["late"]) == (3, False)


def test_a_cell_is_pending_while_an_essay_is(sqlite_school):
    teacher, [student] = sqlite_school.open_class(course_with(ESSAY))
    taken = student.take("quiz0", [*picks(0, "aa"), WRITTEN])
    assert (cell(teacher)["score"], cell(teacher)["pending"]) == (2, True)
    teacher.put(mark_url(taken, "essay"), {"score": 3})
    assert (cell(teacher)["score"], cell(teacher)["pending"]) == (5, False)


def test_a_larger_gradebook_takes_one_more_statement_for_each_batch_of_students(sqlite_site):
    counts = []
    for size in (1, STUDENTS_AT_ONCE, 2 * STUDENTS_AT_ONCE + 1):
        school = sqlite_site.new_school()
        _, students = school.open_class(ladder(skills=min(size, 8)), size)
        for student in students:
            student.hand_in("quiz0", picks(0, "aa"))
        school.settle()
        with statements(sqlite_site) as sent, school.reading() as db:
            book = gradebook(db, Actor.operator(school.id), "class")
        assert [quiz.max_score for quiz in book.quizzes] == [4] * min(size, 8)
        assert [line.cells["quiz0"].score for line in book.students] == [2] * size
        counts.append(len(sent))
    assert counts == [counts[0], counts[0], counts[0] + 2]


def test_the_work_that_a_student_brings_from_another_class_opens_for_the_new_teacher(school):
    before, [moved, stays] = school.open_class(course_with(ESSAY), 2, id="before")
    teacher, _ = school.open_class(students=0)
    elsewhere, _ = school.open_class({"title": "Other"}, 0, id="other", course_id="other")
    brought, left = (one.take("quiz0", [*picks(0, "aa"), WRITTEN]) for one in (moved, stays))
    for id, course_id, student in (
        ("before", "course", stays),
        ("class", "course", moved),
        ("other", "other", moved),
    ):
        room = {"name": id, "course_id": course_id, "student_ids": [student.id]}
        school.admin.put(f"/api/classes/{id}", room)

    assert cell(teacher)["submission_id"] == brought["submission_id"]
    for url in ("/api/submissions/{submission_id}/results", "/api/workflows/{workflow_id}/status"):
        assert teacher.get(url.format(**brought)) == before.get(url.format(**brought))
        teacher.refused(404, "GET", url.format(**left))
        elsewhere.refused(404, "GET", url.format(**brought))
    listed = [teacher.get(f"/api/submissions?student_id={one.id}") for one in (moved, stays)]
    assert [page["total"] for page in listed] == [1, 0]
    teacher.put(mark_url(brought, "essay"), {"score": 3})
    assert cell(teacher)["score"] == 5


def test_the_total_leaves_practice_out(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    for number, mode in enumerate(("practice", "homework", "exam")):
        teacher.patch(f"/api/quizzes/quiz{number}", {"mode": mode})
        student.take(f"quiz{number}", picks(number, "a" * (4 - number)))
    assert teacher.get("/api/classes/class/gradebook")["students"][0]["total"] == 3 + 2
