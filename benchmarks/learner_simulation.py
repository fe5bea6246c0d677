"""Simulated learners with a planted gap: how soon does each policy get them to their target?

    python -m benchmarks.learner_simulation [--edges EDGES.csv] [--learners 500] [--seed 1]

Each learner lacks one prerequisite of a target skill and everything built on it, and begins with
a quiz on the target. They are done when they truly know it and the engines call it mastered.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median, quantiles

from benchmarks.simulated_learners import (
    POLICY,
    RULES,
    Learner,
    build_library,
    layered_graph,
    read_graph,
)
from engines.diagnosis import diagnose
from engines.recommendation import Activity, Library

GIVE_UP_AFTER = 300
FEWEST_ANCESTORS = 5

# A policy chooses a learner's next activity. It is also given the syllabus: the target's ancestors
# in course order, followed by the target.
Policy = Callable[[Learner, list[str]], Activity | None]


def quizloop(learner: Learner, syllabus: list[str]) -> Activity | None:
    """Follows the real recommendation. Unlike the other policies, it is not told the target."""
    return learner.recommended_activity()


def course_order(learner: Learner, syllabus: list[str]) -> Activity:
    """Studies the first skill that is not mastered."""
    skills = learner.state.skills
    unmastered = (s for s in syllabus if s not in skills or not skills[s].is_mastered(RULES))
    return _study(learner, next(unmastered, syllabus[-1]))


def course_order_with_clearing(learner: Learner, syllabus: list[str]) -> Activity:
    """Studies in course order, with quizloop's rule for moving on before mastery has recovered."""
    cleared = learner.state.cleared(RULES)
    return _study(learner, next((s for s in syllabus if s not in cleared), syllabus[-1]))


def lowest_mastery(learner: Learner, syllabus: list[str]) -> Activity:
    """Studies the weakest skill. An untried skill counts as having a mastery of 0.5."""
    skills = learner.state.skills
    return _study(learner, min(syllabus, key=lambda s: skills[s].mastery if s in skills else 0.5))


def _study(learner: Learner, skill: str) -> Activity:
    """Gives a quiz first, so a known skill costs one activity, and a reading after a failure."""
    state, last = learner.state.skills.get(skill), learner.history[-1]
    if state and state.failed_quizzes_running and (last.quiz_id or last.skill_id != skill):
        return learner.library.by_skill[skill][0]
    return learner.next_quiz(skill)


def learners_with_gaps(
    library: Library, count: int, seed: int
) -> Iterator[tuple[Learner, list[str], str]]:
    """Yields each learner, their syllabus and the root of their gap. A seed gives the same ones."""
    graph, rng = library.graph, random.Random(seed)
    ancestors = {s: sorted(graph.beneath([s]), key=graph.position.get) for s in graph.skills}
    targets = [skill for skill in graph.skills if len(ancestors[skill]) >= FEWEST_ANCESTORS]
    for target in rng.choices(targets, k=count):
        root = rng.choice(ancestors[target])
        learner = Learner.with_gap(library, root, random.Random(rng.random()))
        yield learner, [*ancestors[target], target], root


def activities_to_target(learner: Learner, syllabus: list[str], policy: Policy) -> int | None:
    """Counts the activities that the learner needs to reach the target.

    The count is above GIVE_UP_AFTER if they do not reach it, and None if the policy offers nothing.
    """
    target = syllabus[-1]
    learner.do(learner.next_quiz(target))
    while len(learner.history) <= GIVE_UP_AFTER:
        if target not in learner.lacks and learner.state.skills[target].is_mastered(RULES):
            break
        if (activity := policy(learner, syllabus)) is None:
            return None
        learner.do(activity)
    return len(learner.history)


def report_roots(library: Library, count: int, seed: int) -> None:
    """After one quiz on the target and on each ancestor, is the planted gap named as a root?"""
    named: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for learner, syllabus, root in learners_with_gaps(library, count, seed):
        for skill in syllabus:
            learner.do(learner.next_quiz(skill), learning=False)
        roots = [gap for gap in diagnose(learner.state, library.graph, RULES) if gap.is_root]
        readings = {
            "the leading root": roots[:1],
            "urgent roots": [gap for gap in roots if gap.mastery < POLICY.urgent_gap_mastery],
            "every root": roots,
        }
        for reading, gaps in readings.items():
            named[reading] += len(gaps)
            right[reading] += any(gap.skill_id == root for gap in gaps)
    for reading, hits in right.items():
        print(f"  {reading:28}precision {hits / named[reading]:.2f}, recall {hits / count:.2f}")


def report(title: str, library: Library, count: int, seed: int) -> None:
    print(f"\n{title}: {len(library.graph.skills)} skills, {count} learners")
    print(f"  {'policy':28}{'finish':>8}{'median':>8}{'p90':>6}{'nothing offered':>17}")
    for policy in (quizloop, course_order, course_order_with_clearing, lowest_mastery):
        runs = [
            activities_to_target(*case[:2], policy)
            for case in learners_with_gaps(library, count, seed)
        ]
        lengths = [run or GIVE_UP_AFTER + 1 for run in runs]
        finish = fmean(length <= GIVE_UP_AFTER for length in lengths)
        print(
            f"  {policy.__name__:28}{finish:8.1%}{median(lengths):8.0f}"
            f"{quantiles(lengths, n=10)[-1]:6.0f}{runs.count(None):17}"
        )
    report_roots(library, count, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=Path, help="CSV of prerequisite_id,skill_id")
    parser.add_argument("--learners", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    graphs = {
        "A chain": layered_graph(depth=20, width=1, needs=1),
        "Layers with diamonds": layered_graph(depth=8, width=12, needs=2),
    }
    if options.edges:
        graphs = {str(options.edges): read_graph(options.edges), **graphs}
    for title, prerequisites in graphs.items():
        report(title, build_library(prerequisites), options.learners, options.seed)


if __name__ == "__main__":
    main()
