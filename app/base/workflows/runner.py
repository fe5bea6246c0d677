"""Runs one step for one cohort. Every workflow type, and a cohort of any size, comes this way."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from app.base.workflows import leases
from app.base.workflows.chains import Ticket, launch, relaunch
from app.base.workflows.checkpoints import StepRun, hold, record
from app.base.workflows.claim import call_the_next, claim
from app.base.workflows.definition import Run, locate
from app.base.workflows.failures import RetryPolicy, fail
from app.base.workflows.states import Event, transition
from app.core.clock import now
from app.core.database import is_outage
from app.core.logs import about
from app.core.runtime import Runtime

log = logging.getLogger(__name__)

PAUSE = timedelta(seconds=1)
OUTAGE_PATIENCE_SECONDS = 20
# A failure that took longer (a lock timeout, a time limit) would take as long for each half.
HALVING_SECONDS = 4

# With one suspect at a time in a process, a death under a mark points at one workflow.
ONE_SUSPECT = threading.Lock()


def run_step(
    runtime: Runtime, task: str, task_id: str, ticket: Ticket | None, policy: RetryPolicy
) -> Ticket | None:
    """Without a ticket, claim a cohort. Returns the next task's ticket; None ends the chain."""
    kind, place = locate(task)
    # With SQLite's one writer, more cohorts in flight would only make each wait for the others.
    one_at_a_time = kind.in_cohorts and runtime.database.is_sqlite
    try:
        if ticket is None:
            ticket = claim(runtime, kind)
            if ticket is None or not one_at_a_time:
                call_the_next(runtime, kind)
            if ticket is None:
                return None
        with about(task=task, task_id=task_id, workflow_ids=ticket.ids):
            log.debug("Step '%s' started.", kind.steps[place].name)
            onward = None
            try:
                onward = StepRunner(runtime, StepRun(kind, place, ticket, task_id), policy).run()
            finally:
                if one_at_a_time and onward is None:
                    call_the_next(runtime, kind)
            return onward
    except SQLAlchemyError as error:
        # Not even a failure could be written down. That is nobody's fault and uses no retry.
        log.warning("The database is unavailable, so %s waits: %s", task, error)
        if ticket:
            retries = policy.retries_so_far or 0
            relaunch(runtime, kind, place, ticket, retries, now() + PAUSE)
        return None


@dataclass
class StepRunner:
    runtime: Runtime
    turn: StepRun
    policy: RetryPolicy
    began: datetime = field(default_factory=now)
    began_monotonic: float = field(default_factory=time.monotonic)
    prepared: Any = None

    def run(self) -> Ticket | None:
        ticket = self.turn.ticket
        if ticket.suspect:
            onward = self._as_the_one_suspect()
        elif self.turn.step.prepare:
            onward = self._under_a_mark()
        else:
            onward = {owner: self._commit(owner, ids) for owner, ids in ticket.members.items()}
        members = {owner: ids for owner, ids in onward.items() if ids}
        return replace(ticket, members=members) if members else None

    def _commit(self, organization_id: str, ids: Sequence[str]) -> list[str]:
        """The step and its checkpoints, in one transaction. Returns who goes on."""
        try:
            with self.runtime.writing(organization_id) as db:
                if not (runs := hold(db, self.turn, ids)):
                    return []
                runs[0].prepared = self.prepared
                return record(db, self.turn, runs, self.turn.step.work(db, runs), self.began)
        except Exception as error:
            if is_outage(error):
                raise
            # Dealt with outside this block, so that the halves' traces stand alone.
            raised = error
        if len(ids) == 1:
            fail(self.runtime, self.turn, self.policy, (organization_id, ids[0]), raised)
            return []
        # A bulk error names no member, so halve the cohort until the one that raises is alone.
        halves = ids[: len(ids) // 2], ids[len(ids) // 2 :]
        if time.monotonic() - self.began_monotonic > HALVING_SECONDS:
            for half in halves:
                self._split_off(organization_id, half)
            return []
        return [id for half in halves for id in self._commit(organization_id, half)]

    def _split_off(self, organization_id: str, ids: Sequence[str]) -> None:
        """These get a chain and a time limit of their own, and other cohorts get the worker."""
        with self.runtime.writing(organization_id) as db:
            if runs := hold(db, self.turn, ids):
                ticket = Ticket.new((organization_id, run.id) for run in runs)
                transition(db, ticket.ids, Event.STEP_SUCCESS, **ticket.lease(db))
                launch(db, self.turn.kind, self.turn.place, ticket)

    def _as_the_one_suspect(self) -> dict[str, list[str]]:
        """It waits in the queue, not here: the other may be a model call, and this the grader."""
        runtime, turn = self.runtime, self.turn
        if not ONE_SUSPECT.acquire(blocking=False):
            leases.renew(runtime, turn)
            retries = self.policy.retries_so_far or 0
            relaunch(runtime, turn.kind, turn.place, turn.ticket, retries, now() + PAUSE)
            return {}
        try:
            return self._under_a_mark()
        finally:
            ONE_SUSPECT.release()

    def _under_a_mark(self) -> dict[str, list[str]]:
        if not (run := leases.mark_started(self.runtime, self.turn)):
            return {}
        try:
            ready = self._prepare(run)
            return {
                run.organization_id: self._commit(run.organization_id, [run.id]) if ready else []
            }
        except SQLAlchemyError:
            self._outlast_the_outage()
            raise

    def _prepare(self, run: Run) -> bool:
        try:
            if prepare := self.turn.step.prepare:
                with leases.renewing(self.runtime, self.turn):
                    self.prepared = prepare(self.runtime, run)
        except Exception as error:
            if is_outage(error):
                raise
            fail(self.runtime, self.turn, self.policy, (run.organization_id, run.id), error)
            return False
        return True

    def _outlast_the_outage(self) -> None:
        """A mark left standing would read as a crash, and this worker is alive."""
        for _ in range(OUTAGE_PATIENCE_SECONDS):
            with suppress(SQLAlchemyError):
                leases.clear_mark(self.runtime, self.turn)
                return
            time.sleep(1)
