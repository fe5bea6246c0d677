"""A simulated school for the learner benchmarks.

A simulated learner either knows a skill or does not. The simulation shares no formula with the
engines, which see only the answers.
"""

import csv
import random
from dataclasses import dataclass, field
from pathlib import Path

from engines.evidence import Evidence, EvidenceRules, weigh
from engines.learner import GradedAttempt, LearnerState, apply_attempt
from engines.mastery import MasteryRules
from engines.prediction import Calibration
from engines.recommendation import Activity, Library, RecommendationRules, recommend
from engines.skill_graph import SkillGraph

SLIP, GUESS = 0.10, 0.25
READING_TEACHES, QUIZ_TEACHES = 0.5, 0.3
READINGS, QUIZZES, QUESTIONS = 2, 3, 5
HOURS_BETWEEN_ACTIVITIES = 4

RULES, POLICY, EVIDENCE, PRIORS = (
    MasteryRules(),
    RecommendationRules(),
    EvidenceRules(),
    Calibration(),
)


def read_graph(edges: Path) -> dict[str, list[str]]:
    """Reads prerequisites from a CSV file with the columns prerequisite_id and skill_id."""
    prerequisites: dict[str, list[str]] = {}
    with edges.open(newline="") as file:
        for edge in csv.DictReader(file):
            prerequisites.setdefault(edge["prerequisite_id"], [])
            prerequisites.setdefault(edge["skill_id"], []).append(edge["prerequisite_id"])
    return {skill: prerequisites[skill] for skill in SkillGraph(prerequisites, {}).by_rank}


def layered_graph(depth: int, width: int, needs: int, seed: int = 0) -> dict[str, list[str]]:
    """Makes layers of skills, in which each skill has `needs` prerequisites in the layer below."""
    rng = random.Random(seed)
    return {
        f"s{layer}_{index}": [f"s{layer - 1}_{below}" for below in rng.sample(range(width), needs)]
        if layer
        else []
        for layer in range(depth)
        for index in range(width)
    }


def build_library(prerequisites: dict[str, list[str]]) -> Library:
    activities = []
    for skill in prerequisites:
        activities += [Activity(f"{skill}/r{n}", "reading", "", skill) for n in range(READINGS)]
        for quiz in (f"{skill}/q{n}" for n in range(QUIZZES)):
            questions = tuple(f"{quiz}/{n}" for n in range(QUESTIONS))
            activities.append(Activity(quiz, "quiz", "", skill, quiz, questions))
    counts = dict.fromkeys(prerequisites, QUIZZES * QUESTIONS)
    return Library(SkillGraph(prerequisites, counts), {}, activities)


@dataclass
class Learner:
    library: Library
    rng: random.Random
    # The skills that the learner really does not know. The engines never see this.
    lacks: set[str]
    state: LearnerState = field(default_factory=LearnerState)
    finished: dict[str, float] = field(default_factory=dict)
    history: list[Activity] = field(default_factory=list)

    @classmethod
    def with_gap(cls, library: Library, root: str, rng: random.Random) -> "Learner":
        """Makes a learner who knows everything but `root` and what is built on it."""
        lacks = {root}
        for skill in library.graph.by_rank:
            if not lacks.isdisjoint(library.graph.prerequisites[skill]):
                lacks.add(skill)
        return cls(library, rng, lacks)

    def do(self, activity: Activity, *, learning: bool = True) -> None:
        self.history.append(activity)
        now = len(self.history) * HOURS_BETWEEN_ACTIVITIES * 3600.0
        skill = activity.skill_id
        if activity.quiz_id:
            self._answer(activity, activity.quiz_id, now)
        else:
            self.finished[activity.id or ""] = now
        ready = self.lacks.isdisjoint(self.library.graph.prerequisites[skill])
        teaches = QUIZ_TEACHES if activity.quiz_id else READING_TEACHES
        if learning and ready and self.rng.random() < teaches:
            self.lacks.discard(skill)

    def _answer(self, quiz: Activity, quiz_id: str, now: float) -> None:
        earlier = self.state.quizzes.get(quiz_id)
        repeat = earlier is not None and now - earlier.last_at < EVIDENCE.repeat_window_hours * 3600
        chance = GUESS if quiz.skill_id in self.lacks else 1 - SLIP
        weight = weigh(None, repeat, EVIDENCE)
        evidence = [
            Evidence(question, (quiz.skill_id,), float(self.rng.random() < chance), weight)
            for question in quiz.question_ids
        ]
        apply_attempt(self.state, GradedAttempt(quiz_id, now, evidence), PRIORS, RULES)

    def next_quiz(self, skill: str) -> Activity:
        quizzes = [activity for activity in self.library.by_skill[skill] if activity.quiz_id]
        return quizzes[sum(done in quizzes for done in self.history) % len(quizzes)]

    def recommended_activity(self) -> Activity | None:
        found = recommend(
            self.state, self.finished, self.library, PRIORS, lambda _: True, RULES, POLICY
        )
        if found is None or found.top is None:
            return None
        offered = self.library.by_skill[found.skill_id]
        return next(activity for activity in offered if activity.id == found.top.activity_id)
