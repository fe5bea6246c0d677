from tests.marking.sittings import results_of
from tests.support.courses import ladder, picks

QUIZ = "/api/quizzes/quiz0"
PAST, FUTURE = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
ANSWERS = picks(0, "aabb")
HAND_IN = ("POST", "/api/submissions", {"quiz_id": "quiz0", "answers": ANSWERS})


def test_each_class_has_its_own_times(school):
    teacher, [ours] = school.open_class(ladder())
    colleague, [theirs] = school.open_class(id="other")
    teacher.put(f"{QUIZ}/assignments/class", {"opens_at": FUTURE})

    assert ours.refused(409, *HAND_IN)["code"] == "not_open"
    ours.refused(409, "GET", QUIZ)
    assert [who.get(f"{QUIZ}/assignments")["total"] for who in (teacher, colleague)] == [1, 0]
    colleague.put(f"{QUIZ}/assignments/other", {})
    assert not theirs.take("quiz0", ANSWERS)["late"]
    colleague.refused(404, "DELETE", f"{QUIZ}/assignments/class")
    teacher.delete(f"{QUIZ}/assignments/class")
    assert ours.get(QUIZ)["opens_at"] is None


def test_a_quiz_cannot_close_before_it_opens(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder(opens_at=FUTURE))
    teacher.refused(422, "PATCH", QUIZ, {"closes_at": PAST})
    teacher.refused(422, "PUT", f"{QUIZ}/assignments/class", {"closes_at": PAST})
    assert teacher.get(QUIZ)["closes_at"] is None


def test_keys_wait_for_the_last_close_of_any_class_or_extension(school):
    teacher, [student, absent] = school.open_class(ladder(closes_at=FUTURE), 2)
    taken = student.take("quiz0", ANSWERS)
    assert taken["score"] == 2
    assert {a[name] for a in taken["answers"] for name in ("score", "is_correct", "key")} == {None}

    teacher.put(f"{QUIZ}/assignments/class", {"closes_at": PAST})
    assert not results_of(student, taken)["keys_shown"]
    teacher.put(f"{QUIZ}/extensions/{absent.id}", {"closes_at": FUTURE})
    teacher.patch(QUIZ, {"closes_at": PAST})
    assert not results_of(student, taken)["keys_shown"]
    assert not absent.take("quiz0", ANSWERS)["late"]
    teacher.delete(f"{QUIZ}/extensions/{absent.id}")
    assert results_of(student, taken)["keys_shown"]
    teacher.put(f"{QUIZ}/extensions/{absent.id}", {"extra_attempts": 1})
    assert absent.take("quiz0", ANSWERS)["after_keys_shown"]


def test_another_class_closing_does_not_show_keys_to_one_with_attempts_left(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(max_attempts=2))
    teacher.put(f"{QUIZ}/assignments/class", {})
    colleague, _ = sqlite_school.open_class(id="other")
    colleague.put(f"{QUIZ}/assignments/other", {"closes_at": PAST})
    assert [student.take("quiz0", ANSWERS)["keys_shown"] for _ in range(2)] == [False, True]


def test_an_extra_attempt_given_after_the_keys_is_marked_so(school):
    teacher, [early, later] = school.open_class(ladder(max_attempts=1), 2)
    colleague, _ = school.open_class(id="other")
    teacher.put(f"{QUIZ}/extensions/{early.id}", {"extra_attempts": 1})
    for student in (early, later):
        student.take("quiz0", picks(0, "b"))
    teacher.put(f"{QUIZ}/assignments/class", {})
    assert later.refused(409, *HAND_IN)["code"] == "attempts_used_up"
    colleague.refused(404, "PUT", f"{QUIZ}/extensions/{later.id}", {"extra_attempts": 1})
    assert not early.take("quiz0", ANSWERS)["after_keys_shown"]

    assert teacher.put(f"{QUIZ}/extensions/{later.id}", {"extra_attempts": 1})["after_keys_shown"]
    assert later.take("quiz0", ANSWERS)["after_keys_shown"]
    assert [who.get(f"{QUIZ}/extensions")["total"] for who in (teacher, colleague)] == [2, 0]


def test_a_quiz_may_show_its_keys_always_or_never(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(show_answers="never"))
    taken = student.take("quiz0", ANSWERS)
    assert not taken["keys_shown"]
    teacher.patch(QUIZ, {"show_answers": "always", "closes_at": FUTURE})
    assert results_of(student, taken)["keys_shown"]
