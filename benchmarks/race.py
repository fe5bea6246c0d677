"""Races quizloop against DBOS and a Celery chain per submission. Run it on a quiet machine."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg

from benchmarks.installation import running_site
from benchmarks.load_generator import encode
from benchmarks.timing import UNTIMED, time_burst
from benchmarks.workload import Workload
from tests.support.servers import Postgres, Redis, free_port, kill, listens, until

STACKS = ("quizloop", "embedded", "dbos", "celery")
PEER_SCHEMA = Path(__file__).parent / "peers" / "schema.sql"


def race_quizloop(scaled, count):
    with running_site(scaled) as (site, pids):
        workload = Workload(site, pids)
        return workload.run(workload.enrol(count))


def race_peer(name, count):
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres(durable=True)))
        address = f"postgresql://postgres@127.0.0.1:{postgres.port}/postgres"
        db = stack.enter_context(psycopg.connect(address, autocommit=True))
        db.execute(PEER_SCHEMA.read_text())
        env = os.environ | {"PEER_DB": address}
        module, port = f"benchmarks.peers.on_{name}", free_port()
        pids = {"postgres": postgres.pid}

        def start(role, command):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            command = [sys.executable, "-m", *command.split()]
            process = subprocess.Popen(command, env=env, start_new_session=True, **quiet)
            stack.callback(kill, process)
            pids[role] = process.pid

        if name == "celery":
            env["PEER_REDIS"] = stack.enter_context(closing(Redis())).url
            lean = "-l ERROR --without-mingle --without-gossip"
            start("worker", f"celery -A {module}.celery worker -c 2 {lean}")
        else:  # One process makes DBOS's tables before two start.
            once = f"import {module}, os; os._exit(0)"
            subprocess.run([sys.executable, "-c", once], env=env, check=True)
        start("web", f"gunicorn -b 127.0.0.1:{port} -w 2 --threads 4 {module}:web")
        until(lambda: listens(port), name)
        requests = [encode("/submit", _answers(student)) for student in range(count)]
        done = "select count(*) from recs"
        return time_burst(port, requests, lambda: db.execute(done).fetchone()[0], pids)


def _answers(student):
    first = random.randrange(50) * 10
    answers = [{"question": first + n, "choice": random.randrange(4)} for n in range(10)]
    return {"student": student, "answers": answers}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stacks", nargs="*", default=STACKS, help=", ".join(STACKS))
    parser.add_argument("--submissions", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    count, rounds = options.submissions + UNTIMED, {stack: [] for stack in options.stacks}
    for _ in range(options.rounds):
        for stack, runs in rounds.items():
            ours = stack in ("quizloop", "embedded")
            runs.append(
                race_quizloop(stack == "quizloop", count) if ours else race_peer(stack, count)
            )
            print(stack, runs[-1], file=sys.stderr)
    for stack, runs in rounds.items():
        medians = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        print(json.dumps({"stack": stack, **medians}))


if __name__ == "__main__":
    main()
