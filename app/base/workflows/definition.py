"""What a workflow is: a list of steps. A feature declares its own as `WORKFLOWS` in `steps.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

from app.core.features import feature_modules
from app.core.queues import Queue
from app.core.runtime import Db, Runtime

# The key in a context under which a step that goes through learners keeps its place: the last
# learner's id, or a list that starts with it. Erasure looks there, and may leave a list of one.
# No other part of a context, an output or a summary may name a learner.
CURSOR = "after"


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
    # Commit and run this step again, from the back of the queue: how a long job goes in pieces.
    AGAIN = auto()
    # Hold no worker and no message until `service.wake`.
    WAIT = auto()
    FINISH = auto()


@dataclass(slots=True)
class Outcome:
    # For the log, after "finished successfully."
    summary: str | None = None
    warnings: Sequence[str] = ()
    # Merged into the context. What stands under "progress" shows in the status.
    context: Mapping[str, Any] | None = None
    # The workflow's result, which shows in the status.
    output: Mapping[str, Any] | None = None
    # Where to go on: as `Then` says, or to the step with this name.
    then: Then | str = Then.NEXT
    # The checkpoint's name, where a step that is repeated wants to tell its rounds apart.
    label: str | None = None


@dataclass(frozen=True)
class Step:
    name: str
    # The Celery task, which holds the retry policy.
    task: str
    # Gets runs of one organisation and returns their outcomes, in order. It never commits.
    work: Callable[[Db, Sequence[Run]], Sequence[Outcome]]
    queue: Queue = Queue.JOBS
    # Whatever is slow or reaches outside. It runs first, in no transaction, under a renewed lease.
    prepare: Callable[[Runtime, Run], Any] | None = None


@dataclass(frozen=True)
class WorkflowType:
    name: str
    title: str
    id_prefix: str
    steps: Sequence[Step]
    in_cohorts: bool = False
    # Tidies up, in the transaction that cancels the workflow with this id.
    on_cancel: Callable[[Db, str], None] | None = None

    def index_of(self, step_name: str) -> int:
        return [step.name for step in self.steps].index(step_name)


def each(work: Callable[[Db, Run], Outcome]) -> Callable[[Db, Sequence[Run]], list[Outcome]]:
    """For a step that is written for one run."""
    return lambda db, runs: [work(db, run) for run in runs]


@cache
def workflow_types() -> dict[str, WorkflowType]:
    return {kind.name: kind for steps in feature_modules("steps") for kind in steps.WORKFLOWS}


def locate(task: str) -> tuple[WorkflowType, int]:
    for kind in workflow_types().values():
        for place, step in enumerate(kind.steps):
            if step.task == task:
                return kind, place
    raise LookupError(f"No workflow has a step with the task {task}.")
