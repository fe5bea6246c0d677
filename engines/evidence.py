"""How much one graded answer says about what a learner knows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EvidenceRules:
    too_fast_seconds: float = 1.5
    too_fast_weight: float = 0.2
    repeat_window_hours: float = 24.0
    repeat_weight: float = 0.3


@dataclass(slots=True)
class Evidence:
    """One answer. `outcome` is its score over its points and `weight` its trust, both 0 to 1."""

    question_id: str
    skill_ids: tuple[str, ...]
    outcome: float
    weight: float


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


def weigh(seconds: float | None, met_recently: bool, rules: EvidenceRules) -> float:
    """A hasty answer may be a guess, and a repeated one may be known by heart."""
    weight = rules.too_fast_weight if is_too_fast(seconds, rules) else 1.0
    return min(weight, rules.repeat_weight) if met_recently else weight
