from dataclasses import dataclass

from app.core.broker import Queue


@dataclass(frozen=True)
class HostingSettings:
    # Requests in flight per web process. Those that arrive together share one commit.
    web_threads: int = 16
    job_threads: int = 2
    model_threads: int = 4
    webhook_threads: int = 8

    def threads_for(self, queue: Queue) -> int:
        threads = {
            Queue.JOBS: self.job_threads,
            Queue.MODELS: self.model_threads,
            Queue.WEBHOOKS: self.webhook_threads,
        }
        return threads[queue]


SECTIONS = (HostingSettings,)
