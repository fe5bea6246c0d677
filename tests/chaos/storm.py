"""Hands in quizzes while everything that can break is broken, and then audits the database."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import requests
from redis import Redis

from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.servers import kill, until

SKILLS, QUESTIONS, EACH, CLIENTS = 8, 5, 8, 8
ROLES = {"worker": ("--queues", "grading"), "web": ("--workers", "2"), "beat": ()}
# The state is compared with a replay, which is the same only at the same calibration.
SETTINGS = {"QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6}


class Storm:
    """It restarts what it kills, as a supervisor would. It never resumes or requeues anything."""

    def __init__(self, site, postgres, redis, seed):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.dice = random.Random(seed)
        self.running = {role: site.start(role, *options) for role, options in ROLES.items()}
        site.start("beat")
        self.school = site.new_school()
        self.tally, self.resumed_after = Counter(), []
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
        ]

    def run(self, submissions, per_second):
        """Every fault strikes at least once, and they go on until the last 202."""
        _, students = self.school.open_class(ladder(SKILLS, QUESTIONS), submissions // EACH)
        # Neighbours in the list are often one student, so that their cohorts race.
        plan = [(students[n // EACH], self._body()) for n in range(len(students) * EACH)]
        began = time.monotonic()
        self.students = students
        with ThreadPoolExecutor(CLIENTS) as pool, ThreadPoolExecutor(1) as self.spare:
            self.sent = [
                pool.submit(self._hand_in, *handin, f"key-{n}", began + n / per_second)
                for n, handin in enumerate(plan)
            ]
            last = self.sent[-1]
            while not last.done():
                for fault in self.dice.sample(self.faults, len(self.faults)):
                    time.sleep(self.dice.uniform(0.1, 0.8))
                    fault()
                    self.tally[fault.__name__] += 1
        accepted = {future.result() for future in self.sent}
        self.school.settle(seconds=600)
        assert accepted == {id for (id,) in self.site.sql("SELECT id FROM lrn_submissions")}
        assert_processed_once(self.school, len(self.sent), QUESTIONS)
        self.tally["recovered"] = self.school.count("ops_workflow_logs", "message LIKE '%lost%'")
        self.tally["retries used"] = self.school.count("ops_workflow_logs", "trace IS NOT NULL")

    def _body(self):
        quiz = self.dice.randrange(SKILLS)
        return {
            "quiz_id": f"quiz{quiz}",
            "answers": picks(quiz, self.dice.choices("aab", k=QUESTIONS)),
        }

    def _hand_in(self, student, body, key, due):
        time.sleep(max(0, due - time.monotonic()))

        def attempt():
            try:
                reply = student.call("POST", "/api/submissions", body, {"Idempotency-Key": key})
            except requests.RequestException:
                self.tally["no reply"] += 1
                return None
            self.tally[reply.status_code] += 1
            if reply.status_code == 202:
                return reply.json()["submission_id"]
            assert (reply.status_code, "Retry-After" in reply.headers) == (503, True), reply.text
            return None

        return until(attempt, "a 202", seconds=120, pause=0.2)

    def kill_worker(self):
        """Also notes how long it takes until all that the worker held has moved on."""
        held = "SELECT id, checkpoints FROM ops_workflows WHERE status = 'running'"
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
        refusals, key = self.tally[503], f"outage-{len(self.sent)}"
        self.sent.append(
            self.spare.submit(self._hand_in, self.dice.choice(self.students), self._body(), key, 0)
        )
        until(lambda: self.tally[503] > refusals, "a 503")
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

    def _restart(self, role):
        self.running[role] = self.site.start(role, *ROLES[role])

    def _kill_a_leaf(self, role):
        family = psutil.Process(self.running[role].pid)
        # Below the worker's supervisor stands Celery, and below that its pool.
        parent = until(family.children)[0] if role == "worker" else family
        leaves = until(lambda: [one for one in parent.children() if not _is_tracker(one)])
        self.dice.choice(leaves).kill()


def _is_tracker(process):
    """multiprocessing's bookkeeper, which serves no request."""
    return "resource_tracker" in "".join(process.cmdline())
