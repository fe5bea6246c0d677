"""Times every route that reads, and the main ones that write, in a large school."""

import argparse
import re
import statistics
import time
from contextlib import closing

from app.web.openapi import operations
from benchmarks.product import Race, installation
from tests.support.courses import ladder, picks
from tests.web.furnished import furnish
from tests.webhooks.receiver import Receiver

SETTINGS = {
    "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
    "QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6,
}
CLASS_SIZE = 200


class SameQuiz(Race):
    """Everyone takes the quizzes that the routes are asked about."""

    def hand_in(self):
        quiz = self.dice.randrange(3)
        return {"quiz_id": f"quiz{quiz}", "answers": picks(quiz, self.dice.choices("aab", k=4))}

    def _course(self):
        return ladder()


def fill(site, roles, students, receiver_url):
    race = SameQuiz(site, roles)
    ours = furnish(race.school, receiver_url)
    admin = ours.people["admin"]
    admin.patch(f"/api/webhooks/{ours.ids['webhook_id']}", {"enabled": False})
    pupils = race.enrol(students)
    ids = [ours.ids["student_id"], *(pupil.id for pupil in pupils[: CLASS_SIZE - 1])]
    admin.put("/api/classes/class", {"name": "Class", "course_id": "course", "student_ids": ids})
    race.give_history(pupils, 3)
    return race.school, ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--students", type=int, default=20_000)
    options = parser.parse_args()
    with (
        installation(not options.embedded, **SETTINGS) as (site, roles),
        closing(Receiver(200)) as to,
    ):
        school, ours = fill(site, roles, options.students, to.url)
        times = {}
        for method, rule, operation in operations(site.app):
            ids = ours.ids_for(rule) | ({"name": "roster.xlsx"} if "templates" in rule.rule else {})
            path = re.sub(r"<(\w+)>", lambda match, ids=ids: ids[match[1]], rule.rule)
            for role in operation.roles if method == "GET" else ():
                client = ours.people[role]
                runs = [client.call(method, path) for _ in range(3)]
                assert runs[0].ok, (path, runs[0].text)
                times[f"GET {rule.rule} as {role}"] = statistics.median(
                    run.elapsed.total_seconds() for run in runs
                )
        slowest = sorted(times, key=times.get, reverse=True)
        print(f"{len(times)} reads, median {statistics.median(times.values()) * 1000:.0f} ms")
        for name in slowest[:15]:
            print(f"{times[name] * 1000:8.0f} ms  {name}")
        for path in (
            "/api/courses/course/calibration",
            "/api/courses/course/replay",
            "/api/evolution/runs",
        ):
            began = time.perf_counter()
            school.wait_for(school.admin.post(path, {})["workflow_id"], seconds=600)
            print(f"{(time.perf_counter() - began) * 1000:8.0f} ms  the workflow of POST {path}")


if __name__ == "__main__":
    main()
