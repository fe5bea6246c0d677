"""How often a trial calls a revision better, beside a comparison of before and after.

    python -m benchmarks.trials OLD_DROPOUT NEW_DROPOUT [--trials N] [--learners N]

For each trial, 30 learners open each of 50 lessons that all have the old dropout. A sweep picks
the lesson that looks worst, a scripted model revises it, and a reviewer approves. New learners then
come over four weeks, and a sweep runs every day. Seven in ten of them also answer three questions
on the skill. The revision does not change how well they answer, so only finishing can prove it.

The workflows are the real ones, run in this process under a clock that is moved. The halves follow
from random ids, so no two runs give the same counts.
"""

import argparse
from collections import Counter
from itertools import count
from random import Random
from statistics import NormalDist

from sqlalchemy import update

from app.base.identity.models import User
from app.core.clock import now
from app.courses.curriculum.models import Activity
from app.courses.materials.halves import half_of
from app.features.content.settings import TrialSettings
from app.features.evolution.models import TelemetryEvent
from benchmarks.installation import (
    BENCHMARK_SETTINGS,
    submission_request,
    submit_directly,
    temporary_site,
)
from engines.content_health import HealthLimits, LearnerCounts, dropout_change, wilson_bounds
from tests.support.by_hand import moved_clock, work
from tests.support.classroom import COURSE, Classroom, Production, behave
from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS
from tests.support.scripted_model import ScriptedServer

LESSONS, EARLIER_LEARNERS, QUESTIONS, SHARE_WHO_ANSWER = 50, 30, 3, 0.7
# Trials that share a school share its daily sweeps, which saves time. Each has its own draws.
TRIALS_IN_A_SCHOOL = 10
DAYS, FOLLOW_UP_DAYS = int(TrialSettings.trial_days), int(TrialSettings.trial_follow_up_days)
REVISED = FRACTIONS | {"reason": "Too abstract.", "mental_model": "Slices.", "visual_analogy": ""}
SETTINGS = BENCHMARK_SETTINGS | {
    "QUIZLOOP_MAX_PROPOSALS_PER_SWEEP": 1,
    "QUIZLOOP_EVOLUTION_COOLDOWN_DAYS": 365,
}
random, numbers = Random(), count()


class SimulatedSchool(Classroom):
    """A course with one skill for each trial, and a quiz on all of them."""

    def __init__(self, site, options):
        self.skills = [f"skill{n}" for n in range(TRIALS_IN_A_SCHOOL)]
        questions = [choice(f"{id}_{n}", id) for id in self.skills for n in range(QUESTIONS)]
        course = {
            "title": "Trials",
            "skills": [{"id": id, "name": id} for id in self.skills],
            "quizzes": [{"id": "check", "title": "Check", "questions": questions}],
        }
        super().__init__(site.new_school(in_process=True), options.learners, course)
        self.dropout = {"old": options.old_dropout, "new": options.new_dropout}
        self.earlier = [f"earlier{n}" for n in range(EARLIER_LEARNERS)]
        with self.school.writing() as db:
            db.insert_many(User, [{"id": id} for id in self.earlier], name="-", role="student")

    def sweep(self):
        sweep_id = self.admin.post("/api/evolution/runs")["workflow_id"]
        work(self.school.site)
        return sweep_id

    def open_lessons(self, visits):
        """Each visit is a student's id, a lesson's id and the half whose dropout applies."""
        rows = [
            {"id": f"{student_id}/{lesson_id}", "student_id": student_id, "activity_id": lesson_id}
            | {"event_type": "dropout" if random.random() < self.dropout[half] else "complete"}
            for student_id, lesson_id, half in visits
        ]
        with self.school.writing() as db:
            db.insert_many(TelemetryEvent, rows, occurred_at=now())

    def pick_the_worst(self, skill_id):
        """Adds 50 lessons, until the sweep finds one to revise. The others are then retired."""
        ids = [f"lesson{next(numbers)}" for _ in range(LESSONS)]
        parts = [{"id": id, "skill_id": skill_id} for id in ids]
        lesson = COURSE["activities"][0]
        course = {
            "knowledge_packages": [part | FRACTIONS for part in parts],
            "activities": [lesson | part | {"knowledge_package_id": part["id"]} for part in parts],
        }
        self.teacher.put("/api/courses/course", course)
        self.open_lessons((student, id, "old") for id in ids for student in self.earlier)
        query = f"sweep_id={self.sweep()}&result=proposed"
        found = self.teacher.get(f"/api/evolution/findings?{query}")["items"]
        others = set(ids) - {one["knowledge_package_id"] for one in found}
        with self.school.writing() as db:
            db.execute(update(Activity).where(Activity.id.in_(others)).values(status="retired"))
        return found[0] if found else self.pick_the_worst(skill_id)

    def approve(self, finding):
        """Returns the trial's id, and the lesson of each half."""
        run = Production(self, finding["production_id"])
        drafts = run.read()
        self.volunteer.post(run.url("approve"), {"revision": drafts["revision"]})
        work(self.school.site)
        return run.id, {"old": finding["knowledge_package_id"], "new": drafts["items"][0]["id"]}

    def answer(self, student_id):
        """The learner has a separate ability on each skill, so that the trials are independent."""
        answers = [
            {
                "question_id": f"{skill_id}_{n}",
                "selected_option_id": "ab"[random.random() > ability],
            }
            for skill_id in self.skills
            for ability in [random.betavariate(3, 2)]
            for n in range(QUESTIONS)
        ]
        return submission_request(self.school, student_id, {"quiz_id": "check", "answers": answers})

    def run_trials(self, findings, clock):
        lessons = dict(map(self.approve, findings))
        for day in range(DAYS + FOLLOW_UP_DAYS):
            coming = [one.id for one in self.students[day::DAYS]] if day < DAYS else []
            self.open_lessons(
                (student_id, own[half], half)
                for student_id in coming
                for trial_id, own in lessons.items()
                for half in [half_of(trial_id, student_id)]
            )
            answering = [id for id in coming if random.random() < SHARE_WHO_ANSWER]
            submit_directly(self.school.site, map(self.answer, answering))
            work(self.school.site)
            clock.move(1)
            self.sweep()
        return self.teacher.get("/api/evolution/trials")["items"]


