"""CPU for one submission through the five steps: a new learner against one with a long past.

    python -m benchmarks.established_learner [--postgres]

The course is a chain of 50 skills, and each quiz asks one question on each of 10. Answers are
random, so the established learner has state on every skill and a gap in nearly all. The steps run
in this process in cohorts of 200, without a broker; PostgreSQL's own CPU is counted too.
"""

import random
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from statistics import median

import psutil

from app.identity.actor import Actor, Role
from app.submissions.handin import HandIn
from app.submissions.intake import accept
from app.submissions.steps import POST_QUIZ
from tests.learners.by_hand import deliver
from tests.support.courses import choice, ladder
from tests.support.servers import Postgres
from tests.support.site import Site

COHORT, ROUNDS, EARLIER_QUIZZES = 200, 9, 20


def course():
    chain = ladder(skills=50)
    readings = [activity for activity in chain["activities"] if activity["type"] == "reading"]
    quizzes = [
        {
            "id": f"quiz{n}",
            "title": "Quiz",
            "questions": [choice(f"q{q}", f"k{q % 50}") for q in range(10 * n, 10 * n + 10)],
        }
        for n in range(50)
    ]
    return chain | {"activities": readings, "quizzes": quizzes}


def cpu_seconds(site):
    if site.runtime.database.is_sqlite:
        return time.process_time()
    backends = site.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'")
    return time.process_time() + sum(
        sum(psutil.Process(pid).cpu_times()[:2]) for (pid,) in backends
    )


def sit(school, students, quiz, rng):
    """The cohort hands in. Returns each step's CPU, in microseconds a submission."""

    def hand_in(student):
        answers = [
            {"question_id": f"q{q}", "selected_option_id": rng.choice("abbc")}
            for q in range(10 * quiz, 10 * quiz + 10)
        ]
        actor = Actor(school.id, student.id, Role.STUDENT)
        return HandIn.of(actor, {"quiz_id": f"quiz{quiz}", "answers": answers})

    accept(school.site.runtime, list(map(hand_in, students)))
    ticket, costs = None, []
    for place in range(len(POST_QUIZ.steps)):
        began = cpu_seconds(school.site)
        ticket = deliver(school.site, place, ticket)
        costs.append((cpu_seconds(school.site) - began) * 1e6 / len(students))
    return costs


def main():
    with ExitStack() as stack:
        settings = {}
        if "--postgres" in sys.argv:
            settings["DATABASE_URL"] = stack.enter_context(closing(Postgres())).new_database()
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        site = stack.enter_context(closing(Site(folder, **settings)))
        school, rng = site.new_school(in_process=True), random.Random(1)
        _, students = school.open_class(course(), students=COHORT * (ROUNDS + 1))
        established = students[:COHORT]
        for quiz in range(EARLIER_QUIZZES):
            sit(school, established, quiz, rng)
        costs = {"new": [], "established": []}
        for n in range(1, ROUNDS + 1):
            newcomers = students[n * COHORT : (n + 1) * COHORT]
            costs["new"].append(sit(school, newcomers, EARLIER_QUIZZES + n, rng))
            costs["established"].append(sit(school, established, EARLIER_QUIZZES + n, rng))
        assert not school.count("ops_workflows", "status <> 'completed'")

        names = [step.task.partition(".")[2] for step in POST_QUIZ.steps]
        print(f"{'µs':12}" + "".join(f"{name:>11}" for name in (*names, "all")))
        for learner, rounds in costs.items():
            figures = [*map(median, zip(*rounds, strict=True)), median(map(sum, rounds))]
            print(f"{learner:12}" + "".join(f"{figure:11.0f}" for figure in figures))
        [[size]] = site.sql("SELECT max(length(state)) FROM evd_learner_skill_states")
        print(f"The largest state is {size:,} bytes.")


if __name__ == "__main__":
    main()
