"""Breaks everything that can break, while a load runs."""

import json
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count

import psutil
from redis import Redis

from tests.chaos.processes import children_of
from tests.support.servers import kill, until

ROLES = {"worker": ("--queues", "grading,jobs,webhooks"), "web": ("--workers", "2"), "beat": ()}
SETTINGS = {
    # The state is compared with a replay, which is the same only at the same calibration.
    "QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6,
    # A worker that dies during a call keeps the LMS for over four times this long. At the default
    # that is longer than a worker lives here, so hardly a grade would be sent until the end.
    "QUIZLOOP_WEBHOOK_TIMEOUT_SECONDS": 2,
    # The LMS is stopped more often than the longest pause between tries, by default, would end.
    "QUIZLOOP_WEBHOOK_REST_SECONDS": 5,
}
CALLS_TURNED_AWAY = 4


def last_errors(site, most=5):
    """An outage fills the log with warnings, which say nothing of what else went wrong."""
    lines = site.log.read_text().splitlines()
    usual = ('"level":"warning"', '"level":"info"')
    return "\n".join([line for line in lines if not any(level in line for level in usual)][-most:])


class Storm:
    """It restarts what it kills, as a supervisor would. It never resumes or requeues anything."""

    def __init__(self, site, postgres, redis, seed):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.dice = random.Random(seed)
        site.start("beat")
        self.running = {role: site.start(role, *options) for role, options in ROLES.items()}
        self.tally, self.resumed_after, self.lms_return = Counter(), [], None
        self.faults = [
            self.kill_worker,
            self.kill_worker_child,
            self.kill_redis,
            self.flush_redis,
            self.freeze_redis,
            self.restart_postgres,
            self.kill_web,
            self.kill_web_child,
            self.repeat_messages,
            self.stop_lms,
        ]

    def run(self, load, per_second):
        """Every fault strikes at least once, and they go on until the load has been sent."""
        self.load = load
        self._overload_lms()
        load.start(per_second)
        for number, fault in enumerate(self._shuffled_faults()):
            if not load.is_sending() and number >= len(self.faults):
                break
            time.sleep(self.dice.uniform(0.1, 0.8))
            self._supervise()
            fault()
            self.tally[fault.__name__] += 1
        self.sent_at = time.monotonic()
        self.lms_return.join()
        self._supervise()
        load.finish()
        logged = partial(load.school.count, "ops_workflow_logs")
        self.tally["recovered"] = logged("message LIKE '%lost%'")
        self.tally["retries used"] = logged("trace IS NOT NULL")

    def _shuffled_faults(self):
        while True:
            yield from self.dice.sample(self.faults, len(self.faults))

    def kill_worker(self):
        """Also notes how long it takes until all that the worker held has moved on."""
        held = "SELECT id, checkpoints FROM ops_workflows WHERE status = 'running'"
        held += " AND workflow_type = 'evidence_processing'"
        with suppress(AssertionError):
            until(lambda: self.site.sql(held), seconds=1, pause=0.002)
        died = time.monotonic()
        kill(self.running["worker"])
        stranded = set(self.site.sql(held))
        self._restart("worker")
        until(lambda: not stranded & set(self.site.sql(held)), "work to resume", pause=0.1)
        self.resumed_after.append(time.monotonic() - died)

    def kill_worker_child(self):
        self._kill_a_leaf("worker")

    def kill_web(self):
        kill(self.running["web"])
        self._restart("web")

    def kill_web_child(self):
        self._kill_a_leaf("web")

    def kill_redis(self):
        self.redis.close()
        time.sleep(self.dice.uniform(0.2, 1.5))
        self.redis.start()

    def flush_redis(self):
        for _ in range(20):
            self.redis.flush()
            time.sleep(0.02)

    def freeze_redis(self):
        self.redis.freeze()
        time.sleep(self.dice.uniform(1, 3))
        self.redis.thaw()

    def restart_postgres(self):
        """Also hands one in while it is down, whose retry must make one submission."""
        self.postgres.stop()
        refusals = self.load.tally[503]
        self.load.hand_in_one_more()
        until(lambda: self._supervise() or self.load.tally[503] > refusals, "a 503")
        time.sleep(self.dice.uniform(0.5, 2))
        self.postgres.start()
        self.site.runtime.database.close()

    def repeat_messages(self):
        """Sends again each of the next messages that anyone sends."""
        with Redis.from_url(self.redis.url, socket_timeout=3) as client, client.monitor() as watch:
            seen, deadline = set(), time.monotonic() + 2
            while time.monotonic() < deadline:
                command, _, message = watch.next_command()["command"].partition(" grading ")
                if command == "LPUSH" and message not in seen:
                    assert json.loads(message)["headers"]["task"]
                    seen.add(message)
                    client.lpush("grading", message)
        self.tally["messages repeated"] += len(seen)

    def stop_lms(self):
        """It refuses connections while other faults strike, and comes back without its tokens."""
        if self.lms_return:
            self.lms_return.join()
        lms = self.load.room.lms
        lms.stop()
        lms.revoke_tokens()
        self._overload_lms()
        self.lms_return = threading.Timer(self.dice.uniform(1, 4), lms.start)
        self.lms_return.start()

    def _overload_lms(self):
        calls = count()

        def intercept(score):
            if next(calls) >= CALLS_TURNED_AWAY:
                return None
            self.tally["scores turned away"] += 1
            return "Down for maintenance", 503

        self.load.room.lms.intercept = intercept

    def _supervise(self):
        """A role ends if its processes keep ending. What it last said is printed."""
        for role in ("web", "worker"):
            if self.running[role].poll() is not None:
                self.tally[f"{role} ended by itself"] += 1
                print(f"The {role} role ended by itself.", last_errors(self.site), flush=True)
                self._restart(role)

    def _restart(self, role):
        self.running[role] = self.site.start(role, *ROLES[role])

    def _kill_a_leaf(self, role):
        family = psutil.Process(self.running[role].pid)

        def leaves():
            """Below the worker's supervisor stands Celery, and below that grading's pool."""
            parents = children_of(family) if role == "worker" else [family]
            return [leaf for parent in parents for leaf in children_of(parent)]

        with suppress(psutil.NoSuchProcess):
            self.dice.choice(until(leaves)).kill()
