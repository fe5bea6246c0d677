from dataclasses import dataclass

from engines.content_health import HealthLimits
from engines.share import Share


@dataclass(frozen=True)
class EvolutionSettings:
    sweep_window_days: int = 30
    sweep_every_hours: float = 24
    # This many new events bring the next sweep forward.
    sweep_after_events: int = 5000
    # How often beat checks whether a sweep is due.
    sweep_check_seconds: float = 300
    # A learner who has been silent on an activity for this long has given it up.
    abandoned_after_hours: float = 24
    # The most that one learner adds to a mean: in hints, and in multiples of the expected time.
    max_hints_per_learner: int = 10
    max_times_expected_seconds: float = 4
    max_proposals_per_sweep: int = 5
    evolution_cooldown_days: float = 14
    new_learners_after_rejection: int = 10
    # A skill lacks material if practice sent this many to the teacher, and this share of all.
    shortage_min_learners: int = 3
    shortage_min_share: Share = 0.1
    # For how long after its publication a revision is compared with the one before.
    revision_follow_up_days: int = 90


SECTIONS = (EvolutionSettings, HealthLimits)
