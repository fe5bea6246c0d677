"""What a learner's answers say about each skill, and the chance that they know it.

Each skill keeps its own evidence, as `support`. `propagation` weighs that with the graph.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from math import log
from operator import or_

from engines.evidence import Evidence
from engines.mastery import SkillState
from engines.prediction import trim
from engines.propagation import Chances, propagate
from engines.skill_graph import SkillGraph

SLIP = 0.1
# Even with nothing to choose from, some questions can be answered without the skill.
LEAST_GUESS, MOST_GUESS = 0.2, 0.6
# What earlier answers can still count for when new ones come, since people learn and forget.
LEAST_KEPT, MOST_KEPT = -3.5, 4.5
HALF_LIFE_SECONDS = 60 * 86_400
MOST_SUPPORT = 15.0
# With this much support, a skill is taken as known unless a skill beside it is in doubt.
SURE = 3.0
# With this chance, a skill is probably known, and is not asked about for the sake of another.
SETTLED = 0.8


def record_attempt(skill: SkillState, answers: Sequence[Evidence], at: float) -> None:
    """Add one attempt's answers to the skill's support. Call it before mastery notes the time."""
    kept, added = _within(skill.support, LEAST_KEPT, MOST_KEPT), 0.0
    for answer in answers:
        if_right, if_wrong = _log_ratios(answer.guess)
        added += answer.outcome * answer.weight * if_right + (1 - answer.outcome) * if_wrong
        if answer.after_lesson:
            kept, skill.learned_here = max(kept, 0.0), True
    if kept == LEAST_KEPT and added > 0:
        skill.learned_here = True
    kept *= 0.5 ** ((at - skill.last_quiz_at) / HALF_LIFE_SECONDS)
    skill.support = trim(_within(kept + added, -MOST_SUPPORT, MOST_SUPPORT))


@lru_cache(maxsize=256)
def _log_ratios(guess: float) -> tuple[float, float]:
    guess = _within(guess, LEAST_GUESS, MOST_GUESS)
    return log((1 - SLIP) / guess), log(SLIP / (1 - guess))


def _within(value: float, least: float, most: float) -> float:
    return least if value < least else most if value > most else value


def infer(
    skills: Mapping[str, SkillState], graph: SkillGraph, unmet: Iterable[str] = ()
) -> dict[str, Chances]:
    """Find the chances of the skills that are in doubt, and of `unmet` ones, in order of rank.

    The cost follows these skills and not the course. A met skill that is left out is known.
    """
    doubtful, sure = list(unmet), list[str]()
    for name, skill in skills.items():
        if name in graph.rank:
            (doubtful if skill.support < SURE else sure).append(name)
    wanted = graph.set_of(doubtful)
    if sure:
        beside = reduce(or_, map(graph.beside.__getitem__, doubtful), 0)
        wanted |= graph.set_of(sure) & (beside | ~graph.beneath(sure))
    return propagate(graph.within(wanted), skills)


def chances_of_all(skills: Mapping[str, SkillState], graph: SkillGraph) -> dict[str, float]:
    """The chance of knowing each skill of the course, with or without answers."""
    return {name: own.known for name, own in infer(skills, graph, graph.skills).items()}
