"""Keeps a steady, mixed load on an installation, and watches its memory and connections."""

import random
import time

import psutil

from tests.support.courses import ladder, picks

SAMPLES = 10


def soak(site, minutes, per_second=10):
    roles = {role: site.start(role) for role in ("worker", "beat", "web")}
    school, dice = site.new_school(), random.Random(1)
    teacher, students = school.open_class(ladder(20, 10), 500)
    print("minute  submissions  connections  " + "  ".join(f"{role} MB, files" for role in roles))
    began, sent, accepted = time.monotonic(), 0, None
    for sample in range(1, SAMPLES + 1):
        while (elapsed := time.monotonic() - began) < minutes * 60 * sample / SAMPLES:
            time.sleep(max(0, sent / per_second - elapsed))
            if accepted:
                teacher.results(accepted)
            student, quiz = dice.choice(students), dice.randrange(20)
            accepted = student.hand_in(f"quiz{quiz}", picks(quiz, dice.choices("aab", k=10)))
            sent += 1
            if sent % 20 == 0:
                event = {"activity_id": f"read{quiz}", "event_type": "complete"}
                student.post("/api/telemetry", {"events": [event]})
            if sent % 500 == 0:
                teacher.get("/api/classes/class/mastery")
        [(connections,)] = site.sql("SELECT sum(numbackends) FROM pg_stat_database")
        used = "  ".join(_use(process.pid) for process in roles.values())
        print(f"{elapsed / 60:6.0f}  {sent:11}  {connections:11}  {used}", flush=True)
    school.settle()
    assert school.count("rec_recommendations", "submission_id IS NOT NULL") == sent


def _use(pid):
    family = [root := psutil.Process(pid), *root.children(recursive=True)]
    megabytes = sum(process.memory_info().rss for process in family) >> 20
    return f"{megabytes:8}, {sum(process.num_fds() for process in family):4}"
