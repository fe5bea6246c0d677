"""Regrades a quiz while submissions keep arriving, on `quizloop serve`.

It times the regrade and the live results, and compares every learner with a twin in a school
whose key was always right.

    python -m benchmarks.regrade [--postgres] [--students 2000] [--attempts 5]
"""

import argparse
import random
import statistics
import tempfile
import time
from contextlib import ExitStack, closing

import psutil
from sqlalchemy import select

from app.attempts.models import Submission
from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import Actor, Role
from app.core.collections import chunked
from app.learners.models import Diagnosis, MasteryChange
from app.pipeline import intake
from tests.support.courses import ladder, picks
from tests.support.servers import Postgres
from tests.support.site import Site

QUESTIONS = 10
FIXED = [{"id": id, "text": id.upper(), "correct": id == "c"} for id in "abc"]


def answers(chance):
    return picks(0, chance.choices("abc", [3, 1, 2], k=QUESTIONS))


def fill(site, course, students, attempts):
    school, chance = site.new_school(), random.Random(1)
    teacher, pupils = school.open_class(course, students)
    handins = [
        SubmissionRequest.of(
            Actor(school.id, pupil.id, Role.STUDENT),
            {"quiz_id": "quiz0", "answers": answers(chance)},
            f"attempt-{attempt}",
        )
        for attempt in range(attempts)
        for pupil in pupils
    ]
    for batch in chunked(handins, 200):
        intake.accept(site.runtime, batch)
    school.settle(600)
    return school, teacher, pupils


def take_live(pupils, while_):
    """Seconds from each hand-in to its finished results."""
    chance, waits = random.Random(2), []
    while while_(len(waits)):
        began = time.monotonic()
        chance.choice(pupils).take("quiz0", answers(chance))
        waits.append(time.monotonic() - began)
    return waits


def outcomes(school):
    rows = (
        select(Submission.student_id, Submission.score, MasteryChange.updates, Diagnosis.findings)
        .join_from(Submission, MasteryChange)
        .join_from(Submission, Diagnosis)
        .order_by(Submission.student_id, Submission.attempt_number)
    )
    with school.reading() as db:
        return db.execute(rows).all()


def describe(waits):
    return f"median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s of {len(waits)}"


def measure(site, students, attempts):
    server = psutil.Process(site.start("serve").pid)
    school, teacher, pupils = fill(site, ladder(questions=QUESTIONS), students, attempts)
    teacher.patch("/api/questions/q0_1", {"options": FIXED})
    began, cpu = time.monotonic(), sum(server.cpu_times()[:2])
    id = teacher.post("/api/quizzes/quiz0/regrade")["workflow_id"]
    waits = take_live(pupils, lambda _: school.status(id)["status"] in ("pending", "running"))
    seconds, cpu = time.monotonic() - began, sum(server.cpu_times()[:2]) - cpu
    print(f"{school.wait_for(id)['output']['submissions']:,} regraded in {seconds:.1f} s")
    print(f"server CPU meanwhile: {cpu:.1f} s\nlive results meanwhile: {describe(waits)}")
    began = time.monotonic()
    teacher.get("/api/quizzes/quiz0/analysis?attempts=all")
    print(f"item analysis of them all: {time.monotonic() - began:.1f} s")

    course = ladder(questions=QUESTIONS)
    course["quizzes"][0]["questions"][1]["options"] = FIXED
    lucky, _, twins = fill(site, course, students, attempts)
    print(f"live results with no regrade: {describe(take_live(twins, lambda n: n < len(waits)))}")
    pairs = list(zip(outcomes(school), outcomes(lucky), strict=True))
    for name in ("score", "updates", "findings"):
        same = sum(getattr(ours, name) == getattr(theirs, name) for ours, theirs in pairs)
        print(f"submissions whose {name} equal the other school's: {same:,} of {len(pairs):,}")
    latest = {ours.student_id: ours == theirs for ours, theirs in pairs}
    print(
        f"learners equal in all three at their latest: {sum(latest.values()):,} of {len(latest):,}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--attempts", type=int, default=5)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder, settings = stack.enter_context(tempfile.TemporaryDirectory()), {}
        if arguments.postgres:
            settings["DATABASE_URL"] = stack.enter_context(closing(Postgres())).new_database()
        site = stack.enter_context(closing(Site(folder, **settings)))
        measure(site, arguments.students, arguments.attempts)
