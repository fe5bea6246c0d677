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
    # After this many lost leases a workflow is a suspect, and runs alone.
    suspect_after_lost_leases: int = 2
    # A suspect fails when its worker has died under it this many times at one step.
    max_crashes: int = 3


SECTIONS = (WorkflowSettings,)
