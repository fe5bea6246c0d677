"""Takes an erased learner's id out of the workflows that serve many learners, such as a regrade.

Such a workflow holds an id in two places: its cursor, and the text of an error.
"""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, or_, select

from app.base.identity.models import User
from app.base.workflows.definition import CURSOR
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowLog
from app.base.workflows.states import BACKLOG, NOT_BY_SUBMISSION, has_status
from app.core.runtime import Db

ERASED = "[erased]"


def lock_shared_workflows(db: Db) -> None:
    """Waits for a step that is under way, since it may yet write the learner's id as its cursor."""
    working = select(Workflow.id).where(NOT_BY_SUBMISSION, has_status(*BACKLOG))
    db.execute(working.order_by(Workflow.id).with_for_update(key_share=True))


def remove_mentions(db: Db, student_id: str) -> None:
    _move_cursors(db, student_id)
    _redact(db, student_id, Workflow, ["error_message"])
    _redact(db, student_id, WorkflowLog, ["message", "trace"])


def _move_cursors(db: Db, student_id: str) -> None:
    """Point each cursor at the previous user, so that the workflow repeats and skips nobody."""
    previous = db.scalar(select(func.max(User.id)).where(User.id < student_id)) or ""
    contexts = select(WorkflowContext).join_from(WorkflowContext, Workflow).where(NOT_BY_SUBMISSION)
    for context in db.scalars(contexts).all():
        cursor = context.context_json.get(CURSOR)
        if cursor == student_id:
            context.context_json = context.context_json | {CURSOR: previous}
        elif isinstance(cursor, list) and cursor[:1] == [student_id]:
            context.context_json = context.context_json | {CURSOR: [previous]}


def _redact(db: Db, student_id: str, model: Any, columns: Sequence[str]) -> None:
    rows = select(model) if model is Workflow else select(model).join_from(model, Workflow)
    named = or_(*(getattr(model, name).contains(student_id, autoescape=True) for name in columns))
    whole_id = re.compile(rf"(?<!\w){re.escape(student_id)}(?!\w)")
    for row in db.scalars(rows.where(NOT_BY_SUBMISSION, named)).all():
        for name in columns:
            if text := getattr(row, name):
                setattr(row, name, whole_id.sub(ERASED, text))
