from dataclasses import dataclass

from app.core.settings import AtLeastOne


@dataclass(frozen=True)
class WebhookSettings:
    webhook_max_endpoints: int = 10
    # Calls to one receiver at a time.
    webhook_concurrency: AtLeastOne = 16
    webhook_attempts: int = 9
    # The wait after the first failure. Each later one is four times as long.
    webhook_backoff_seconds: float = 5
    # The longest pause between calls to a receiver that is down.
    webhook_rest_seconds: float = 60
    webhook_poll_seconds: float = 2


SECTIONS = (WebhookSettings,)
