"""Writes unusual events to a workflow's log: a retry, a failure, a resume, a lost lease."""

import logging
from collections.abc import Iterable

from app.base.webhooks.outbox import emit
from app.base.workflows.definition import WorkflowType
from app.base.workflows.models import WorkflowLog
from app.base.workflows.states import Event, transition
from app.core.clock import new_id
from app.core.fields import UNSTORABLE
from app.core.runtime import Db

log = logging.getLogger(__name__)

MAX_MESSAGE = 2_000
MAX_TRACE = 20_000


def note(
    db: Db,
    ids: Iterable[str],
    level: str,
    message: str,
    trace: str | None = None,
    task_id: str | None = None,
) -> None:
    db.insert_many(
        WorkflowLog,
        [{"id": new_id("log"), "workflow_id": id} for id in ids],
        level=level,
        message=storable(message),
        trace=trace and UNSTORABLE.sub("?", trace[-MAX_TRACE:]),
        task_id=task_id,
    )


def give_up(
    db: Db,
    kind: WorkflowType,
    id: str,
    step_name: str,
    cause: str,
    trace: str | None = None,
    task_id: str | None = None,
) -> None:
    transition(db, [id], Event.GIVE_UP, error_message=storable(cause), step_started_at=None)
    note(db, [id], "error", f"Step '{step_name}' failed. {cause}", trace, task_id)
    emit(db, "workflow.failed", [{"workflow_id": id, "type": kind.name, "step": step_name}])
    log.error("Workflow %s failed at '%s': %s", id, step_name, cause, extra={"workflow_id": id})


def storable(message: str) -> str:
    return UNSTORABLE.sub("?", message[:MAX_MESSAGE])
