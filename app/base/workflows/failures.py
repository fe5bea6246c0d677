"""What happens to a workflow whose step raised an error: a retry, a wait, or failure."""

import logging
import traceback
from datetime import timedelta

from sqlalchemy.exc import StatementError

from app.base.workflows import journal
from app.base.workflows.chains import Chain
from app.base.workflows.checkpoints import StepRun, lock_workflows
from app.base.workflows.definition import SAVED, Run
from app.base.workflows.errors import PermanentError, RetryAfter, WaitForQuota
from app.base.workflows.leases import Lease
from app.base.workflows.models import WorkflowContext
from app.base.workflows.states import Event, transition
from app.core.clock import now
from app.core.errors import NotFound
from app.core.runtime import Db, Runtime

log = logging.getLogger(__name__)

NOT_RETRIED = (PermanentError, NotFound)
LONGEST_WAIT_SECONDS = 3600


class StepFailed(Exception):
    """Makes Celery retry the task. The database already holds the count and the due time."""


def retry_or_fail(
    runtime: Runtime, step_run: StepRun, organization_id: str, id: str, error: Exception
) -> None:
    """Celery retries a workflow that is alone in its chain. One from a cohort gets a new chain."""
    step, lease = step_run.step, step_run.lease
    shown = error.orig if isinstance(error, StatementError) and error.orig else error
    cause = f"{type(shown).__name__}: {shown}"
    trace = "".join(traceback.format_exception(error))
    with runtime.writing(organization_id) as db:
        if not (runs := lock_workflows(db, step_run, [id])):
            return
        if isinstance(error, WaitForQuota):
            _wait_for_quota(db, runs[0], error)
            return
        used = runs[0].retry_count
        if used >= step.retries or isinstance(error, NOT_RETRIED):
            journal.give_up(db, step_run.kind, id, step.name, cause, trace, step_run.task_id)
            return
        backoff = step.backoff * 2**used
        asked = min(error.seconds, LONGEST_WAIT_SECONDS) if isinstance(error, RetryAfter) else 0
        wait = max(backoff, asked)
        due_at = now() + timedelta(seconds=wait)
        by_celery = lease.ids == [id] and step_run.celery_retries == used and wait == backoff
        if not by_celery:
            lease = Lease.new([(organization_id, id)], lease.quarantined)
            Chain(step_run.kind, step.name, lease, used + 1, due_at).send_on_commit(db)
        retry = {"retry_count": used + 1, "due_at": due_at, **lease.columns(db, due_at)}
        transition(db, [id], Event.STEP_FAIL, error_message=journal.storable(cause), **retry)
        message = f"Step '{step.name}' failed. {cause}. Retrying in {wait:g} s."
        journal.note(db, [id], "warn", message, trace, step_run.task_id)
        log.warning(message, extra={"workflow_id": id})
    if by_celery:
        raise StepFailed(cause)


def _wait_for_quota(db: Db, run: Run, wait: WaitForQuota) -> None:
    context = {**run.context, SAVED: wait.saved}
    db.upsert_many(
        WorkflowContext, [{"workflow_id": run.id, "context_json": context}], updated_at=now()
    )
    transition(db, [run.id], Event.QUOTA_USED_UP, error_message=str(wait), step_started_at=None)
    journal.note(db, [run.id], "info", str(wait))
