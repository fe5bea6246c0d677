"""A school's day: quizzes, timed exams and practice, in a class whose grades go to an LMS.

The load is made of visits. In each, a student makes 20 submissions: one exam, answers in practice
in every fourth visit, and plain quizzes for the rest. These overlap, so that their cohorts race.
A client repeats a request until it gets a reply, and writes that reply in the ledger.
"""

import logging
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count

import requests
from sqlalchemy.exc import DBAPIError

from app.core.collections import chunked
from app.courses.quizzes.policy import GRACE
from tests.attempts.exams import answers, asked, time_of, url
from tests.chaos.ledger import Ledger, Sitting, Work
from tests.lms_grades.linked_class import LinkedClass
from tests.practice import sessions
from tests.support.courses import choice, ladder
from tests.support.servers import until

SKILLS, QUESTIONS, CLIENTS = 8, 5, 32
PER_VISIT, PRACTICE_ANSWERS, MOST_PER_EXAM = 20, 8, 250
TIME_LIMIT_SECONDS = 5
# The quiz that has a column in the LMS. Each exam has one too.
LINKED_QUIZ = "quiz0"


class Stopped(Exception):
    """The run has failed elsewhere, so this client gives up."""


class Load:
    def __init__(self, school, submissions, seed, most_students=5000):
        visits = range(submissions // PER_VISIT)
        groups = chunked(visits, min(MOST_PER_EXAM, most_students, -(-len(visits) // 2)))
        self.exams = {f"exam{number}": group for number, group in enumerate(groups)}
        self.school, self.seed = school, seed
        self.room = LinkedClass(school, _course(self.exams), min(len(visits), most_students))
        for quiz_id in (LINKED_QUIZ, *self.exams):
            self.room.open_activity(quiz_id)
        # The LMS fails a request for a token when it cannot fetch the keys of a site that is down.
        self.room.lms.app.logger.setLevel(logging.CRITICAL)
        self.ledger, self.tally, self._keys = Ledger(), Counter(), count()
        # The body of the latest 202 for a quiz.
        self.latest = None
        self._clients, self._spare = ThreadPoolExecutor(CLIENTS), ThreadPoolExecutor(2)
        self._jobs, self._stopped, self._errors = [], threading.Event(), []

    def start(self, per_second):
        began, gap = time.monotonic(), PER_VISIT / per_second
        length = gap * sum(map(len, self.exams.values()))
        # Nobody walks away so late that the run would have to wait for their deadline.
        last_to_leave = length - TIME_LIMIT_SECONDS - GRACE.total_seconds()
        sat = {}
        for exam, visits in self.exams.items():
            first = len(self._jobs)
            for number in visits:
                leaves = number % 5 == 0 and number * gap <= last_to_leave
                for index, job in enumerate(self._visit(number, exam, leaves)):
                    due = began + (number + index / PER_VISIT) * gap
                    self._add(self._clients, job, due, f"{self.seed} {number} {index}")
            sat[exam] = self._jobs[first:]
        self._last = self._jobs[-1]
        self._add(self._spare, partial(self._release_each, sat))

    def is_sending(self):
        if self._errors:
            raise self._errors[0]
        return not self._last.done()

    def hand_in_one_more(self):
        self._add(self._spare, partial(self._hand_in, self.room.students[0]), seed=len(self._jobs))

    def finish(self, seconds=900):
        """Waits for the last reply, and then until the installation has nothing left to do."""
        for job in self._jobs:
            job.result()

        def wait_until_none(table, where):
            until(lambda: not self.school.count(table, where), f"{table}: {where}", seconds, 0.2)

        self.school.settle(seconds)
        wait_until_none("evd_mastery_changes", "left_out")
        self.school.settle(seconds)
        wait_until_none("lti_passbacks", "status = 'waiting'")

    def close(self):
        self._stopped.set()
        for pool in (self._clients, self._spare):
            pool.shutdown()
        self.room.close()

    def send(self, client, method, path, body=None, headers=None):
        """Returns the reply. Its `is_repeat` says whether an earlier try may have taken effect."""
        tries = count()

        def once():
            if self._stopped.is_set():
                raise Stopped
            is_repeat = next(tries) > 0
            try:
                reply = client.call(method, path, body, headers)
            except requests.RequestException:
                self.tally["no reply"] += 1
                return None
            self.tally[reply.status_code] += 1
            if reply.status_code == 503:
                assert "Retry-After" in reply.headers
                return None
            reply.is_repeat = is_repeat
            return [reply]  # A response with an error status is false.

        return until(once, f"a reply to {method} {path}", seconds=180, pause=0.2)[0]

    def ok(self, *request):
        reply = self.send(*request)
        assert reply.ok, f"{reply.url}: {reply.text}"
        return reply.json() if reply.content else None

    def _add(self, pool, job, due=0, seed=None):
        def run():
            if self._stopped.wait(max(0, due - time.monotonic())):
                return
            try:
                job(random.Random(seed))
            except Exception as error:
                self._errors.append(error)
                raise

        self._jobs.append(pool.submit(run))

    def _visit(self, number, exam, leaves):
        student = self.room.students[number % len(self.room.students)]
        jobs = [partial(self._sit, student, exam, leaves)]
        quizzes = PER_VISIT - 1
        if number % 4 == 1:
            jobs.append(partial(self._practise, student))
            quizzes -= PRACTICE_ANSWERS
        return jobs + [partial(self._hand_in, student)] * quizzes

    def _hand_in(self, student, dice):
        quiz, key = dice.randrange(SKILLS), {"Idempotency-Key": f"key-{next(self._keys)}"}
        picked = {f"q{quiz}_{index}": dice.choice("aab") for index in range(QUESTIONS)}
        body = {"quiz_id": f"quiz{quiz}", **answers(**picked)}
        accepted = self.ok(student, "POST", "/api/submissions", body, key)
        assert accepted["submission_id"] not in self.ledger.quizzes
        self.ledger.quizzes[accepted["submission_id"]] = Work(student.id, f"quiz{quiz}", picked)
        self.latest = accepted

    def _sit(self, student, exam, leaves, dice):
        """Saves four answers and changes one. Then hands in with the fifth, or walks away."""
        sitting = self.ledger.sittings[student.id, exam] = Sitting()
        reply = self.send(student, "POST", f"/api/quizzes/{exam}/attempts", {})
        if reply.status_code == 409 and reply.is_repeat:
            return
        assert reply.ok, reply.text
        attempt = reply.json()
        sitting.attempt_id, (*firsts, last) = attempt["id"], asked(attempt)
        for picked in [*({id: dice.choice("aab")} for id in firsts), {firsts[0]: "c"}]:
            reply = self.send(student, "PUT", url(attempt, "/answers"), answers(**picked))
            if not _was_in_time(reply, attempt):
                sitting.in_doubt = picked if reply.is_repeat else {}
                return
            sitting.saved |= picked
            self.tally["saves"] += 1
        if not leaves:
            reply = self.send(student, "POST", url(attempt, "/submit"), answers(**{last: "a"}))
            if _was_in_time(reply, attempt):
                sitting.saved[last], sitting.submission_id = "a", reply.json()["submission_id"]

    def _practise(self, student, dice):
        """If the session ends early, quizzes make up the number."""
        session = self.ok(student, "POST", "/api/practice", {"course_id": "course"})
        step, left = session["step"], PRACTICE_ANSWERS
        while left and step["type"] in ("question", "activity"):
            option = dice.choice("aab")
            given = {"selected_option_id": option} if step["question"] else {}
            path = f"/api/practice/{session['id']}/steps/{step['id']}"
            reply = self.ok(student, "POST", path, given)
            if given:
                work = Work(student.id, None, {step["question"]["id"]: option})
                self.ledger.practice[reply["result"]["workflow_id"]] = work
                left -= 1
            step = reply["step"]
        for _ in range(left):
            self._hand_in(student, dice)

    def _release_each(self, sat, _):
        """The teacher releases each exam once all who sat it have ended their attempts."""
        for exam, jobs in sat.items():
            wait(jobs)
            until(partial(self._has_ended, exam), f"the deadlines of {exam}", 300, pause=0.3)
            self.ok(self.room.teacher, "POST", f"/api/quizzes/{exam}/release")
            self.tally["exams released"] += 1

    def _has_ended(self, exam):
        is_open = f"quiz_id = '{exam}' AND submission_id IS NULL"
        with suppress(DBAPIError):  # The database may be down.
            return self._stopped.is_set() or not self.school.count("lrn_attempts", is_open)
        return False


def _was_in_time(reply, attempt):
    """An outage can outlast an attempt. Nothing else may be refused."""
    if not reply.ok:
        assert reply.json()["error"]["code"] == "attempt_ended", reply.text
        assert datetime.now(UTC) > time_of(attempt["deadline"]) + GRACE, "Refused too early."
    return reply.ok


def _course(exams):
    """Each exam draws from a pool of its own, and holds its totals back until its release."""
    course = ladder(SKILLS, QUESTIONS, counts="last")
    pools = [choice(f"{exam}_{n}", f"k{n}", tags=[exam]) for exam in exams for n in range(SKILLS)]
    for_practice = [
        choice(f"p{n}_{index}", f"k{n}", **sessions.HELPFUL)
        for n in range(SKILLS)
        for index in range(20)
    ]
    rules = {"mode": "exam", "time_limit_seconds": TIME_LIMIT_SECONDS, "hold_total": True}
    course["quizzes"] += [
        {"id": exam, "title": exam, "questions": [{"draw": QUESTIONS, "tags": [exam]}], **rules}
        for exam in exams
    ]
    return course | {"questions": pools + for_practice}
