"""What a teacher sees of the grades that go to the LMS, and how they send them again."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.webhooks import leases
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_active_class, need_class
from app.courses.classes.register import student_names
from app.features.lms_grades import outbox
from app.features.lms_grades.models import Grade, Gradebook, Passback, Status
from app.features.lti.gradebooks import STUDENTS, catch_up_activity, scores_go_to
from app.features.lti.models import Context, Member, ResourceLink

STATUSES = Prepared(
    select(Passback.link_id, Passback.student_id, Passback.status).where(
        in_list(Passback.link_id, "links")
    )
)


class Cell(NamedTuple):
    """One student's place under one activity in the LMS."""

    link_id: str
    student_id: str
    status: str
    quiz_id: str
    student_name: str

    @property
    def key(self) -> str:
        return f"{self.link_id}/{self.student_id}"


@dataclass(frozen=True, slots=True)
class GradeState:
    cell: Cell
    grade: Grade = field(default_factory=Grade)
    error: str | None = None
    sent_at: datetime | None = None


def has_activities(db: Db, class_id: str) -> bool:
    return bool(_links(db, class_id, None))


def cells_of(db: Db, actor: Actor, class_id: str, quiz_id: str | None = None) -> list[Cell]:
    """By activity, and then in the order of the register."""
    need_class(db, actor, class_id)
    links, names = _links(db, class_id, quiz_id), student_names(db, class_id)
    in_contexts = STUDENTS.where(in_list(Member.context_id, {link.context_id for link in links}))
    known = {(row.context_id, row.user_id) for row in db.execute(in_contexts)}
    rows = db.run(STATUSES, links=[link.id for link in links])
    stored = {(link_id, student_id): status for link_id, student_id, status in rows}
    return [cell for link in links for cell in _column(link, names, known, stored)]


def states_of(db: Db, cells: Sequence[Cell]) -> list[GradeState]:
    """Add the details, which cost too much to read for every cell of a large class."""
    rows = select(Passback.link_id, Passback.student_id)
    rows = rows.add_columns(Passback.grade, Passback.error, Passback.sent_at)
    rows = rows.where(in_list(Passback.link_id, {cell.link_id for cell in cells}))
    rows = rows.where(in_list(Passback.student_id, {cell.student_id for cell in cells}))
    details = {(row.link_id, row.student_id): row[2:] for row in db.execute(rows)}
    return [GradeState(cell, *details.get((cell.link_id, cell.student_id), ())) for cell in cells]


def resend(
    db: Db, actor: Actor, class_id: str, quiz_id: str | None = None, *, include_sent: bool = False
) -> None:
    """Make the class's failed and waiting grades due now, and with `include_sent` all of them."""
    need_active_class(db, actor, class_id)
    links = _links(db, class_id, quiz_id)
    for link in links:  # Scores may have changed while the class was archived.
        catch_up_activity(db, link)
    # After the scores, because their locks come before those of the outbox.
    db.before_commit.append(partial(_make_due, db, links, include_sent))


def _links(db: Db, class_id: str, quiz_id: str | None) -> Sequence[ResourceLink]:
    links = select(ResourceLink).join_from(ResourceLink, Context)
    links = links.where(Context.class_id == class_id).order_by(ResourceLink.id)
    return db.scalars(links.where(ResourceLink.quiz_id == quiz_id) if quiz_id else links).all()


def _column(
    link: ResourceLink,
    names: Mapping[str, str],
    known: Container[tuple[str, str]],
    stored: Mapping[tuple[str, str], str],
) -> Iterator[Cell]:
    link_id, context_id, quiz_id, url = link.id, link.context_id, link.quiz_id, scores_go_to(link)
    for student_id, name in names.items():
        status = stored.get((link_id, student_id)) if url else Status.NOT_GRADED_IN_LMS
        if not status:
            is_known = (context_id, student_id) in known
            status = Status.NO_SCORE if is_known else Status.UNKNOWN_STUDENT
        yield Cell(link_id, student_id, status, quiz_id, name)


def _make_due(db: Db, links: Sequence[ResourceLink], include_sent: bool) -> None:
    gradebook_ids = {link.platform_id for link in links}
    # One that is locked is being served, so it is not paused.
    gradebooks = select(Gradebook).where(in_list(Gradebook.id, gradebook_ids))
    for gradebook in db.scalars(gradebooks.with_for_update(key_share=True, skip_locked=True)):
        leases.end_pause(gradebook)
    key = Passback.link_id, Passback.subject
    chosen = select(*key).where(in_list(Passback.link_id, [link.id for link in links]))
    if not include_sent:
        chosen = chosen.where(Passback.status.in_([Status.FAILED, Status.WAITING]))
    locked = db.execute(chosen.order_by(*key).with_for_update(key_share=True))
    db.update_many(Passback, [row._asdict() for row in locked], **outbox.due_now())
    outbox.notify(db, gradebook_ids)
