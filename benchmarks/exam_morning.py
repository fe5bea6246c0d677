"""How long a student waits while the system is busy or Redis is down, and the cost of idling."""

import argparse
import os
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from app.core.collections import chunked
from benchmarks.installation import running_site, submission_request, submit_directly
from benchmarks.load_generator import encode, send_all
from benchmarks.timing import CLIENTS, cpu_seconds, process_tree, seconds
from benchmarks.workload import Workload
from tests.support.site import QUIZLOOP

BACKLOG, BURST, POLLERS, ROUNDS = 20_000, 2000, 200, 3


def idle(pids):
    time.sleep(3)
    before = sum(map(cpu_seconds, pids.values()))
    time.sleep(15)
    print(f"Idle: {(sum(map(cpu_seconds, pids.values())) - before) / 15:.1%} of a core")
    quiet = {"check": True, "stdout": subprocess.DEVNULL}
    runs = [seconds(subprocess.run, [*QUIZLOOP, "--help"], **quiet) for _ in range(5)]
    print(f"quizloop --help: {statistics.median(runs) * 1000:.0f} ms")


def burst(workload, students):
    """Returns the number of submissions finished a second."""
    requests = workload.requests(students)

    def send():
        send_all(workload.site.port, requests, CLIENTS)
        workload.school.settle()

    return len(students) / seconds(send)


def polling(workload):
    """Alternates bursts with and without students who poll for their results once a second."""
    students, pollers = workload.enrol(BURST), workload.enrol(POLLERS)
    receipts = [one.post("/api/submissions", workload.random_submission()) for one in pollers]
    polls = [
        encode(receipt["urls"]["results"], token=one.token)
        for receipt, one in zip(receipts, pollers, strict=True)
    ]
    burst(workload, students[:500])
    shares, replies = [], []
    for _ in range(ROUNDS):
        undisturbed = burst(workload, students)
        with ThreadPoolExecutor(1) as pool:
            busy = pool.submit(burst, workload, students)
            for part in chunked(polls * 600, POLLERS // 10):
                began = time.perf_counter()
                replies += send_all(workload.site.port, part, len(part))
                if busy.done():
                    break
                time.sleep(max(0, began + 0.1 - time.perf_counter()))
        shares.append(busy.result() / undisturbed)
    assert {reply.status for reply in replies} == {200}
    waits = statistics.quantiles([reply.seconds * 1000 for reply in replies], n=100)
    print(
        f"With {POLLERS} students polling, a burst keeps {statistics.median(shares):.0%} of its "
        f"rate; a poll's median {waits[49]:.0f} ms, p99 {waits[98]:.0f} ms"
    )


def backlog(workload, pids):
    """Times one school's results behind another's backlog, built while the workers are paused."""
    other = Workload(workload.site, pids)
    [lone], students = other.enrol(1), workload.enrol(BACKLOG // 5)
    workers = process_tree(pids.get("worker") or pids["serve"])
    requests = (
        submission_request(workload.school, student.id, workload.random_submission())
        for student in students * 5
    )
    for worker in workers:
        worker.suspend()
    submit_directly(workload.site, requests)
    for worker in workers:
        worker.resume()
    waits = []
    while workload.school.count("ops_workflows", "status = 'pending'"):
        body = other.random_submission()
        waits.append(seconds(lone.take, body["quiz_id"], body["answers"]))
    print(
        f"Behind another school's backlog of {BACKLOG:,}: a result's median "
        f"{statistics.median(waits):.2f} s, worst {max(waits):.2f} s, of {len(waits)}"
    )


def without_redis(workload, pids):
    students = workload.enrol(200)
    for state, number in (("frozen", signal.SIGSTOP), ("dead", signal.SIGKILL)):
        os.kill(pids["redis"], number)
        requests = workload.requests(students)
        replies = send_all(workload.site.port, requests, 4)
        assert {reply.status for reply in replies} == {202}
        print(
            f"Redis {state}: the slowest 202 took {max(r.seconds for r in replies) * 1000:.0f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    scaled = not parser.parse_args().embedded
    with running_site(scaled) as (site, pids):
        workload = Workload(site, pids)
        idle(pids)
        polling(workload)
        backlog(workload, pids)
        if scaled:
            without_redis(workload, pids)


if __name__ == "__main__":
    main()
