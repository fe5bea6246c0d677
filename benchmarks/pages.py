"""How long the teacher's and the volunteer's pages take, for a class of 200 at the year's end.

    python -m benchmarks.pages COURSE.json [--students N] [--quizzes N] [--database-url URL]

Every student takes every quiz, or the first N, so by default no cell of the heat map or the
gradebook is empty. Pages are served in this process, from what a real `quizloop serve` stored.
"""

import argparse
import json
import random
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.identity.actor import Actor, Role
from app.submissions.handin import HandIn
from app.submissions.intake import accept
from benchmarks.console_pages import measure
from tests.console.reader import Reader
from tests.console.staff.schools import every_page
from tests.support.site import Site


def answer(question, knows, dice):
    if "options" in question:
        options = [one for one in question["options"] if one.get("correct") or not knows]
        return {"question_id": question["id"], "selected_option_id": dice.choice(options)["id"]}
    key = question.get("answers", [{}])[0].get("value") if knows else None
    return {"question_id": question["id"], "answer_text": str(key or dice.randint(0, 9))}


def fill(school, course, size, quizzes):
    """Returns the teacher. Abilities run evenly from weak to strong."""
    teacher, students = school.open_class(course, students=size)
    dice = random.Random(1)
    for quiz in course["quizzes"][:quizzes]:
        handins = []
        for place, student in enumerate(students):
            chance = 0.2 + 0.75 * place / size
            answers = [answer(one, dice.random() < chance, dice) for one in quiz["questions"]]
            sent = {"quiz_id": quiz["id"], "answers": answers}
            handins.append(HandIn.of(Actor(school.id, student.id, Role.STUDENT), sent))
        refused = [
            one for one in accept(school.site.runtime, handins) if isinstance(one, Exception)
        ]
        assert not refused, refused[0]
    school.settle(3600)
    return teacher


def report(site, reader, pages):
    print(f"{'first ms':>34}{'ms':>8}{'CPU ms':>8}{'statements':>12}")
    for name, path in pages.items():
        first, wall, cpu, count = measure(site, reader, path)
        print(f"{name:<24}{first:>10.0f}{wall:>8.0f}{cpu:>8.0f}{count:>12}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--quizzes", type=int)
    parser.add_argument("--database-url", default="")
    given = parser.parse_args()
    course = json.loads(given.course.read_bytes())
    with (
        TemporaryDirectory() as folder,
        closing(Site(folder, DATABASE_URL=given.database_url)) as site,
    ):
        site.start("serve")
        teacher = fill(site.new_school(), course, given.students, given.quizzes)
        report(site, Reader.signed_in(teacher), every_page(teacher))


if __name__ == "__main__":
    main()
