"""What one student feels while the system is busy or broken, and what an idle one costs."""

import argparse
import os
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import Actor, Role
from app.core.collections import chunked
from app.pipeline.intake import accept
from benchmarks.burst import encode, send_all
from benchmarks.product import Race, installation
from benchmarks.timing import CLIENTS, cpu_seconds, tree
from tests.support.site import QUIZLOOP

BACKLOG, BURST, POLLERS, ROUNDS = 20_000, 2000, 200, 3


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def idle(roles):
    time.sleep(3)
    before = sum(map(cpu_seconds, roles.values()))
    time.sleep(15)
    print(f"Idle: {(sum(map(cpu_seconds, roles.values())) - before) / 15:.1%} of a core")
    quiet = {"check": True, "stdout": subprocess.DEVNULL}
    runs = [seconds(lambda: subprocess.run([*QUIZLOOP, "--help"], **quiet)) for _ in range(5)]
    print(f"quizloop --help: {statistics.median(runs) * 1000:.0f} ms")


def burst(race, students):
    handins = [encode("/api/submissions", race.hand_in(), one.token) for one in students]

    def send():
        send_all(race.site.port, handins, CLIENTS)
        race.school.settle()

    return len(students) / seconds(send)


def polling(race):
    """Bursts with and without students who poll for their results once a second, in turns."""
    students, pollers = race.enrol(BURST), race.enrol(POLLERS)
    receipts = [one.post("/api/submissions", race.hand_in()) for one in pollers]
    polls = [
        encode(receipt["urls"]["results"], token=one.token)
        for receipt, one in zip(receipts, pollers, strict=True)
    ]
    burst(race, students[:500])
    shares, replies = [], []
    for _ in range(ROUNDS):
        undisturbed = burst(race, students)
        with ThreadPoolExecutor(1) as pool:
            busy = pool.submit(burst, race, students)
            for part in chunked(polls * 600, POLLERS // 10):
                began = time.perf_counter()
                replies += send_all(race.site.port, part, len(part))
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


def backlog(race, roles):
    """The workers are held still while one school's backlog builds up."""
    other = Race(race.site, roles)
    [lone], students = other.enrol(1), race.enrol(BACKLOG // 5)
    workers = tree(roles.get("worker") or roles["serve"])
    actors = [Actor(race.school.id, student.id, Role.STUDENT) for student in students]
    for worker in workers:
        worker.suspend()
    for part in chunked(actors * 5, 500):
        accept(race.site.runtime, [SubmissionRequest.of(actor, race.hand_in()) for actor in part])
    for worker in workers:
        worker.resume()
    waits = []
    while race.school.count("ops_workflows", "status = 'pending'"):
        body = other.hand_in()
        waits.append(seconds(lambda body=body: lone.take(body["quiz_id"], body["answers"])))
    print(
        f"Behind another school's backlog of {BACKLOG:,}: a result's median "
        f"{statistics.median(waits):.2f} s, worst {max(waits):.2f} s, of {len(waits)}"
    )


def without_redis(race, roles):
    students = race.enrol(200)
    for state, number in (("frozen", signal.SIGSTOP), ("dead", signal.SIGKILL)):
        os.kill(roles["redis"], number)
        handins = [encode("/api/submissions", race.hand_in(), one.token) for one in students]
        replies = send_all(race.site.port, handins, 4)
        assert {reply.status for reply in replies} == {202}
        print(
            f"Redis {state}: the slowest 202 took {max(r.seconds for r in replies) * 1000:.0f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    scaled = not parser.parse_args().embedded
    with installation(scaled) as (site, roles):
        race = Race(site, roles)
        idle(roles)
        polling(race)
        backlog(race, roles)
        if scaled:
            without_redis(race, roles)


if __name__ == "__main__":
    main()
