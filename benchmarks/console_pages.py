"""How long the student's and the admin's pages take, and their statements, as a class grows.

    python -m benchmarks.console_pages COURSE.json [--database-url URL]

Pages are served in this process, from the database that a real `quizloop serve` filled.
"""

import argparse
import json
import random
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.console.reader import Reader
from tests.support.site import Site
from tests.support.statements import statements

CLASS_SIZES = (20, 200)
QUIZZES_EACH = 3
RUNS = 7


def fill(site, course, size):
    """Everyone takes a few quizzes, and the first student one on every skill."""
    school, dice = site.new_school(), random.Random(1)
    _, students = school.open_class(course, students=size)
    by_skill = {quiz["questions"][0].get("skill_id"): quiz for quiz in course["quizzes"]}
    quizzes = list(by_skill.values())
    work = [(one, quiz) for one in students[1:] for quiz in dice.sample(quizzes, QUIZZES_EACH)]
    for student, quiz in [*work, *((students[0], quiz) for quiz in quizzes)]:
        answers = [
            {"question_id": one["id"], "selected_option_id": dice.choice(one["options"])["id"]}
            for one in quiz["questions"]
            if "options" in one
        ]
        last = student.hand_in(quiz["id"], answers)
    school.settle(300)
    return school, students[0], last


def pages(course, school, student, last):
    longest = max(course["quizzes"], key=lambda quiz: len(quiz["questions"]))
    reading = next(one for one in course["activities"] if one["type"] == "reading")
    learner, admin = Reader.signed_in(student), Reader.signed_in(school.admin)
    return {
        "Next step": (learner, "/study"),
        "Quizzes": (learner, "/study/quizzes"),
        "A quiz": (learner, f"/study/quizzes/{longest['id']}"),
        "My results": (learner, "/study/results"),
        "A result": (learner, f"/study/results/{last['submission_id']}"),
        "My skills": (learner, "/study/skills"),
        "My skills, as a map": (learner, "/study/skills?as=map"),
        "A skill": (learner, f"/study/skills/{reading['skill_id']}"),
        "A reading": (learner, f"/study/activities/{reading['id']}"),
        "Workflows": (admin, "/admin/workflows"),
        "A workflow": (admin, f"/admin/workflows/{last['workflow_id']}"),
        "Content health": (admin, "/admin/content"),
        "Users": (admin, "/admin/users"),
        "A user": (admin, f"/admin/users/{student.id}"),
    }


def measure(site, reader, path):
    """The first request's ms, then the median's on the clock and of CPU, and the statements."""
    walls, cpus = [], []
    for _ in range(RUNS + 1):
        with statements(site) as sent:
            wall, cpu = time.perf_counter(), time.process_time()
            assert reader.http.get(path).status_code == 200, path
            walls.append((time.perf_counter() - wall) * 1000)
            cpus.append((time.process_time() - cpu) * 1000)
    return walls[0], median(walls[1:]), median(cpus[1:]), len(sent)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("--database-url", default="")
    given = parser.parse_args()
    course = json.loads(given.course.read_bytes())
    # One student hands in a year's work in a few seconds.
    settings = {"DATABASE_URL": given.database_url, "QUIZLOOP_STUDENT_WRITES_PER_MINUTE": 0}
    with TemporaryDirectory() as folder, closing(Site(folder, **settings)) as site:
        site.start("serve")
        for size in CLASS_SIZES:
            print(f"\n{size} students{'first ms':>22}{'ms':>8}{'CPU ms':>8}{'statements':>12}")
            for name, (reader, path) in pages(course, *fill(site, course, size)).items():
                first, wall, cpu, count = measure(site, reader, path)
                print(f"{name:<24}{first:>10.0f}{wall:>8.0f}{cpu:>8.0f}{count:>12}")


if __name__ == "__main__":
    main()
