"""Keeps a steady load on an installation, and watches its memory and connections."""

import random
import time
from contextlib import closing

from tests.chaos.checks import Checks
from tests.chaos.load import SKILLS, Load
from tests.chaos.processes import by_kind

SAMPLES, STUDENTS = 20, 500


def soak(site, minutes, per_second, seed):
    """Learners are not compared with a replay here, because calibration runs as usual."""
    roles = {role: site.start(role) for role in ("worker", "beat", "web")}
    submissions, dice = int(minutes * 60 * per_second), random.Random(seed)
    with closing(Load(site.new_school(), submissions, seed, STUDENTS)) as load:
        print("Resident memory in MB: the largest process of each kind, and of all.")
        began, peak = time.monotonic(), (0, "")
        load.start(per_second)
        for sample in range(1, SAMPLES + 1):
            while (elapsed := time.monotonic() - began) < minutes * 60 * sample / SAMPLES:
                time.sleep(1)
                load.is_sending()
                _read_and_report(load, dice)
                largest = _largest(kinds := by_kind(roles))
                peak = max(peak, *((size, kind) for kind, size in largest.items()))
            row = {"minute": f"{elapsed / 60:.1f}", "submissions": len(load.ledger)}
            row |= largest | {"largest": max(largest.values())} | _totals(site, kinds)
            if sample == 1:
                print("  ".join(row))
            print("  ".join(f"{value:>{len(name)}}" for name, value in row.items()), flush=True)
        print(f"The most that one process held, sampled every second: {peak[0]} MB ({peak[1]}).")
        load.finish()
        Checks(load).all_but_the_replay()
        return load


def _read_and_report(load, dice):
    """What else goes on in a second: a poll, telemetry, and now and then a class's report."""
    teacher, student = load.room.teacher, dice.choice(load.room.students)
    if load.latest:
        load.ok(teacher, "GET", load.latest["urls"]["results"])
    event = {"activity_id": f"read{dice.randrange(SKILLS)}", "event_type": "complete"}
    load.ok(student, "POST", "/api/telemetry", {"events": [event]})
    if dice.random() < 0.02:
        load.ok(teacher, "GET", "/api/classes/class/mastery")


def _largest(kinds):
    return {kind: max(one.memory_info().rss for one in own) >> 20 for kind, own in kinds.items()}


def _totals(site, kinds):
    """Forked processes share memory, which the total counts only once."""
    processes = [one for own in kinds.values() for one in own]
    [(connections,)] = site.sql("SELECT sum(numbackends) FROM pg_stat_database")
    return {
        "total": sum(one.memory_full_info().pss for one in processes) >> 20,
        "files": sum(one.num_fds() for one in processes),
        "connections": connections,
    }
