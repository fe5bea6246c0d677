from dataclasses import dataclass

from engines.quality_gate import GateLimits


@dataclass(frozen=True)
class ProductionSettings:
    max_draft_rounds: int = 3
    questions_per_quiz: int = 5
    templates_per_topic: int = 3
    review_poll_seconds: float = 600
    review_reminder_hours: float = 48


@dataclass(frozen=True)
class TrialSettings:
    # For how long learners join a trial, and for how long each is then followed.
    trial_days: float = 28
    trial_follow_up_days: float = 7


SECTIONS = (ProductionSettings, TrialSettings, GateLimits)
