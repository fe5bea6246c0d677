"""Draws the plot in docs/mastery-for-teachers.md with the real engine. Needs matplotlib.

python -m benchmarks.mastery_plot docs/mastery.png
"""

import sys

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from engines.evidence import Evidence
from engines.learner import GradedAttempt, LearnerState, apply_attempt
from engines.mastery import MasteryRules
from engines.prediction import Calibration

RULES = MasteryRules()
LEARNERS = {
    "Knows it, with one slip": ("1111110111111111", "#0072b2"),
    "Struggles, then gets it": ("0001001111111111", "#009e73"),
    "Guesses": ("0100000100100001", "#d55e00"),
}


def masteries(scores: str) -> list[float]:
    state = LearnerState()
    attempts = (
        GradedAttempt("quiz", 0, [Evidence("q", ("s",), float(score), 1)]) for score in scores
    )
    updates = [apply_attempt(state, attempt, Calibration(), RULES)[0] for attempt in attempts]
    return [updates[0].before, *(update.after for update in updates)]


def main(path: str) -> None:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.axhline(RULES.mastery_threshold, color="0.4", linestyle="--", linewidth=1)
    axes.text(16.3, RULES.mastery_threshold, "Mastered", va="center", color="0.3")
    axes.axvspan(0, RULES.mastery_min_answers - 0.5, color="0.93")
    axes.text(0.15, 0.04, "Not enough\nevidence", color="0.3")
    for label, (scores, colour) in LEARNERS.items():
        line = masteries(scores)
        fills = [colour if score == "1" else "white" for score in scores]
        axes.plot(line, color=colour)
        axes.scatter(
            range(1, len(line)), line[1:], c=fills, edgecolors=colour, zorder=3, clip_on=False
        )
        axes.text(16.3, line[-1], label, va="center", color=colour)
    axes.set(xlim=(0, 16), ylim=(0, 1), ylabel="Mastery", xlabel="Answers (● right, ○ wrong)")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main(sys.argv[1])
