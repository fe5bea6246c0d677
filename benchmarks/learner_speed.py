"""CPU time of the learner engines for one submission, on a usual course and on a hostile one.

python -m benchmarks.learner_speed
"""

import random
import time
from collections.abc import Callable, Iterable

import msgspec

from benchmarks.simulated_learners import POLICY, PRIORS, RULES, layered_graph, stock_library
from engines.diagnosis import diagnose
from engines.evidence import Evidence
from engines.learner import Attempt, LearnerState, fold
from engines.recommendation import Library, recommend


def microseconds(work: Callable[[], object]) -> float:
    """The best of several runs: what is slower than that is the machine's other work."""

    def once() -> float:
        started = time.process_time()
        for _ in range(5):
            work()
        return (time.process_time() - started) / 5 * 1e6

    return min(once() for _ in range(21))


def after(quizzes: Iterable[tuple[str, int]]) -> LearnerState:
    """A learner who took one quiz on each skill, and got so many of its five questions right."""
    state = LearnerState()
    for at, (skill, right) in enumerate(quizzes, 1):
        evidence = [Evidence(f"{skill}/{n}", (skill,), float(n < right), 1.0) for n in range(5)]
        fold(state, Attempt(f"{skill}/q0", at, evidence), PRIORS, RULES)
    return state


def report(title: str, state: LearnerState, library: Library) -> None:
    gaps = diagnose(state, library.graph, RULES)
    diagnosis = microseconds(lambda: diagnose(state, library.graph, RULES))
    advice = microseconds(
        lambda: recommend(state, {}, library, PRIORS, lambda _: True, RULES, POLICY)
    )
    print(f"  {title:48}{len(gaps):5} gaps  diagnose {diagnosis:6.0f}  recommend {advice:6.0f} µs")


def usual_course() -> None:
    library = stock_library(layered_graph(depth=50, width=1, needs=1))
    skills, rng = library.graph.skills, random.Random(1)
    quiz = Attempt(
        "quiz", 99, [Evidence(s, (s,), float(rng.random() < 0.6), 1) for s in skills[20:30]]
    )
    print("A chain of 50 skills, and a quiz of 10 answers on 10 of them")
    learners = {"new learner": after([]), "all met": after((s, rng.randint(2, 5)) for s in skills)}
    for title, state in learners.items():
        stored = msgspec.json.encode(state)

        def load_and_fold(stored: bytes = stored) -> None:
            fold(msgspec.json.decode(stored, type=LearnerState), quiz, PRIORS, RULES)

        fold(state, quiz, PRIORS, RULES)
        size = len(msgspec.json.encode(state))
        print(f"  {title}: load and fold {microseconds(load_and_fold):.0f} µs, {size:,} bytes")
        report(title, state, library)


def hostile_course() -> None:
    library = stock_library(layered_graph(depth=200, width=25, needs=3))
    skills, rng = library.graph.skills, random.Random(1)
    top, bottom = skills[-1], skills[0]
    scattered = sorted(rng.sample(range(5000), 100))
    print("5,000 skills, 200 deep, each needing three of the layer below")
    learners = {
        "new learner": [],
        "failed the top skill": [(top, 0)],
        "mastered the top skill": [(top, 5)],
        "failed the top and the bottom, nothing between": [(bottom, 0), (top, 0)],
        "100 skills met at all depths, a third failed": [
            (skills[place], rng.choice((1, 5, 5))) for place in scattered
        ],
        "500 skills met in order, a tenth failed": [
            (skill, 1 if rng.random() < 0.1 else 5) for skill in skills[:500]
        ],
        "all 5,000 met, the top 50 failed": [
            (skill, 1 if place >= 4950 else 5) for place, skill in enumerate(skills)
        ],
    }
    for title, quizzes in learners.items():
        report(title, after(quizzes), library)


if __name__ == "__main__":
    usual_course()
    hostile_course()
