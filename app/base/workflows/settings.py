from dataclasses import dataclass

from app.core.settings import AtLeastOne


@dataclass(frozen=True)
class WorkflowSettings:
    # The most submissions that one chain carries.
    cohort_size: AtLeastOne = 200
    # The longest that a busy system waits for a cohort to fill.
    linger_seconds: float = 0.2
    lease_seconds: float = 8
    reconcile_seconds: float = 2
    # After this many lost leases a cohort is split. A workflow that is then alone is quarantined.
    suspect_after_lost_leases: int = 2
    # A quarantined workflow fails when a worker has crashed this many times in the same step.
    max_crashes: int = 3


SECTIONS = (WorkflowSettings,)
