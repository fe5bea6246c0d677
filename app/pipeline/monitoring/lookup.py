"""Finds the workflows that someone may see."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select, true, union_all
from sqlalchemy.orm import aliased

from app.attempts.access import may_open_submission, sees_submission
from app.attempts.models import IS_QUIZ_WORK, Submission
from app.base.identity.actor import Actor, Role
from app.base.workflows.definition import workflow_types
from app.base.workflows.models import Workflow
from app.base.workflows.states import (
    BY_SUBMISSION,
    NOT_BY_SUBMISSION,
    UNFINISHED,
    Status,
    has_status,
)
from app.core.clock import latest_believable_time
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import constant, in_list
from app.courses.classes.access import course_ids_of


def need_workflow(db: Db, actor: Actor, workflow_id: str) -> Workflow:
    workflow = db.need(Workflow, workflow_id, "workflow")
    same = select(Workflow.id).filter_by(id=workflow_id)
    if actor.is_admin or db.scalar(same.where(_visible_to(actor, workflow.trigger_id))):
        return workflow
    raise NotFound("workflow", workflow_id)


def list_workflows(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Workflow]:
    rows = select(Workflow).where(*matching(Workflow, query, "trigger_id"))
    rows = rows.where(_visible_to(actor, query.get("trigger_id")))
    if actor.is_admin and query.get("status") in (None, Status.COMPLETED):
        # An answer in practice is listed only by another status, at which it may need an admin.
        in_practice = select(Submission.id).where(Submission.id == Workflow.trigger_id)
        rows = rows.where(~in_practice.where(~IS_QUIZ_WORK).exists())
    if query.get("status"):
        rows = rows.where(has_status(Status(query["status"])))
    if name := query.get("type"):
        rows = rows.where(Workflow.workflow_type == name)
        if name in workflow_types() and not workflow_types()[name].in_cohorts:
            rows = rows.where(NOT_BY_SUBMISSION)
    return paginate(db, rows, Workflow.id, query, newest_first=True)


def count_unfinished(db: Db, type_name: str | None = None) -> Sequence[Row[str, int, datetime]]:
    """For each status: how many workflows have it, and when the oldest was created."""
    counts = select(Workflow.status, func.count(), func.min(Workflow.created_at))
    if type_name is not None:
        counts = counts.where(Workflow.workflow_type == type_name)
    return db.execute(counts.where(has_status(*UNFINISHED)).group_by(Workflow.status)).all()


def last_started_at(db: Db, type_name: str) -> datetime | None:
    """Ignores a workflow that was started while the clock was wrongly ahead."""
    times = select(Workflow.created_at).where(Workflow.created_at <= latest_believable_time())
    times = times.where(Workflow.workflow_type == type_name, NOT_BY_SUBMISSION)
    return db.scalar(times.order_by(Workflow.id.desc()).limit(1))


def _visible_to(actor: Actor, trigger_id: str | None) -> ColumnElement[bool]:
    """A union of indexed queries, so that no list reads all of the school's workflows."""
    if actor.role is Role.VOLUNTEER:
        return (Workflow.workflow_type == "content_review") & NOT_BY_SUBMISSION
    if actor.is_admin and trigger_id is None:
        return true()
    handed_in = select(Submission.workflow_id).where(
        sees_submission(actor)
        if trigger_id is None
        else (Submission.id == trigger_id) & may_open_submission(actor)
    )
    if actor.role is Role.STUDENT:
        return Workflow.id.in_(handed_in)
    other = aliased(Workflow)
    others = select(other.id).where(other.trigger_type != constant(BY_SUBMISSION))
    if not actor.is_admin:
        others = others.where(other.course_id.in_(course_ids_of(actor)))
    return in_list(Workflow.id, union_all(handed_in, others))
