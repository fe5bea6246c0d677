"""How often a planted wrong key is flagged, and how often a sound one, in simulated classes.

python -m benchmarks.suspect_key [--classes 300] [--seed 1]
"""

import argparse
import random
from dataclasses import dataclass
from math import exp

from engines.grading import Question, Response, build_question
from engines.item_analysis import AnalysisSettings, Paper, Scored, analyse


@dataclass(frozen=True)
class Setting:
    """Abilities are standard normal; a student who does not know picks a distractor or guesses."""

    students: int = 40
    questions: int = 20
    options: int = 4
    slopes: tuple[float, float] = (0.8, 2.0)
    difficulties: tuple[float, float] = (-1.5, 1.5)
    guessing: bool = True
    distractor_evenness: float = 50.0


SETTINGS = {
    "20 questions": Setting(),
    "10 questions": Setting(questions=10),
    "5 questions": Setting(questions=5),
    "easy quiz": Setting(difficulties=(-2.5, 0.5)),
    "hard quiz": Setting(difficulties=(-0.5, 2.0)),
    "no guessing": Setting(guessing=False),
    "no guessing, slope 1": Setting(guessing=False, slopes=(1, 1), questions=12),
    "tempting distractors": Setting(distractor_evenness=1.5),
    "tempting, no guessing": Setting(distractor_evenness=1.5, guessing=False),
    "weak questions": Setting(slopes=(0.4, 1.0)),
    "true/false": Setting(options=2),
    "five options": Setting(options=5),
    "class of 20": Setting(students=20),
    "class of 200": Setting(students=200),
}


def simulate(setting: Setting, chance: random.Random) -> tuple[list[Question], list[Paper]]:
    """Option 0 is always the truth. The first question's key says otherwise."""
    abilities = [chance.gauss(0, 1) for _ in range(setting.students)]
    ids = [str(n) for n in range(setting.options)]
    questions, papers = [], [{} for _ in abilities]
    for number in range(setting.questions):
        key = ids[0] if number else ids[1]
        options = [{"id": id, "text": id, "correct": id == key} for id in ids]
        spec = {"id": f"q{number}", "type": "single_choice", "text": "?", "options": options}
        questions.append(build_question(spec))
        slope, difficulty = chance.uniform(*setting.slopes), chance.uniform(*setting.difficulties)
        appeal = [chance.gammavariate(setting.distractor_evenness, 1) for _ in ids[1:]]
        guess = setting.guessing / setting.options
        for ability, paper in zip(abilities, papers, strict=True):
            right = chance.random() < guess + (1 - guess) / (
                1 + exp(slope * (difficulty - ability))
            )
            chosen = ids[0] if right else chance.choices(ids[1:], appeal)[0]
            paper[spec["id"]] = Scored(Response(selected_option_id=chosen), float(chosen == key))
    return questions, papers


def rates(
    setting: Setting, classes: int, seed: int, thresholds: AnalysisSettings
) -> tuple[float, float]:
    """The shares of wrong keys, and of sound ones, that were flagged."""
    chance = random.Random(seed)
    caught = accused = 0
    for _ in range(classes):
        items = analyse(*simulate(setting, chance), thresholds).items
        planted, *sound = ("suspect_key" in item.flags for item in items)
        caught += planted
        accused += sum(sound)
    return caught / classes, accused / classes / (setting.questions - 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Class | Wrong keys flagged | Sound keys flagged |\n| --- | --- | --- |")
    for name, setting in SETTINGS.items():
        caught, accused = rates(setting, arguments.classes, arguments.seed, AnalysisSettings())
        print(f"| {name} | {caught:.1%} | {accused:.2%} |")
