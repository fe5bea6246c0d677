from dataclasses import dataclass, field

from app.core.queues import Queue
from app.core.settings import AtLeastOne


@dataclass(frozen=True)
class HostingSettings:
    # Requests that a web process works on at once. Saves and the API's hand-ins need no thread.
    web_threads: AtLeastOne = 32
    job_threads: AtLeastOne = 2
    model_threads: AtLeastOne = 4
    # Receivers that are called at one time. A thread is made only when one is needed.
    webhook_threads: AtLeastOne = 100
    # After SIGTERM, running work gets this long. Interrupted work resumes from its checkpoint.
    shutdown_seconds: float = 8
    # A file that a worker or beat touches every few seconds while it is healthy.
    heartbeat_file: str = ""

    def threads_for(self, queue: Queue) -> int:
        threads = {
            Queue.JOBS: self.job_threads,
            Queue.MODELS: self.model_threads,
            Queue.WEBHOOKS: self.webhook_threads,
        }
        return threads[queue]


@dataclass(frozen=True)
class FlowerSettings:
    flower_user: str = "operator"
    # If this is not set, a password is generated and kept in the data folder.
    flower_password: str = field(default="", repr=False)
    flower_max_tasks: int = 10_000


SECTIONS = (HostingSettings, FlowerSettings)
