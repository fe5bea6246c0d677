"""What a step may raise to control its retries. Any other error is retried with backoff."""


class PermanentError(Exception):
    """Trying again cannot help, so the workflow fails at once."""


class RetryAfter(Exception):
    """Uses a retry like any error, but waits at least this long first."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds
