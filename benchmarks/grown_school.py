"""The demo school, grown to any size. It can be kept in a file, since it takes minutes to build."""

import json
import random
import shutil
import subprocess
from itertools import count, product, starmap

from app.base.identity import tokens
from app.core.collections import chunked
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import syllabus_of
from app.demo import school as demo
from benchmarks.installation import submission_request, submit_directly
from tests.support.school import School
from tests.support.servers import postgres_programs

# The demo's own class is the largest, and the timed requests ask about it.
LARGEST_CLASS, CLASS_SIZE = 200, 40
# The other classes take only these quizzes.
COMMON_QUIZZES = ("qz_add_1", "qz_mul_1", "qz_div_1", "qz_frac_1", "qz_frac_2")


def grow(site, students, course_file):
    """Builds the school. Its largest class takes every quiz, those of `course_file` included."""
    demo.build(site.runtime)
    school = school_on(site)
    if course_file:
        school.admin.put(f"/api/courses/{demo.COURSE_ID}", json.loads(course_file.read_bytes()))
    if newcomers := [f"pupil{n}" for n in range(students - len(demo.STUDENT_IDS))]:
        _enrol(school, newcomers)
    school.settle(3600)


def school_on(site):
    [(organization_id,)] = site.sql("SELECT id FROM iam_organizations")
    with site.runtime.writing(organization_id) as db:
        [issued] = tokens.issue(db, ["admin"])
    school = School(site, organization_id, issued.token, in_process=False)
    school.numbers = count(1000)  # So that the ids which it makes are not those of the demo.
    return school


def keep(site, file):
    if site.runtime.database.is_sqlite:
        site.cli("db", "backup", file.absolute())
    else:
        _on_postgres(site, "pg_dump", "--format=custom", "--compress=1", f"--file={file}")


def restore(site, file):
    """The site must have no tables yet, and no role started."""
    if site.runtime.database.is_sqlite:
        shutil.copyfile(file, site.runtime.database.url.database)
    else:
        _on_postgres(site, "pg_restore", "--jobs=2", file)
    site.cli("db", "upgrade")


def _on_postgres(site, program, *arguments):
    database = f"--dbname={site.env['DATABASE_URL']}"
    subprocess.run([postgres_programs() / program, database, *arguments], check=True)


def _enrol(school, newcomers):
    admin, free_seats = school.admin, LARGEST_CLASS - len(demo.STUDENT_IDS)
    for some in chunked(newcomers, 1000):
        users = [{"id": id, "name": id.title(), "role": "student"} for id in some]
        admin.post("/api/users", {"users": users})
        admin.post("/api/tokens", {"user_ids": some})
    own, others = demo.STUDENT_IDS + newcomers[:free_seats], newcomers[free_seats:]
    classes = {f"class{n}": ids for n, ids in enumerate(chunked(others, CLASS_SIZE))}
    for id, student_ids in (classes | {demo.CLASS_ID: own}).items():
        members = {"name": id, "course_id": demo.COURSE_ID, "student_ids": student_ids}
        admin.put(f"/api/classes/{id}", members)
    with school.reading() as db:
        quizzes = syllabus_of(db, demo.COURSE_ID).quizzes
        papers = {id: load_paper(db, policy.paper_id) for id, policy in quizzes.items()}
    rng = random.Random(1)
    ability = {id: rng.uniform(0.2, 0.95) for id in (*own, *others)}

    def random_request(quiz_id, student_id):
        questions = papers[quiz_id].questions.values()
        answers = [demo.answer(one, rng.random() < ability[student_id], rng) for one in questions]
        return submission_request(school, student_id, {"quiz_id": quiz_id, "answers": answers})

    attempts = [*product(papers, own), *product(COMMON_QUIZZES, others)]
    submit_directly(school.site, starmap(random_request, attempts))
    activities = [one["id"] for one in admin.get("/api/activities?limit=5")["items"]]
    for some in chunked(list(product(newcomers, activities)), 500):
        events = [
            {"student_id": student, "activity_id": id, "event_type": "start"}
            for student, id in some
        ]
        admin.post("/api/telemetry", {"events": events})
