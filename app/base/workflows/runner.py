"""Runs one step for one cohort. It serves every type of workflow, and cohorts of any size."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from app.base.workflows import liveness
from app.base.workflows.chains import Chain
from app.base.workflows.checkpoints import (
    StepRun,
    continue_in_new_chain,
    lock_workflows,
    write_checkpoints,
)
from app.base.workflows.claim import after_chain, after_claim, claim
from app.base.workflows.definition import Run, Step, WorkflowType
from app.base.workflows.failures import retry_or_fail
from app.base.workflows.leases import Lease
from app.core.clock import now
from app.core.database import is_outage
from app.core.logs import log_context
from app.core.runtime import Runtime

log = logging.getLogger(__name__)

PAUSE = timedelta(seconds=1)
# A failure that took longer (a lock timeout, a time limit) would take as long again for each half.
HALVING_SECONDS = 4
# A process runs one quarantined workflow at a time, so that a crash points to that one.
QUARANTINE = threading.Lock()


def run_step(
    runtime: Runtime,
    kind: WorkflowType,
    step: Step,
    lease: Lease | None,
    task_id: str,
    celery_retries: int | None = None,
) -> Lease | None:
    """Without a lease, claim a cohort first. Returns the next task's lease; None ends the chain."""
    try:
        if lease is None:
            lease = claim(runtime, kind)
            after_claim(runtime, kind, lease)
        if lease is None:
            return None
        return StepRunner(runtime, StepRun(kind, step, lease, task_id, celery_retries)).run()
    except SQLAlchemyError as error:
        # Even a failure could not be stored. The workflow is not to blame, so it uses no retry.
        log.warning("The database is unavailable, so %s waits: %s", step.task, error)
        if lease:
            _postpone(runtime, StepRun(kind, step, lease, task_id, celery_retries))
        return None


def _postpone(runtime: Runtime, step_run: StepRun) -> None:
    retries = step_run.celery_retries or 0
    Chain(step_run.kind, step_run.step.name, step_run.lease, retries, now() + PAUSE).send(runtime)


@dataclass
class StepRunner:
    runtime: Runtime
    step_run: StepRun
    began: datetime = field(default_factory=now)
    began_monotonic: float = field(default_factory=time.monotonic)
    prepared: Any = None

    def run(self) -> Lease | None:
        step, lease = self.step_run.step, self.step_run.lease
        continuing: dict[str, list[str]] = {}
        with log_context(task=step.task, task_id=self.step_run.task_id, workflow_ids=lease.ids):
            log.debug("Step '%s' started.", step.name)
            try:
                continuing = {owner: ids for owner, ids in self._run_members().items() if ids}
            finally:
                if not continuing:
                    after_chain(self.runtime, self.step_run.kind)
        return replace(lease, members=continuing) if continuing else None

    def _run_members(self) -> dict[str, list[str]]:
        """Returns the workflows that continue, by organisation."""
        lease = self.step_run.lease
        if lease.quarantined:
            return self._run_in_quarantine()
        if self.step_run.step.prepare:
            return self._run_with_started_flag()
        return {owner: self._commit(owner, ids) for owner, ids in lease.members.items()}

    def _commit(self, organization_id: str, ids: Sequence[str]) -> list[str]:
        """Do the step's work and write its checkpoints, in one transaction."""
        step_run, kind = self.step_run, self.step_run.kind
        is_repeatable = kind.is_repeatable and kind.name_after(step_run.step) is not None
        try:
            with self.runtime.writing(organization_id, is_repeatable=is_repeatable) as db:
                if not (runs := lock_workflows(db, step_run, ids)):
                    return []
                runs[0].prepared = self.prepared
                outcomes = step_run.step.work(db, runs)
                return write_checkpoints(db, step_run, runs, outcomes, self.began)
        except Exception as error:
            if is_outage(error):
                raise
            # Handled outside this block, so that the traces of the halves do not include it.
            raised = error
        if len(ids) == 1:
            retry_or_fail(self.runtime, step_run, organization_id, ids[0], raised)
            return []
        # An error in a bulk statement names no workflow. Halve the cohort until that one is alone.
        halves = ids[: len(ids) // 2], ids[len(ids) // 2 :]
        if time.monotonic() - self.began_monotonic > HALVING_SECONDS:
            for half in halves:
                self._split_off(organization_id, half)
            return []
        return [id for half in halves for id in self._commit(organization_id, half)]

    def _split_off(self, organization_id: str, ids: Sequence[str]) -> None:
        """Give these their own chain and time limit, and free the worker for other cohorts."""
        with self.runtime.writing(organization_id) as db:
            if runs := lock_workflows(db, self.step_run, ids):
                same_step = {"next_step": self.step_run.step.name}
                continue_in_new_chain(db, self.step_run.kind, [run.id for run in runs], same_step)

    def _run_in_quarantine(self) -> dict[str, list[str]]:
        """If another has the lock, go back to the queue: it may hold the lock for minutes."""
        if not QUARANTINE.acquire(blocking=False):
            liveness.renew(self.runtime, self.step_run)
            _postpone(self.runtime, self.step_run)
            return {}
        try:
            return self._run_with_started_flag()
        finally:
            QUARANTINE.release()

    def _run_with_started_flag(self) -> dict[str, list[str]]:
        if not (run := liveness.set_started_flag(self.runtime, self.step_run)):
            return {}
        try:
            if not self._prepare(run):
                return {}
            return {run.organization_id: self._commit(run.organization_id, [run.id])}
        except SQLAlchemyError:
            liveness.clear_started_flag(self.runtime, self.step_run)
            raise

    def _prepare(self, run: Run) -> bool:
        try:
            if prepare := self.step_run.step.prepare:
                with liveness.renewing(self.runtime, self.step_run):
                    self.prepared = prepare(self.runtime, run)
        except Exception as error:
            if is_outage(error):
                raise
            retry_or_fail(self.runtime, self.step_run, run.organization_id, run.id, error)
            return False
        return True
