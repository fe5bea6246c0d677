"""A Celery task for each step of each workflow, with the retry policy that the step declares."""

from dataclasses import asdict
from typing import Any

import msgspec
from celery import shared_task

from app.base.workflows.definition import Step, WorkflowType, workflow_types
from app.base.workflows.failures import StepFailed
from app.base.workflows.leases import Lease
from app.base.workflows.runner import run_step
from app.core.runtime import process_runtime

# A step is interrupted at its timeout. If it still runs this much later, its process is killed.
GRACE_SECONDS = 15


def step_task(kind: WorkflowType, step: Step) -> Any:
    def run(task: Any, sent_lease: dict[str, Any] | None) -> dict[str, Any] | None:
        request = task.request
        lease = msgspec.convert(sent_lease, Lease) if sent_lease else None
        retries = request.retries if lease else None
        if lease := run_step(process_runtime(), kind, step, lease, request.id, retries):
            return asdict(lease)
        # No workflow continues, so the rest of the chain is dropped.
        request.chain = None
        return None

    return shared_task(
        run,
        name=step.task,
        bind=True,
        autoretry_for=(StepFailed,),
        max_retries=step.retries,
        retry_backoff=step.backoff,
        retry_jitter=False,
        soft_time_limit=step.timeout,
        time_limit=step.timeout and step.timeout + GRACE_SECONDS,
    )


STEP_TASKS = [step_task(kind, step) for kind in workflow_types().values() for step in kind.steps]
