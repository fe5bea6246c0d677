"""Finds the workflows that someone may see."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, select, true, union_all
from sqlalchemy.orm import aliased

from app.attempts.access import may_open_submission, sees_submission
from app.attempts.models import Submission
from app.base.identity.actor import Actor, Role
from app.base.workflows.definition import workflow_types
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status, has_status
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import constant
from app.courses.classes.access import course_ids_of

SUBMISSION = constant("submission")
# Lets a query use the small index of the other workflows.
NOT_BY_SUBMISSION = Workflow.trigger_type != SUBMISSION


def need_workflow(db: Db, actor: Actor, workflow_id: str) -> Workflow:
    workflow = db.need(Workflow, workflow_id, "workflow")
    same = select(Workflow.id).filter_by(id=workflow_id)
    if actor.is_admin or db.scalar(same.where(_visible_to(actor, workflow.trigger_id))):
        return workflow
    raise NotFound("workflow", workflow_id)


def list_workflows(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Workflow]:
    rows = select(Workflow).where(*matching(Workflow, query, "trigger_id"))
    rows = rows.where(_visible_to(actor, query.get("trigger_id")))
    if query.get("status"):
        rows = rows.where(has_status(Status(query["status"])))
    if name := query.get("type"):
        rows = rows.where(Workflow.workflow_type == name)
        if name in workflow_types() and not workflow_types()[name].in_cohorts:
            rows = rows.where(NOT_BY_SUBMISSION)
    return paginate(db, rows, Workflow.id, query, newest_first=True)


def _visible_to(actor: Actor, trigger_id: str | None) -> ColumnElement[bool]:
    """As a list of ids, each part of which has an index: no one's list reads the whole school's."""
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
    others = select(other.id).where(other.trigger_type != SUBMISSION)
    if not actor.is_admin:
        others = others.where(other.course_id.in_(course_ids_of(actor)))
    return Workflow.id.in_(union_all(handed_in, others))
