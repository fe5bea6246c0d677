"""Simulated classes that take a quiz in which one question has a wrong key."""

import random
from dataclasses import dataclass
from math import exp

from engines.analysis_settings import AnalysisSettings
from engines.grading import Question, Response, build_question
from engines.item_analysis import Scored, ScoredAnswers, analyse


@dataclass(frozen=True)
class Scenario:
    """The size of a class and the nature of its quiz.

    Abilities are standard normal. The chance of a right answer is logistic in ability, with a
    slope and a difficulty that each question draws from these ranges.
    """

    students: int = 40
    questions: int = 20
    options: int = 4
    slopes: tuple[float, float] = (0.8, 2.0)
    difficulties: tuple[float, float] = (-1.5, 1.5)
    guessing: bool = True
    # The lower this is, the more one distractor attracts the students who do not know.
    distractor_evenness: float = 50.0


SCENARIOS = {
    "20 questions": Scenario(),
    "10 questions": Scenario(questions=10),
    "5 questions": Scenario(questions=5),
    "easy quiz": Scenario(difficulties=(-2.5, 0.5)),
    "hard quiz": Scenario(difficulties=(-0.5, 2.0)),
    "no guessing": Scenario(guessing=False),
    "no guessing, slope 1": Scenario(guessing=False, slopes=(1, 1), questions=12),
    "tempting distractors": Scenario(distractor_evenness=1.5),
    "tempting, no guessing": Scenario(distractor_evenness=1.5, guessing=False),
    "weak questions": Scenario(slopes=(0.4, 1.0)),
    "true/false": Scenario(options=2),
    "five options": Scenario(options=5),
    "class of 20": Scenario(students=20),
    "class of 200": Scenario(students=200),
}


def simulate(scenario: Scenario, rng: random.Random) -> tuple[list[Question], list[ScoredAnswers]]:
    """Returns the questions, and each student's scored answers.

    Option 0 is always the right answer, but the key of the first question names option 1.
    """
    abilities = [rng.gauss(0, 1) for _ in range(scenario.students)]
    ids = [str(n) for n in range(scenario.options)]
    questions, papers = [], [{} for _ in abilities]
    for number in range(scenario.questions):
        key = ids[0] if number else ids[1]
        options = [{"id": id, "text": id, "correct": id == key} for id in ids]
        spec = {"id": f"q{number}", "type": "single_choice", "text": "?", "options": options}
        questions.append(build_question(spec))
        slope, difficulty = rng.uniform(*scenario.slopes), rng.uniform(*scenario.difficulties)
        appeal = [rng.gammavariate(scenario.distractor_evenness, 1) for _ in ids[1:]]
        guess = scenario.guessing / scenario.options
        for ability, paper in zip(abilities, papers, strict=True):
            right = rng.random() < guess + (1 - guess) / (1 + exp(slope * (difficulty - ability)))
            chosen = ids[0] if right else rng.choices(ids[1:], appeal)[0]
            paper[spec["id"]] = Scored(Response(selected_option_id=chosen), float(chosen == key))
    return questions, papers


def flag_rates(
    scenario: Scenario, classes: int, seed: int, thresholds: AnalysisSettings
) -> tuple[float, float]:
    """Returns the share of wrong keys that item analysis flags, and the share of right keys."""
    rng = random.Random(seed)
    wrong_flagged = right_flagged = 0
    for _ in range(classes):
        items = analyse(*simulate(scenario, rng), thresholds).items
        wrong, *right = ("suspect_key" in item.flags for item in items)
        wrong_flagged += wrong
        right_flagged += sum(right)
    return wrong_flagged / classes, right_flagged / classes / (scenario.questions - 1)
