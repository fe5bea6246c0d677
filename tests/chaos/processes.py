"""Tells the processes of each role apart."""

import psutil

from app.core.queues import Queue


def children_of(process):
    """Oldest first, and without multiprocessing's bookkeeper, which does none of the work."""
    children = [one for one in process.children() if "resource_tracker" not in str(one.cmdline())]
    return sorted(children, key=lambda one: (one.create_time(), one.pid))


def by_kind(roles):
    """For roles that were started with their defaults. A worker forks in the order of `Queue`."""
    web, worker, beat = (psutil.Process(roles[role].pid) for role in ("web", "worker", "beat"))
    queues = {queue.value: [one] for queue, one in zip(Queue, children_of(worker), strict=True)}
    return {
        "web-main": [web],
        "web-child": children_of(web),
        "worker-main": [worker],
        **queues,
        "grading-child": children_of(*queues["grading"]),
        "beat": [beat],
    }
