"""Beat's scheduler."""

from celery import beat


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    """Keeps no state, and sleeps until a job is due."""

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery would wake 10 ms before each job, and use the processor until it is due."""
        return n
