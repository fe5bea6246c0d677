from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from app.core.clock import new_id, now
from tests.marking.sittings import ESSAY, WRITTEN, course_with, mark_url, results_of
from tests.quizzes.exams import ALL_RIGHT, BLANK, FUTURE, HALF, PAST, QUIZ, cell_of
from tests.support.courses import ladder, picks
from tests.support.servers import until


@pytest.mark.parametrize("whose", ["quiz", "class", "student"])
def test_late_work_counts_once_its_close_is_moved_past_it(school, whose):
    teacher, [student] = school.open_class(ladder(closes_at=PAST))
    taken = student.take("quiz0", HALF)
    assert (taken["late"], cell_of(teacher, student)["score"]) == (True, None)

    method, url = {
        "quiz": ("PATCH", QUIZ),
        "class": ("PUT", f"{QUIZ}/assignments/class"),
        "student": ("PUT", f"{QUIZ}/extensions/{student.id}"),
    }[whose]
    teacher.ok(method, url, {"closes_at": FUTURE})
    assert not results_of(student, taken)["late"]
    assert cell_of(teacher, student)["score"] == 2

    teacher.ok(method, url, {"closes_at": "2002-01-01"})
    assert cell_of(teacher, student)["score"] is None


def test_an_earlier_close_makes_nothing_late_that_was_on_time(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(closes_at=FUTURE))
    student.take("quiz0", HALF)
    teacher.patch(QUIZ, {"closes_at": PAST})
    assert cell_of(teacher, student)["score"] == 2


def test_lateness_changes_only_with_the_students_own_close(sqlite_school):
    """Release 0.1.0 stored such work: it stayed late after its close was moved."""
    teacher, [student, other] = sqlite_school.open_class(ladder(closes_at=FUTURE), 2)
    student.take("quiz0", HALF)
    stored = "UPDATE lrn_submissions SET late = :yes, arrived_late = :yes, needs_acceptance = :yes"
    sqlite_school.site.sql(stored, yes=True)
    teacher.patch(QUIZ, {"title": "Renamed"})
    teacher.put(f"{QUIZ}/extensions/{other.id}", {"closes_at": "2999-06-01"})
    assert cell_of(teacher, student)["score"] is None
    teacher.put(f"{QUIZ}/extensions/{student.id}", {"closes_at": "2999-06-01"})
    assert cell_of(teacher, student)["score"] == 2


def test_moving_the_close_does_not_excuse_a_late_copy_of_ones_own_keys(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="homework", closes_at=PAST))
    for answers in (BLANK, ALL_RIGHT):
        student.take("quiz0", answers)
    teacher.patch(QUIZ, {"closes_at": FUTURE})
    assert cell_of(teacher, student)["score"] == 0


def test_waiting_for_the_database_does_not_make_work_late(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    close = now() + timedelta(seconds=3)
    teacher.patch(QUIZ, {"closes_at": close.isoformat()})
    with ThreadPoolExecutor() as pool, sqlite_school.writing() as db:
        db.connection()
        handing_in = pool.submit(student.hand_in, "quiz0", HALF)
        until(lambda: now() > close, "the close")
        assert not handing_in.done()
    sqlite_school.wait_for(handing_in.result()["workflow_id"])
    taken = student.results(handing_in.result())
    assert (taken["late"], taken["after_keys_shown"]) == (False, False)


def test_an_extension_keeps_what_a_later_one_leaves_out(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(closes_at=PAST))
    url = f"{QUIZ}/extensions/{student.id}"
    teacher.put(url, {"closes_at": FUTURE})
    assert teacher.put(url, {"extra_attempts": 1})["closes_at"] == FUTURE
    assert teacher.put(url, {"closes_at": FUTURE})["extra_attempts"] == 1
    assert teacher.put(url, {"closes_at": None, "extra_attempts": 2})["closes_at"] is None


@pytest.mark.parametrize(
    ("quiz", "extension"),
    [
        ({"closes_at": FUTURE}, {"closes_at": "2998-01-01"}),
        ({"mode": "draft", "closes_at": PAST}, {"closes_at": FUTURE}),
    ],
)
def test_an_extension_that_would_change_nothing_is_refused(sqlite_school, quiz, extension):
    teacher, [student] = sqlite_school.open_class(ladder(**quiz))
    teacher.refused(422, "PUT", f"{QUIZ}/extensions/{student.id}", extension)


def test_a_quiz_cannot_open_after_the_close_of_one_of_its_classes(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder())
    teacher.put(f"{QUIZ}/assignments/class", {"closes_at": PAST})
    teacher.refused(422, "PATCH", QUIZ, {"opens_at": FUTURE})
    teacher.refused(422, "PUT", "/api/courses/course", ladder(opens_at=FUTURE))


def test_a_date_alone_closes_at_the_end_of_that_day_at_the_school(sqlite_school):
    course = ladder(opens_at="2027-02-01", closes_at="2027-03-01")
    teacher, [student] = sqlite_school.open_class(course | {"time_zone": "Asia/Ho_Chi_Minh"})
    quiz = teacher.get(QUIZ)
    assert (quiz["opens_at"], quiz["closes_at"]) == ("2027-01-31T17:00:00Z", "2027-03-01T16:59:59Z")

    for given, in_utc in {
        "2027-03-02T09:00": "2027-03-02T02:00:00Z",
        "2027-03-02T09:00+01:00": "2027-03-02T08:00:00Z",
    }.items():
        for url in (f"{QUIZ}/extensions/{student.id}", f"{QUIZ}/assignments/class"):
            assert teacher.put(url, {"closes_at": given})["closes_at"] == in_utc
    teacher.refused(422, "PUT", "/api/courses/course", {"time_zone": "Hanoi"})


def test_a_start_far_in_the_future_is_refused(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    body = {"quiz_id": "quiz0", "answers": HALF, "started_at": FUTURE}
    assert "started_at" in student.refused(422, "POST", "/api/submissions", body)["details"]


def two_minutes_ahead(prefix):
    """An id as it would have been made just before the clock was set back."""
    return new_id(prefix, datetime.now(UTC) + timedelta(minutes=2))


def test_the_latest_mark_counts_after_the_clock_is_set_back(school):
    teacher, [student] = school.open_class(course_with(ESSAY))
    taken = student.take("quiz0", [WRITTEN])
    first = teacher.put(mark_url(taken, "essay"), {"score": 1})
    rename = "UPDATE lrn_marks SET id = :new WHERE id = :old"
    school.site.sql(rename, new=two_minutes_ahead("mark"), old=first["id"])

    teacher.put(mark_url(taken, "essay"), {"score": 3})
    assert results_of(student, taken)["score"] == 3


def test_a_students_work_stays_in_order_after_the_clock_is_set_back(school):
    _, [student] = school.open_class(ladder())
    first = student.take("quiz0", HALF)
    [row] = school.site.sql(
        "SELECT * FROM lrn_submissions WHERE id = :id", id=first["submission_id"]
    )
    ahead = row._asdict() | {"id": two_minutes_ahead("sub"), "attempt_number": 2}
    ahead["idempotency_key"] = None
    names, values = ", ".join(ahead), ", ".join(f":{name}" for name in ahead)
    school.site.sql(f"INSERT INTO lrn_submissions ({names}) VALUES ({values})", **ahead)

    latest = student.take("quiz1", picks(1, "aa"))
    assert student.get("/api/submissions")["items"][0]["submission_id"] == latest["submission_id"]
