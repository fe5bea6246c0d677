from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.marking.sittings import ESSAY, WRITTEN, course_with, mark_url, results_of
from tests.quizzes.exams import (
    ALL_RIGHT,
    BLANK,
    FUTURE,
    HALF,
    PAST,
    QUIZ,
    accept,
    cell_of,
    from_now,
    mastery_of,
)
from tests.support.courses import ladder, picks
from tests.support.servers import until


def test_with_no_close_the_keys_wait_for_the_last_student(school):
    teacher, [first, last, gone] = school.open_class(ladder(max_attempts=1), 3)
    school.admin.delete(f"/api/users/{gone.id}")
    early = first.take("quiz0", HALF)
    assert (early["score"], early["keys_shown"], early["mastery_updates"]) == (2, False, [])
    assert teacher.get(f"{QUIZ}/analysis")["submissions"] == 1

    final = last.take("quiz0", HALF)
    assert (final["keys_shown"], final["after_keys_shown"]) == (True, False)
    school.settle()
    assert results_of(first, early)["keys_shown"]
    assert results_of(first, early)["mastery_updates"] == final["mastery_updates"] != []


def test_a_student_with_an_extra_attempt_has_not_finished(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(max_attempts=1))
    teacher.put(f"{QUIZ}/extensions/{student.id}", {"extra_attempts": 1})
    assert [student.take("quiz0", HALF)["keys_shown"] for _ in range(2)] == [False, True]


def test_only_the_classes_that_it_is_set_for_have_to_finish(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="exam"))
    sqlite_school.open_class(id="other")
    teacher.put(f"{QUIZ}/assignments/class", {})
    assert student.take("quiz0", HALF)["keys_shown"]


def test_release_comes_when_the_last_student_leaves_the_class(sqlite_school):
    _, [student, absent] = sqlite_school.open_class(ladder(mode="exam"), 2)
    taken = student.take("quiz0", HALF)
    sqlite_school.admin.delete(f"/api/users/{absent.id}")
    until(lambda: results_of(student, taken)["mastery_updates"], "the release")


def test_after_the_close_an_exam_moves_mastery_as_practice_would_have(school):
    course = ladder()
    course["quizzes"][0] |= {"mode": "exam", "closes_at": FUTURE}
    teacher, [student, twin] = school.open_class(course, 2)
    exam = student.take("quiz0", picks(0, "abbb"))
    student.take("quiz1", picks(1, "aabb"))
    assert list(mastery_of(student)) == ["k1"]

    teacher.patch(QUIZ, {"closes_at": from_now(seconds=1)})
    until(lambda: "k0" in mastery_of(student), "the release")
    teacher.patch(QUIZ, {"mode": "practice", "closes_at": None})
    practice = twin.take("quiz0", picks(0, "abbb"))
    twin.take("quiz1", picks(1, "aabb"))
    assert mastery_of(student) == mastery_of(twin)
    for part in ("mastery_updates", "gaps"):
        assert results_of(student, exam)[part] == practice[part] != []


def test_the_teacher_can_release_at_once(sqlite_school):
    teacher, [student, absent] = sqlite_school.open_class(ladder(closes_at=FUTURE), 2)
    taken = student.take("quiz0", HALF)
    student.refused(403, "POST", f"{QUIZ}/release")
    assert teacher.post(f"{QUIZ}/release")["released"]
    assert results_of(student, taken)["keys_shown"]
    sqlite_school.settle()
    assert list(mastery_of(student)) == ["k0"]

    told = absent.take("quiz0", ALL_RIGHT)
    assert (told["late"], told["after_keys_shown"], told["needs_acceptance"]) == (False, True, True)
    assert cell_of(teacher, absent)["score"] is None
    accept(teacher, told)
    assert cell_of(teacher, absent)["score"] == 4


def test_a_quiz_that_is_opened_again_hides_new_results_and_keeps_old_ones(sqlite_school):
    course = ladder(mode="homework", closes_at=FUTURE)
    teacher, [student, absent] = sqlite_school.open_class(course, 2)
    first = student.take("quiz0", BLANK)
    teacher.patch(QUIZ, {"closes_at": PAST})
    teacher.patch(QUIZ, {"closes_at": FUTURE})

    assert results_of(student, first)["keys_shown"]
    later = [one.take("quiz0", ALL_RIGHT) for one in (student, absent)]
    assert [(one["keys_shown"], one["needs_acceptance"]) for one in later] == [(False, True)] * 2
    assert cell_of(teacher, student)["score"] == 0


def test_a_close_that_passed_before_any_work_can_simply_be_moved(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(closes_at=PAST))
    teacher.patch(QUIZ, {"closes_at": FUTURE})
    taken = student.take("quiz0", HALF)
    assert not any(taken[name] for name in ("keys_shown", "after_keys_shown", "needs_acceptance"))


@pytest.mark.parametrize("show_answers", ["auto", "never"])
def test_a_teachers_feedback_shows_from_release_and_stays(sqlite_school, show_answers):
    course = course_with(ESSAY, closes_at=FUTURE, show_answers=show_answers)
    teacher, [student, absent] = sqlite_school.open_class(course, 2)
    taken = student.take("quiz0", [WRITTEN])
    teacher.put(mark_url(taken, "essay"), {"score": 3, "feedback": "Say why."})

    def feedback():
        return results_of(student, taken)["answers"][-1]["feedback"]

    assert feedback() is None
    teacher.patch(QUIZ, {"closes_at": PAST})
    assert feedback() == "Say why."
    teacher.put(f"{QUIZ}/extensions/{absent.id}", {"closes_at": FUTURE})
    assert feedback() == "Say why."
    assert results_of(student, taken)["keys_shown"] == (show_answers == "auto")
    assert absent.take("quiz0", HALF)["needs_acceptance"] == (show_answers == "auto")


def test_a_release_in_the_middle_of_a_burst_reaches_every_learner(school):
    teacher, students = school.open_class(ladder(closes_at=FUTURE), 24)
    with ThreadPoolExecutor(8) as pool:
        jobs = [pool.submit(student.hand_in, "quiz0", HALF) for student in students[:12]]
        jobs.append(pool.submit(teacher.post, f"{QUIZ}/release"))
        jobs += [pool.submit(student.hand_in, "quiz0", HALF) for student in students[12:]]
    assert all(job.result() for job in jobs)

    until(lambda: all(map(mastery_of, students)), "every learner's mastery", pause=0.3)
    assert len({mastery_of(student)["k0"] for student in students}) == 1
    school.settle()
    errors = "SELECT trace FROM ops_workflow_logs WHERE organization_id = :id AND trace IS NOT NULL"
    assert school.site.sql(errors, id=school.id) == []
