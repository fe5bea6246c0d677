"""Measures time and CPU: of one call, of a tree of processes, and of a burst of submissions."""

import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.load_generator import send_all
from tests.support.servers import until

# Before a burst, some submissions warm the servers up, and then a few are sent one at a time.
WARM_UP, ALONE, CLIENTS = 100, 9, 32
UNTIMED = WARM_UP + ALONE


def timed(action, *arguments, **options):
    """Calls `action`, and returns its result and the seconds that it took."""
    began = time.perf_counter()
    return action(*arguments, **options), time.perf_counter() - began


def seconds(action, *arguments, **options):
    return timed(action, *arguments, **options)[1]


def time_burst(port, requests, count_finished, pids):
    """Times a burst from its first POST until its last submission is fully processed.

    `count_finished` returns the number of processed submissions. CPU is reported for each role in
    `pids`, with that of its child processes.
    """

    def run(part, clients, pause):
        goal, began = count_finished() + len(part), time.perf_counter()
        replies = send_all(port, part, clients)
        rejected = [reply for reply in replies if reply.status != 202]
        assert not rejected, rejected[0]
        until(lambda: count_finished() >= goal, "the burst", 600, pause)
        return time.perf_counter() - began, [reply.seconds for reply in replies]

    run(requests[:WARM_UP], 8, 0.05)
    alone = []
    for request in requests[WARM_UP:UNTIMED]:
        time.sleep(0.3)
        alone.append(run([request], 1, 0.002)[0])
    burst, before = requests[UNTIMED:], {role: cpu_seconds(pid) for role, pid in pids.items()}
    elapsed, acks = run(burst, CLIENTS, 0.05)
    own_pids = [pid for role, pid in pids.items() if role not in ("postgres", "redis")]
    own = [process for pid in own_pids for process in process_tree(pid)]
    return {
        "per_s": round(len(burst) / elapsed, 1),
        "alone_ms": round(statistics.median(alone) * 1000, 1),
        "ack_p99_ms": round(statistics.quantiles(acks, n=100)[98] * 1000),
        **{
            f"{role}_cpu_ms": round((cpu_seconds(pid) - before[role]) / len(burst) * 1000, 2)
            for role, pid in pids.items()
        },
        "largest_mb": max(process.memory_info().rss for process in own) >> 20,
    }


def process_tree(pid):
    return [root := psutil.Process(pid), *root.children(recursive=True)]


def peak_megabytes(pid):
    """The most memory that the process has held so far."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    total = 0
    for process in process_tree(pid):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
