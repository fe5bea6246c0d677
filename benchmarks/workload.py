"""The course and the submissions of a burst on quizloop. The peers get a similar load."""

import random

from benchmarks.installation import submission_request, submit_directly, vacuum
from benchmarks.load_generator import encode
from benchmarks.timing import time_burst
from tests.support.courses import choice

SKILLS = QUIZZES = 50
DONE = "status = 'completed' AND workflow_type = 'evidence_processing'"


class Workload:
    """A new school with fifty quizzes and a chain of fifty skills.

    Each question tests the skill after that of the question before it.
    """

    def __init__(self, site, pids, questions=10):
        self.site, self.pids, self.questions = site, pids, questions
        self.school, self.rng = site.new_school(), random.Random(1)
        self.school.admin.put("/api/courses/course", self._course())

    def enrol(self, count):
        students = []
        while (missing := count - len(students)) > 0:
            students += self.school.open_class(None, min(100, missing), f"c{self.rng.random()}")[1]
        return students

    def random_submission(self):
        quiz = self.rng.randrange(QUIZZES)
        answers = [
            {"question_id": f"q{n}", "selected_option_id": self.rng.choice("abcd")}
            for n in self._numbers(quiz)
        ]
        return {"quiz_id": f"quiz{quiz}", "answers": answers}

    def give_history(self, students, submissions_each):
        requests = (
            submission_request(self.school, student.id, self.random_submission())
            for student in students * submissions_each
        )
        submit_directly(self.site, requests)
        self.school.settle(seconds=3600)
        vacuum(self.site)

    def requests(self, students):
        """Returns one encoded submission for each student."""
        return [encode("/api/submissions", self.random_submission(), one.token) for one in students]

    def run(self, students):
        """Times a burst from these students, and checks that all of it was processed."""
        requests = self.requests(students)
        figures = time_burst(self.site.port, requests, self._finished_counter(), self.pids)
        submissions = self.school.count("lrn_submissions")
        assert self.school.count("evd_evidence") == submissions * self.questions
        assert self.school.count("rec_recommendations") == submissions
        return figures

    def _finished_counter(self):
        """Returns a function that counts only new workflows, so a full database is no slower."""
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
