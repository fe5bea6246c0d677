"""Keeps an LMS down while scores change, and checks that it ends up with the last of each.

It uses throw-away PostgreSQL and Redis servers, real workers and default settings.
"""

import argparse
import random
import time
from contextlib import ExitStack, closing
from tempfile import TemporaryDirectory

from tests.lms_grades.linked_class import LinkedClass
from tests.lti.launching import SETTINGS
from tests.marking.sittings import keyed, mark_url, regrade
from tests.support.courses import ladder, picks
from tests.support.servers import Postgres, Redis, kill, until
from tests.support.site import Site

QUIZZES = 2


class Outage:
    def __init__(self, room):
        self.room, self.lms, self.dice, self.latest = room, room.lms, random.Random(1), {}
        for number in range(QUIZZES):
            room.open_activity(f"quiz{number}")

    @classmethod
    def of_class(cls, school, students):
        return cls(LinkedClass(school, ladder(QUIZZES, counts="last"), students))

    def run(self, seconds, *more_trouble):
        """Returns figures for a report. Half of the time it refuses connections, then gives 503."""
        self.hand_in()
        before = self.wait_until_equal()
        already_taken = len(self.lms.taken)
        self.lms.stop()
        began = time.monotonic()
        steps = [self.hand_in, self.mark, *more_trouble, self.answer_503, self.hand_in, self.rekey]
        for number, step in enumerate(steps, 1):
            step()
            time.sleep(max(0, began + seconds * number / len(steps) - time.monotonic()))
        last = self.gradebook()
        assert len(self.lms.taken) == already_taken
        assert last != before
        assert not self.room.states("status=failed")

        self.lms.intercept = lambda score: None
        back_at = time.monotonic()
        assert self.wait_until_equal() == last
        until(lambda: len(self.room.states("status=sent")) == len(last), "the states", pause=0.2)
        # No grade that had been replaced was sent: each call filled another cell.
        arrived = self.lms.taken[already_taken:]
        assert len(arrived) == len(last)
        return {
            "seconds down": round(back_at - began),
            "grades": len(last),
            "grades that differ from before": sum(last[key] != before[key] for key in last),
            "grades taken afterwards": len(arrived),
            "seconds until the last had arrived": round(time.monotonic() - back_at, 1),
        }

    def hand_in(self):
        for student in self.room.students:
            for number in range(QUIZZES):
                answers = picks(number, self.dice.choices("abc", k=4))
                self.latest[student.id, number] = student.hand_in(f"quiz{number}", answers)
        self.room.school.settle()

    def mark(self):
        for (_, number), work in list(self.latest.items())[::3]:
            self.room.teacher.put(mark_url(work, f"q{number}_0"), {"score": 0.5})

    def rekey(self):
        self.room.teacher.patch("/api/questions/q0_1", {"options": keyed("b")})
        regrade(self.room.teacher)

    def answer_503(self):
        self.lms.intercept = lambda score: ("Down for maintenance", 503)
        self.lms.start()

    def gradebook(self):
        lines = self.room.teacher.get("/api/classes/class/gradebook")["students"]
        return {
            (quiz_id, f"lms-{line['student_id']}"): cell["score"]
            for line in lines
            for quiz_id, cell in line["cells"].items()
        }

    def wait_until_equal(self):
        scores = self.gradebook()
        assert len(scores) == QUIZZES * len(self.room.students)

        def is_equal():
            return all(self.lms.shows(id, item) == score for (item, id), score in scores.items())

        until(is_equal, "the grades in the LMS", seconds=300)
        until(lambda: not self.room.states("status=waiting"), "the outbox", 300, pause=0.2)
        return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--students", type=int, default=100)
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres()))
        redis = stack.enter_context(closing(Redis()))
        servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        folder = stack.enter_context(TemporaryDirectory())
        site = stack.enter_context(closing(Site(folder, **servers, **SETTINGS)))
        site.start("web", "--workers", "1")
        site.start("beat")
        worker = site.start("worker")

        def lose_the_worker_and_redis():
            kill(worker)
            redis.close()
            redis.start()
            site.start("worker")

        try:
            outage = Outage.of_class(site.new_school(), options.students)
            figures = outage.run(options.minutes * 60, lose_the_worker_and_redis)
        except BaseException:
            print(site.log.read_text()[-20_000:])
            raise
    print("The LMS shows the last score of every student, and was sent no older one.")
    print(figures)


if __name__ == "__main__":
    main()
