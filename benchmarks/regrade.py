"""Regrades a quiz while submissions keep arriving, on `quizloop serve`.

It times the regrade and the live results, and compares every learner with one who gave the same
answers in a school whose key was always right.

    python -m benchmarks.regrade [--postgres] [--students 2000] [--attempts 5]
"""

import argparse
import random
import statistics
import time

import psutil
from sqlalchemy import select

from app.attempts.models import Submission
from app.learners.models import Diagnosis, MasteryChange
from benchmarks.installation import submission_request, submit_directly, temporary_site
from benchmarks.timing import seconds
from tests.support.courses import ladder, picks

QUESTIONS = 10
FIXED = [{"id": id, "text": id.upper(), "correct": id == "c"} for id in "abc"]


def answers(rng):
    return picks(0, rng.choices("abc", [3, 1, 2], k=QUESTIONS))


def fill(site, course, students, attempts):
    school, rng = site.new_school(), random.Random(1)
    teacher, pupils = school.open_class(course, students)
    requests = [
        submission_request(
            school, pupil.id, {"quiz_id": "quiz0", "answers": answers(rng)}, f"attempt-{attempt}"
        )
        for attempt in range(attempts)
        for pupil in pupils
    ]
    submit_directly(site, requests)
    school.settle(600)
    return school, teacher, pupils


def take_live(pupils, keep_going):
    """Takes quizzes while `keep_going(number_taken)` is true. Returns each wait for results."""
    rng, waits = random.Random(2), []
    while keep_going(len(waits)):
        waits.append(seconds(rng.choice(pupils).take, "quiz0", answers(rng)))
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
    elapsed, cpu = time.monotonic() - began, sum(server.cpu_times()[:2]) - cpu
    print(f"{school.wait_for(id)['output']['submissions']:,} regraded in {elapsed:.1f} s")
    print(f"server CPU meanwhile: {cpu:.1f} s\nlive results meanwhile: {describe(waits)}")
    elapsed = seconds(teacher.get, "/api/quizzes/quiz0/analysis?attempts=all")
    print(f"item analysis of them all: {elapsed:.1f} s")

    course = ladder(questions=QUESTIONS)
    course["quizzes"][0]["questions"][1]["options"] = FIXED
    control, _, controls = fill(site, course, students, attempts)
    print(
        f"live results with no regrade: {describe(take_live(controls, lambda n: n < len(waits)))}"
    )
    pairs = list(zip(outcomes(school), outcomes(control), strict=True))
    for name in ("score", "updates", "findings"):
        same = sum(getattr(ours, name) == getattr(theirs, name) for ours, theirs in pairs)
        print(f"submissions whose {name} equal the other school's: {same:,} of {len(pairs):,}")
    latest = {ours.student_id: ours == theirs for ours, theirs in pairs}
    print(
        f"learners equal in all three at their latest: {sum(latest.values()):,} of {len(latest):,}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--attempts", type=int, default=5)
    options = parser.parse_args()
    with temporary_site(postgres=options.postgres) as (site, _):
        measure(site, options.students, options.attempts)


if __name__ == "__main__":
    main()
