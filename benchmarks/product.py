"""quizloop, set up for a race: the same course and load that the peers get."""

import random
from contextlib import ExitStack, closing, contextmanager
from tempfile import TemporaryDirectory

import psycopg

from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import Actor, Role
from app.core.collections import chunked
from app.pipeline.intake import accept
from benchmarks.burst import encode
from benchmarks.timing import measure
from tests.support.courses import choice
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

SKILLS = QUIZZES = 50
DONE = "status = 'completed' AND workflow_type = 'evidence_processing'"
# A benchmark packs a year's work into minutes. A calibration would fall into some of it by chance.
HURRIED = {
    "QUIZLOOP_STUDENT_WRITES_PER_MINUTE": 10**6,
    "QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6,
}


@contextmanager
def installation(scaled, **settings):
    """Yields a running site, and its processes' ids by role."""
    with ExitStack() as stack:
        folder, roles = stack.enter_context(TemporaryDirectory()), {}
        if scaled:
            postgres = stack.enter_context(closing(Postgres(durable=True)))
            redis = stack.enter_context(closing(Redis()))
            settings |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
            roles |= {"postgres": postgres.pid, "redis": redis.process.pid}
        site = stack.enter_context(closing(Site(folder, **HURRIED | settings)))
        for role in ("worker", "beat", "web") if scaled else ("serve",):
            roles[role] = site.start(role).pid
        yield site, roles


def tidy(site):
    """What PostgreSQL would have done over a year, and must not do in the minute after its load."""
    if not site.runtime.database.is_sqlite:
        with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as db:
            db.execute("VACUUM ANALYZE")
            db.execute("CHECKPOINT")


class Race:
    """Fifty skills in a chain, and fifty quizzes whose questions are each on the next skill."""

    def __init__(self, site, roles, questions=10):
        self.site, self.roles, self.questions = site, roles, questions
        self.school, self.dice = site.new_school(), random.Random(1)
        self.school.admin.put("/api/courses/course", self._course())

    def enrol(self, count):
        students = []
        while (missing := count - len(students)) > 0:
            students += self.school.open_class(None, min(100, missing), f"c{self.dice.random()}")[1]
        return students

    def hand_in(self):
        quiz = self.dice.randrange(QUIZZES)
        answers = [
            {"question_id": f"q{n}", "selected_option_id": self.dice.choice("abcd")}
            for n in self._numbers(quiz)
        ]
        return {"quiz_id": f"quiz{quiz}", "answers": answers}

    def give_history(self, students, submissions_each):
        actors = [Actor(self.school.id, student.id, Role.STUDENT) for student in students]
        for part in chunked(actors * submissions_each, 500):
            accept(
                self.site.runtime, [SubmissionRequest.of(actor, self.hand_in()) for actor in part]
            )
        self.school.settle(seconds=3600)
        tidy(self.site)

    def run(self, students):
        requests = [encode("/api/submissions", self.hand_in(), one.token) for one in students]
        figures = measure(self.site.port, requests, self._finished(), self.roles)
        submissions = self.school.count("lrn_submissions")
        assert self.school.count("evd_evidence") == submissions * self.questions
        assert self.school.count("rec_recommendations") == submissions
        return figures

    def _finished(self):
        """Counts only new workflows, so that counting costs as little on a full database."""
        [(last,)] = self.site.sql("SELECT coalesce(max(id), '') FROM lrn_submissions")
        since = f"id > 'wf_post_quiz_{last.removeprefix('sub_')}' AND {DONE}"
        return lambda: self.school.count("ops_workflows", since)

    def _numbers(self, quiz):
        return range(quiz * self.questions, (quiz + 1) * self.questions)

    def _course(self):
        options = [{"id": id, "text": id, "correct": id == "a"} for id in "abcd"]
        return {
            "title": "Ladder",
            "skills": [
                {"id": f"k{n}", "name": f"Skill {n}", "prerequisites": [f"k{n - 1}"] if n else []}
                for n in range(SKILLS)
            ],
            "activities": [
                {
                    "id": f"read{n}",
                    "type": "reading",
                    "title": "R",
                    "skill_id": f"k{n}",
                    "body": ".",
                }
                for n in range(SKILLS)
            ],
            "quizzes": [
                {
                    "id": f"quiz{quiz}",
                    "title": f"Quiz {quiz}",
                    "questions": [
                        choice(f"q{n}", f"k{n % SKILLS}", options=options)
                        for n in self._numbers(quiz)
                    ],
                }
                for quiz in range(QUIZZES)
            ],
        }
