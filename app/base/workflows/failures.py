"""What happens to a workflow whose step raised: a retry with backoff, or the end."""

import logging
import traceback
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.exc import StatementError

from app.base.workflows import journal
from app.base.workflows.chains import Ticket, launch
from app.base.workflows.checkpoints import StepRun, hold
from app.base.workflows.errors import PermanentError, RetryAfter
from app.base.workflows.states import Event, transition
from app.core.clock import now
from app.core.errors import NotFound
from app.core.runtime import Runtime

log = logging.getLogger(__name__)

CANNOT_PASS = (PermanentError, NotFound)
LONGEST_WAIT_SECONDS = 3600


class StepFailed(Exception):
    """Raised for Celery to retry the task. SQL already holds the count and the due time."""


@dataclass(frozen=True)
class RetryPolicy:
    limit: int
    backoff: float
    # How often Celery has retried this message. None if a retry would not carry the ticket.
    retries_so_far: int | None


def fail(
    runtime: Runtime, turn: StepRun, policy: RetryPolicy, member: tuple[str, str], error: Exception
) -> None:
    """A workflow with a chain to itself retries in it. One from a cohort is split off."""
    organization_id, id = member
    shown = error.orig if isinstance(error, StatementError) and error.orig else error
    cause = f"{type(shown).__name__}: {shown}"
    trace = "".join(traceback.format_exception(error))
    with runtime.writing(organization_id) as db:
        if not (runs := hold(db, turn, [id])):
            return
        used = runs[0].retry_count
        if used >= policy.limit or isinstance(error, CANNOT_PASS):
            journal.give_up(db, turn.kind, id, turn.step.name, cause, trace, turn.task_id)
            return
        backoff = policy.backoff * 2**used
        asked = min(error.seconds, LONGEST_WAIT_SECONDS) if isinstance(error, RetryAfter) else 0
        wait = max(backoff, asked)
        due_at = now() + timedelta(seconds=wait)
        in_place = turn.ticket.ids == [id] and policy.retries_so_far == used and wait == backoff
        ticket = turn.ticket if in_place else Ticket.new([member], turn.ticket.suspect)
        retry = {"retry_count": used + 1, "due_at": due_at, **ticket.lease(db, due_at)}
        transition(db, [id], Event.STEP_FAIL, error_message=journal.storable(cause), **retry)
        message = f"Step '{turn.step.name}' failed. {cause}. Retrying in {wait:g} s."
        journal.note(db, [id], "warn", message, trace, turn.task_id)
        log.warning(message, extra={"workflow_id": id})
        if not in_place:
            launch(db, turn.kind, turn.place, ticket, used + 1, due_at)
    if in_place:
        raise StepFailed(cause)
