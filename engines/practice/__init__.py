"""Chooses each step of a practice session: a question, a lesson, asking the teacher, or the end.

It keeps nothing between steps. The same `Situation` always gives the same step.

A session with no goal takes the first of these aims that has work to do: the skills of homework
that is due, the class's topics, reviews, skills that were begun, gaps, the first skill of the
course that is not probably known, and last the skills that are only inferred.

A skill on which the learner was sent to the teacher waits for three days, or until the teacher has
helped, and so does what builds on it. If there is nothing else, the waiting skills come back in
turn. A learner who is stuck begins other chapters at their start.
"""

from engines.practice.aims import learning_step
from engines.practice.placement import placement_step
from engines.practice.situation import Bank, Offer, PracticeRules, Situation, Step, StepType, Turn

__all__ = [
    "Bank",
    "Offer",
    "PracticeRules",
    "Situation",
    "Step",
    "StepType",
    "Turn",
    "learning_step",
    "placement_step",
]
