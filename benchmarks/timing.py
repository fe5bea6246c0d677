"""Times a burst from its first POST until its last submission is fully processed."""

import statistics
import time
from contextlib import suppress

import psutil

from benchmarks.burst import send_all
from tests.support.servers import until

WARM_UP, ALONE, CLIENTS = 100, 9, 32
UNTIMED = WARM_UP + ALONE


def measure(port, requests, finished, roles):
    """`finished` counts processed submissions. `roles` names the process trees to charge CPU to."""

    def run(part, clients, pause):
        goal, began = finished() + len(part), time.perf_counter()
        replies = send_all(port, part, clients)
        refused = [reply for reply in replies if reply.status != 202]
        assert not refused, refused[0]
        until(lambda: finished() >= goal, "the burst", 600, pause)
        return time.perf_counter() - began, [reply.seconds for reply in replies]

    run(requests[:WARM_UP], 8, 0.05)
    alone = []
    for request in requests[WARM_UP:UNTIMED]:
        time.sleep(0.3)
        alone.append(run([request], 1, 0.002)[0])
    timed, before = requests[UNTIMED:], {role: cpu_seconds(pid) for role, pid in roles.items()}
    seconds, acks = run(timed, CLIENTS, 0.05)
    own = [p for role, pid in roles.items() if role not in ("postgres", "redis") for p in tree(pid)]
    return {
        "per_s": round(len(timed) / seconds, 1),
        "alone_ms": round(statistics.median(alone) * 1000, 1),
        "ack_p99_ms": round(statistics.quantiles(acks, n=100)[98] * 1000),
        **{
            f"{role}_cpu_ms": round((cpu_seconds(pid) - before[role]) / len(timed) * 1000, 2)
            for role, pid in roles.items()
        },
        "largest_mb": max(process.memory_info().rss for process in own) >> 20,
    }


def tree(pid):
    return [root := psutil.Process(pid), *root.children(recursive=True)]


def cpu_seconds(pid):
    total = 0
    for process in tree(pid):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
