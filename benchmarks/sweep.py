"""Time and memory of an evolution sweep, and the time from an approval to its publication.

    python -m benchmarks.sweep [--events N ...] [--activities N] [--sqlite]

It starts its own PostgreSQL and `quizloop serve`. Events are stored learner by learner, so each
activity's rows are spread over the whole table, and the table is not analysed before the sweep.
"""

import argparse
import statistics
import time
from datetime import datetime, timedelta

import psutil

from app.base.identity.models import User
from app.core.clock import now
from app.features.evolution.models import TelemetryEvent
from benchmarks.installation import temporary_site
from benchmarks.timing import cpu_seconds
from tests.support.classroom import COURSE, Classroom


def fill(room, activities, learners):
    """Stores four events per learner and activity. Three learners in five give up on the first."""
    at = now() - timedelta(days=2)
    for learner in learners:
        student = f"learner{learner}"
        rows = [
            {"id": f"{learner}/{n}/{step}", "activity_id": f"a{n}", "event_type": type}
            for n in range(activities)
            for ending in ["dropout" if learner % 5 < (1 if n else 3) else "complete"]
            for step, type in enumerate(("start", "hint", "hint", ending))
        ]
        with room.school.writing() as db:
            db.insert_many(User, [{"id": student}], name=student, role="student")
            db.insert_many(
                TelemetryEvent, rows, student_id=student, occurred_at=at, time_spent_secs=120
            )


def sweep(room, pids):
    server, peak = psutil.Process(pids["serve"]), 0
    used, started = sum(map(cpu_seconds, pids.values())), time.perf_counter()
    sweep_id = room.admin.post("/api/evolution/runs")["workflow_id"]
    while (status := room.school.status(sweep_id)["status"]) != "completed":
        assert status != "failed", room.school.logs(sweep_id)[-1]
        peak = max(peak, server.memory_info().rss)
        time.sleep(0.2)
    seconds, cpu = time.perf_counter() - started, sum(map(cpu_seconds, pids.values())) - used
    weak = room.admin.get("/api/content-analytics?verdict=revise")["items"]
    assert [(each["activity_id"], round(each["dropout_rate"], 1)) for each in weak] == [("a0", 0.6)]
    return f"{seconds:.1f} s, {cpu:.1f} s of CPU, server at most {peak / 2**20:.0f} MB"


def approval_seconds(room):
    run = room.produce().wait()
    body, clicked = run.on_revision(), now()
    room.volunteer.post(run.url("approve"), body)
    published = run.wait("completed").read()["run"]["published_at"]
    return (datetime.fromisoformat(published) - clicked).total_seconds()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--activities", type=int, default=200)
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    settings = {"QUIZLOOP_SWEEP_CHECK_SECONDS": 86_400}
    with temporary_site(postgres=not options.sqlite, **settings) as (site, pids):
        pids["serve"] = site.start("serve").pid
        lesson = {"type": "reading", "title": "Lesson", "body": "Text.", "skill_id": "sk_frac"}
        lessons = [{"id": f"a{n}", **lesson} for n in range(options.activities)]
        room, learners = Classroom(site.new_school(), course=COURSE | {"activities": lessons}), 0
        for events in options.events:
            wanted = events // (4 * options.activities)
            fill(room, options.activities, range(learners, wanted))
            learners = wanted
            print(f"{events:>9,} events: {sweep(room, pids)}", flush=True)
        waits = [approval_seconds(room) for _ in range(10)]
        median, worst = statistics.median(waits), max(waits)
        print(f"approval to publication: median {median:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
