"""What a step may raise to control its retries. Any other error is retried with backoff."""

from collections.abc import Mapping
from typing import Any


class PermanentError(Exception):
    """Trying again cannot help, so the workflow fails at once."""


class RetryAfter(Exception):
    """Uses a retry like any error, but waits at least this long first."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class WaitForQuota(Exception):
    """Uses no retry. The workflow waits, with no worker or message, until its quota allows more.

    The step then runs again, and finds `saved` in its context under `SAVED`.
    """

    def __init__(self, message: str, saved: Mapping[str, Any]) -> None:
        super().__init__(message)
        self.saved = saved
