"""What a workflow is: a list of steps. A feature declares its own as `WORKFLOWS` in `steps.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

from app.core.features import feature_modules
from app.core.queues import Queue
from app.core.runtime import Db, Runtime

# A step that goes through many learners stores how far it has come under this context key: the
# last learner's id, or a list that starts with it. Erasure looks only there, and may leave a list
# of one item. So no other part of a context, an output or a summary may name a learner.
CURSOR = "after"
# The context key of what a step had done when it had to wait. Its checkpoint removes it.
SAVED = "saved"


@dataclass(slots=True)
class Run:
    """One workflow, as a step sees it."""

    id: str
    organization_id: str
    trigger_id: str
    input: Mapping[str, Any]
    context: Mapping[str, Any]
    retry_count: int
    checkpoints: int
    # What the step's `prepare` returned.
    prepared: Any = None


class Then(Enum):
    NEXT = auto()
    # Commit, and run this step again from the back of the queue. Long jobs run in pieces this way.
    AGAIN = auto()
    # Wait for `service.wake`, with no worker and no message.
    WAIT = auto()
    FINISH = auto()


@dataclass(slots=True)
class Outcome:
    # For the log, after "finished successfully."
    summary: str | None = None
    warnings: Sequence[str] = ()
    # Merged into the context. The value under "progress" is shown in the status.
    context: Mapping[str, Any] | None = None
    # The workflow's result, which is shown in the status.
    output: Mapping[str, Any] | None = None
    # What happens next: one of `Then`, or the name of a step to go to.
    then: Then | str = Then.NEXT
    # The checkpoint's name, if a step that repeats wants to tell its rounds apart.
    label: str | None = None


@dataclass(frozen=True)
class Step:
    # Workflows store this name, so renaming a step needs a migration.
    name: str
    # The name of its Celery task.
    task: str
    # Gets runs of one organisation and returns their outcomes, in order. It never commits.
    work: Callable[[Db, Sequence[Run]], Sequence[Outcome]]
    queue: Queue = Queue.JOBS
    # Slow work, or a call to another system. It runs before `work`, outside any transaction.
    prepare: Callable[[Runtime, Run], Any] | None = None
    retries: int = 3
    # Seconds before the first retry. The wait doubles for each retry after it.
    backoff: int = 2
    # Seconds. Only worker processes can enforce it, because a thread cannot be interrupted.
    timeout: int | None = None


@dataclass(frozen=True)
class WorkflowType:
    name: str
    title: str
    id_prefix: str
    steps: Sequence[Step]
    in_cohorts: bool = False
    # Its steps are cheap and act only on the database. So only the last must wait for the disk:
    # if a crash of the database undoes the others, the reconciler has them run again.
    is_repeatable: bool = False
    # Cleans up, in the transaction that cancels the workflow with this id.
    on_cancel: Callable[[Db, str], None] | None = None

    def steps_before(self, next_step: str | None) -> Sequence[Step]:
        """`next_step` is a step's name, or None after the last step."""
        return self.steps[: self._index_of(next_step)]

    def steps_from(self, next_step: str | None) -> Sequence[Step]:
        return self.steps[self._index_of(next_step) :]

    def name_after(self, step: Step) -> str | None:
        return next((later.name for later in self.steps_from(step.name)[1:]), None)

    def _index_of(self, step_name: str | None) -> int:
        return [*(step.name for step in self.steps), None].index(step_name)


def each(work: Callable[[Db, Run], Outcome]) -> Callable[[Db, Sequence[Run]], list[Outcome]]:
    """Turn a function of one run into a step's `work`."""
    return lambda db, runs: [work(db, run) for run in runs]


@cache
def workflow_types() -> dict[str, WorkflowType]:
    return {kind.name: kind for steps in feature_modules("steps") for kind in steps.WORKFLOWS}
