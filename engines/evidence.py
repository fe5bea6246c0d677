"""How much one graded answer says about what a learner knows."""

from dataclasses import dataclass

from engines.share import Share

# The chance of a lucky guess where the question is not known: that of one choice among four.
USUAL_GUESS = 0.25


@dataclass(frozen=True)
class EvidenceRules:
    too_fast_seconds: float = 1.5
    too_fast_weight: Share = 0.2
    repeat_window_hours: float = 24.0
    repeat_weight: Share = 0.3
    # If the learner has seen the key, an answer has no weight for this many days, then a low one.
    key_remembered_days: float = 7.0
    key_seen_weight: Share = 0.2
    # Each hint that the learner opened multiplies the weight by this.
    hint_weight: Share = 0.5


@dataclass(slots=True)
class Evidence:
    """One answer. `outcome` is its score over its points, from 0 to 1.

    `weight`, also from 0 to 1, is how far a right answer is trusted. It never excuses a wrong one.
    """

    question_id: str
    skill_ids: tuple[str, ...]
    outcome: float
    weight: float
    # The learner had been shown this question's key before they answered.
    key_seen: bool = False
    # The chance of a right answer by luck alone.
    guess: float = USUAL_GUESS
    # The question has variables, so it is a different question each time.
    varies: bool = False
    # It is the first answer on its skill since a lesson, or since the learner was sent for help.
    after_lesson: bool = False


def seconds_spent(
    own: float | None, quiz_seconds: float | None, question_count: int
) -> float | None:
    """The answer's own time, else an equal share of the quiz's, else None.

    A negative time comes from a clock that is ahead of ours. It is unknown, not fast.
    """
    if own is not None and own >= 0:
        return own
    if quiz_seconds is not None and quiz_seconds >= 0 and question_count > 0:
        return quiz_seconds / question_count
    return None


def is_too_fast(seconds: float | None, rules: EvidenceRules) -> bool:
    return seconds is not None and seconds < rules.too_fast_seconds


def weigh(
    seconds: float | None,
    met_recently: bool,
    rules: EvidenceRules,
    days_since_key: float | None = None,
    hints: int = 0,
) -> float:
    """Return how far to trust a right answer, which may be guessed, memorised or copied.

    `days_since_key` is None if the learner has not been shown the question's key.
    """
    weight = rules.too_fast_weight if is_too_fast(seconds, rules) else 1.0
    weight = min(weight, rules.hint_weight**hints)
    if met_recently:
        weight = min(weight, rules.repeat_weight)
    if days_since_key is None:
        return weight
    return 0.0 if days_since_key < rules.key_remembered_days else min(weight, rules.key_seen_weight)
