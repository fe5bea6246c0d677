"""Asking for a term's report cards, and reading them. The work itself is in `steps`."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.workflows import service as workflows
from app.base.workflows.models import Workflow
from app.base.workflows.states import NOT_BY_SUBMISSION
from app.core.errors import Conflict
from app.core.paging import Page, paginate_list
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_class
from app.courses.classes.register import student_names
from app.features.report_cards.models import ReportCard
from app.features.report_cards.steps import REPORT_GENERATION
from app.features.term_marks.terms import list_terms, lock_terms, term_named
from engines.messages import Message

BEING_MADE = Message("cards_being_made", "These cards are being made. Wait until they are ready.")


def start_cards(
    db: Db, actor: Actor, class_id: str, term_id: str, language: str | None = None
) -> str:
    """Start to make a new set in place of the term's last one, and return the workflow's id."""
    room, key = need_class(db, actor, class_id), _key(class_id, term_id)
    workflows.cancel_if_failed(db, actor, REPORT_GENERATION.name, key)
    term_named(lock_terms(db, room), term_id)
    workflow_id = workflows.start(
        db,
        REPORT_GENERATION.name,
        "manual",
        class_id,
        course_id=room.course_id,
        exclusive_key=key,
        input={"term_id": term_id, "language": language},
    )
    if not workflow_id:
        raise Conflict(BEING_MADE)
    return workflow_id


def latest_workflow_id(db: Db, class_id: str, term_id: str) -> str | None:
    sets = select(Workflow.id).filter_by(workflow_type=REPORT_GENERATION.name)
    own = sets.where(NOT_BY_SUBMISSION, Workflow.exclusive_key == _key(class_id, term_id))
    return db.scalar(own.order_by(Workflow.id.desc()).limit(1))


def list_cards(
    db: Db, actor: Actor, class_id: str, term_id: str, query: Mapping[str, Any]
) -> Page[ReportCard]:
    """The cards of the class's present students, in the order of the register."""
    term_named(list_terms(db, actor, class_id), term_id)
    own = {"class_id": class_id, "term_id": term_id}
    made = set(db.scalars(select(ReportCard.student_id).filter_by(**own)))
    only = [query["student_id"]] if "student_id" in query else None
    ids = [id for id in student_names(db, class_id, only) if id in made]
    page = paginate_list(ids, str, query)
    rows = select(ReportCard).filter_by(**own).where(in_list(ReportCard.student_id, page.items))
    cards = {row.student_id: row for row in db.scalars(rows)}
    # A new set may have deleted some since they were listed.
    return page.with_items([cards[id] for id in page.items if id in cards])


def _key(class_id: str, term_id: str) -> str:
    return f"{class_id}/{term_id}"
