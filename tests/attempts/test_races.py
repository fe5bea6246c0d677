"""Each race ends in exactly one submission, which holds every save that got a 200.

The racers call what the server's batchers call, each in a transaction of its own, as separate
processes would. The running server's own beat takes part too.
"""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from threading import Barrier

import pytest

from app.attempts.quiz_access import paper_for
from app.attempts.saving import SaveRequest, save_all
from app.attempts.starting import StartRequest, start_all
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.errors import Conflict
from app.features.authoring.scheduling import change_quiz, extend
from app.features.invigilation.reopening import reopen
from app.features.marking import rescoring
from app.pipeline.finishing import finish_all, hand_in_overdue
from tests.attempts.exams import move_deadlines, results_of, sit, start, time_of, timed_exam
from tests.support.servers import until

STUDENTS = 8


@pytest.fixture
def students(school):
    return school.open_class(timed_exam(), STUDENTS)[1]


def actor(student):
    return Actor(student.school.id, student.id, Role.STUDENT)


def race(*calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def race_the_deadline(school, students, send, questions):
    """Stores answers that arrived in time, while two beats find the attempts overdue."""
    runtime, attempts = school.site.runtime, [start(student) for student in students]
    in_time = move_deadlines(school, -10)
    requests = [
        SaveRequest(actor(student), attempt["id"], {id: {"selected_option_id": "a"}}, in_time)
        for student, attempt in zip(students, attempts, strict=True)
        for id in questions
    ]
    beat = partial(hand_in_overdue, runtime)
    replies = race(*(partial(send, runtime, [one]) for one in requests), beat, beat)[:-2]
    taken = {attempt["id"]: set() for attempt in attempts}
    for request, [reply] in zip(requests, replies, strict=True):
        if isinstance(reply, Exception):
            assert isinstance(reply, Conflict)
        else:
            taken[request.attempt_id] |= request.answers.keys()
    for student, attempt in zip(students, attempts, strict=True):
        graded = results_of(student, attempt)["answers"]
        assert {one["question_id"] for one in graded if one["response"]} == taken[attempt["id"]]
    assert school.count("lrn_submissions") == STUDENTS


def test_two_tabs_start_one_attempt(school, students):
    requests = [StartRequest(actor(one), "exam", None, now()) for one in students for _ in "ab"]
    replies = race(*(partial(start_all, school.site.runtime, [one]) for one in requests))
    for [first], [second] in zip(replies[::2], replies[1::2], strict=True):
        assert first.attempt.id == second.attempt.id
        assert first.is_new != second.is_new
    assert school.count("lrn_attempts") == STUDENTS


def test_saves_against_the_deadline(school, students):
    race_the_deadline(school, students, save_all, ["sum0", "sum1"])


def test_hand_ins_against_the_deadline_and_each_other(school, students):
    race_the_deadline(school, students, finish_all, ["sum0", "sum1"])


def test_an_erasure_waits_for_a_reopening_without_a_deadlock(postgres_site):
    school = postgres_site.new_school()
    teacher, [student, _] = school.open_class(timed_exam(), 2)
    attempt = start(student)
    done = sit(student, "exam")
    erase = f"/api/learners/{student.id}/erase"
    waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'transactionid'"
    with ThreadPoolExecutor(1) as pool:
        with school.writing() as db:
            rescoring.hold(db, [done["submission_id"]])  # A reopening's first lock.
            erasure = pool.submit(school.admin.call, "POST", erase, {"confirm": student.id})
            until(lambda: postgres_site.sql(waiting), "the erasure to wait")
            reopen(db, Actor(school.id, teacher.id, Role.TEACHER), attempt["id"], 5)
        assert erasure.result().ok
    assert school.count("lrn_attempts") == 0


@pytest.mark.parametrize("first", ["the change", "the start"])
@pytest.mark.parametrize("change", ["limit", "extension"])
def test_an_attempt_that_starts_while_time_is_being_added_gets_it(
    postgres_site, monkeypatch, change, first
):
    school = postgres_site.new_school()
    teacher, [early, student] = school.open_class(timed_exam(), 2)
    start(early)
    teaching = Actor(school.id, teacher.id, Role.TEACHER)
    begin = partial(
        start_all, postgres_site.runtime, [StartRequest(actor(student), "exam", None, now())]
    )

    def add_ten_minutes(before_commit=lambda: None):
        with school.writing() as db:
            if change == "limit":
                change_quiz(db, teaching, "exam", {"time_limit_seconds": 1200})
            else:
                extend(db, teaching, "exam", student.id, {"extra_minutes": 10})
            before_commit()

    def let_it_overlap(call):
        """Runs the other transaction until it has ended, or waits for this one."""
        other = pool.submit(call)
        others.append(other)
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        until(lambda: other.done() or postgres_site.sql(waiting), "the other transaction")

    def draw_paper_slowly(*arguments):
        let_it_overlap(add_ten_minutes)
        return paper_for(*arguments)

    others = []
    with ThreadPoolExecutor(1) as pool:
        if first == "the change":
            add_ten_minutes(partial(let_it_overlap, begin))
        else:
            monkeypatch.setattr("app.attempts.starting.paper_for", draw_paper_slowly)
            begin()
        others.pop().result()
    attempt = start(student)
    assert time_of(attempt["deadline"]) - time_of(attempt["started_at"]) == timedelta(minutes=20)


def test_two_beats_hand_in_each_attempt_once(school, students):
    race_the_deadline(school, students, save_all, [])
