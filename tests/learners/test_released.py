"""An exam's evidence joins the learner's state when it is released, and not before."""

import pytest

from app.learners import calibration
from app.learners.released import apply_released, quizzes_to_apply
from app.pipeline.steps import POST_QUIZ
from tests.learners.by_hand import deliver, work_through
from tests.support.audit import assert_equal_to_a_replay
from tests.support.courses import ladder, picks


@pytest.fixture
def school(new_site, database):
    return new_site(database).new_school(in_process=True)


def withhold(school, accepted, withheld=True):
    change = "UPDATE lrn_submissions SET evidence_withheld = :withheld WHERE id = :id"
    school.site.sql(change, withheld=withheld, id=accepted["submission_id"])


def sit(student, quiz, options, *, withheld=False):
    accepted = student.hand_in(f"quiz{quiz}", picks(quiz, options))
    withhold(student.school, accepted, withheld)
    work_through(student.school.site)
    return accepted


def join(school, quiz_id, limit=10):
    with school.writing() as db:
        return apply_released(db, quiz_id, limit)


def waiting(school):
    with school.site.runtime.reading("*") as db:
        return quizzes_to_apply(db)


def read(student, route):
    return student.get(f"/api/learners/{student.id}/{route}")


def outcome(student, accepted):
    results = student.results(accepted)
    return results["mastery_updates"], results["gaps"], results["recommendation"]["reason"]


def test_withheld_evidence_shows_nowhere(school):
    _, [student] = school.open_class(ladder())
    practice = sit(student, 0, "aaaa")
    exam = sit(student, 1, "bbbb", withheld=True)

    assert outcome(student, exam) == ([], [], outcome(student, practice)[2])
    routes = ("mastery", "history", "evidence")
    assert [read(student, route)["total"] for route in routes] == [1, 1, 4]
    assert_equal_to_a_replay(school, answers=4)
    with school.reading() as db:
        assert calibration.learn(db, "course").answers == 4
    assert (waiting(school), join(school, "quiz1")) == ([], 0)


@pytest.mark.parametrize("later_work", [[], [(2, "abab"), (0, "abbb")]])
def test_a_release_ends_as_if_nothing_had_been_withheld(school, later_work):
    _, [plain, *examined] = school.open_class(ladder(), students=3)
    exams = {}
    for student in (plain, *examined):
        sit(student, 0, "aaaa")
        exams[student.id] = sit(student, 1, "abbb", withheld=student is not plain)
        for quiz, options in later_work:
            sit(student, quiz, options)
        withhold(school, exams[student.id], False)

    assert waiting(school) == [(school.id, "quiz1")]
    assert [join(school, "quiz1", limit=1) for _ in range(3)] == [1, 1, 0]
    assert waiting(school) == []

    def ending(student):
        history = [moment["mastery_updates"] for moment in read(student, "history")["items"]]
        advice = read(student, "recommendation")
        renewed = advice["submission_id"] is None
        return outcome(student, exams[student.id]), history, advice["reason"], renewed

    assert ending(examined[0]) == ending(examined[1]) == ending(plain)
    assert_equal_to_a_replay(school, answers=3 * 4 * (2 + len(later_work)))


def test_a_release_between_any_two_steps_counts_once(school):
    steps = range(len(POST_QUIZ.steps))
    _, [plain, *students] = school.open_class(ladder(), students=1 + len(steps))
    expected = outcome(plain, sit(plain, 0, "abbb"))
    for released_after, student in enumerate(students):
        exam, ticket = student.hand_in("quiz0", picks(0, "abbb")), None
        withhold(school, exam)
        for place in steps:
            ticket = deliver(school.site, place, ticket)
            if place == released_after:
                withhold(school, exam, False)
                join(school, "quiz0")
        assert outcome(student, exam) == expected
    assert_equal_to_a_replay(school, answers=4 * (1 + len(students)))
