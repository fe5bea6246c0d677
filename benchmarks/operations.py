"""The cost of the write limit, request ids, a scrape of the metrics and a retention sweep.

python -m benchmarks.operations [--workflows 200000] [--postgres]
"""

import argparse
import statistics
import time
from datetime import timedelta

from app.base.identity.actor import Actor, Role
from app.base.web.allowance import SHARE_SECONDS, WriteAllowance
from app.base.web.request_ids import with_request_ids
from app.base.webhooks.outbox import emit
from app.base.workflows.models import Workflow, WorkflowStep
from app.core.clock import new_id, now
from app.operations import retention
from app.pipeline.steps import POST_QUIZ
from benchmarks.installation import temporary_site

REQUESTS = 20_000
COHORT = 200


def report(what, action, times, clock=time.process_time):
    """Prints the median of five runs. The default clock is the CPU of this process's threads."""
    runs = []
    for _ in range(5):
        began = clock()
        action()
        runs.append((clock() - began) / times * 1e6)
    print(f"{what}: {statistics.median(runs):,.1f} µs")


def on_each_request(site):
    pupils = [Actor("school", f"pupil{n}", Role.STUDENT) for n in range(REQUESTS)]

    def spend(redis):
        allowance = WriteAllowance(60, redis)
        for pupil in pupils:
            allowance.spend(pupil)
        time.sleep(3 * SHARE_SECONDS)

    application = with_request_ids(lambda _, start: start("202 Accepted", []))
    report("Write limit, one process (CPU)", lambda: spend(None), REQUESTS)
    report("Write limit, with Redis (CPU)", lambda: spend(site.runtime.broker.redis), REQUESTS)
    report("Request id (CPU)", lambda: [application({}, start_response) for _ in pupils], REQUESTS)


def start_response(*_):
    return None


def write_history(school, workflows):
    """Stores workflows that finished over the last 20 days, and a tenth as many pending ones."""
    for done in range(0, workflows + workflows // 10, COHORT):
        at = now() - timedelta(days=20) * max(0, 1 - (done + COHORT) / workflows)
        ids = [new_id(POST_QUIZ.id_prefix, at) for _ in range(COHORT)]
        steps = POST_QUIZ.steps if done < workflows else ()
        completed = {"status": "completed", "completed_at": at}
        pending = {"next_step": POST_QUIZ.steps[0].name}
        with school.writing() as db:
            db.insert_many(
                Workflow,
                [{"id": id} for id in ids],
                workflow_type=POST_QUIZ.name,
                trigger_type="submission",
                **(completed if steps else pending),
            )
            rows = [
                {"workflow_id": id, "sequence": index, "step_name": step.name}
                for id in ids
                for index, step in enumerate(steps)
            ]
            times = {"started_at": at, "completed_at": at}
            db.insert_many(WorkflowStep, rows, retry_count=0, cohort_size=COHORT, **times)


def with_history(site, workflows):
    school, wall = site.new_school(in_process=True), time.perf_counter
    write_history(school, workflows)
    print(f"{5 * workflows:,} steps, and a backlog of {workflows // 10:,}")

    def scrape():
        assert "quizloop_step_seconds{" in school.admin.call("GET", "/metrics").text

    report("Scrape (wall)", scrape, 1, wall)
    report("Sweep with nothing due (wall)", lambda: retention.sweep(site.runtime), 1, wall)
    with school.writing() as db:

        def emit_events():
            for _ in range(500):
                emit(db, "submission.processed", ())

        report("Emitting a cohort's events with no subscriber (CPU)", emit_events, 500)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workflows", type=int, default=200_000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with temporary_site(postgres=options.postgres, redis=True) as (site, _):
        on_each_request(site)
        with_history(site, options.workflows)


if __name__ == "__main__":
    main()