def before_and_after(dropout_before, options):
    """Each day's answer to "is it better?", had the revision gone to all of as many learners.

    It is better if the 95% interval of the change lies below zero, with 20 learners or more.
    """
    limits, dropped = HealthLimits(), round(dropout_before * EARLIER_LEARNERS)
    before = LearnerCounts(EARLIER_LEARNERS - dropped, dropped)
    gave_up = [random.random() < options.new_dropout for _ in range(options.learners)]
    for day in range(1, DAYS + 1):
        so_far = gave_up[: options.learners * day // DAYS]
        after = LearnerCounts(so_far.count(False), so_far.count(True))
        has_enough = after.learners >= limits.min_learners_to_judge
        yield has_enough and dropout_change(before, after, limits)[2] < 0


def simulate_a_school(model, clock, options):
    counts = Counter()
    with temporary_site(**SETTINGS, **model.variables) as (site, _):
        school = SimulatedSchool(site, options)
        findings = [school.pick_the_worst(skill_id) for skill_id in school.skills]
        trials = school.run_trials(findings, clock)
    assert len(trials) == TRIALS_IN_A_SCHOOL
    assert all(trial["ended_at"] for trial in trials)
    assert any(trial["score"] for trial in trials)
    counts.update(f"trial: {trial['status']}" for trial in trials)
    for finding in findings:
        by_day = list(before_and_after(finding["dropout_rate"], options))
        counts["before and after: better at the end"] += by_day[-1]
        counts["before and after: better on some day"] += any(by_day)
    return counts


def report(counts, trials):
    for name, found in sorted(counts.items()):
        # `wilson_bounds` is of the share who dropped, which is the second count.
        low, high = wilson_bounds(LearnerCounts(trials - found, found), NormalDist().inv_cdf(0.975))
        share = f"{found / trials:.1%} (95% interval {low:.1%} to {high:.1%})"
        print(f"{name:<38}{found:>4} of {trials}, {share}")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old_dropout", type=float)
    parser.add_argument("new_dropout", type=float)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--learners", type=int, default=300)
    options, counts = parser.parse_args(), Counter()
    with ScriptedServer() as model, moved_clock() as clock:
        behave(model)
        model.on("evolve", REVISED)
        for done in range(0, options.trials, TRIALS_IN_A_SCHOOL):
            counts.update(simulate_a_school(model, clock, options))
            report(counts, done + TRIALS_IN_A_SCHOOL)


if __name__ == "__main__":
    main()
