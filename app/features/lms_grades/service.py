"""What a teacher sees of the grades that go to the LMS, and how they send them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.webhooks import leases
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_active_class, need_class
from app.courses.classes.register import student_names
from app.features.lms_grades import outbox
from app.features.lms_grades.models import Grade, Gradebook, Passback, Status
from app.features.lti.gradebooks import STUDENTS, catch_up_activity, scores_go_to
from app.features.lti.models import Context, Member, ResourceLink

NO_GRADE = Grade()


@dataclass(slots=True)
class GradeState:
    link_id: str
    quiz_id: str
    student_id: str
    student_name: str
    status: Status
    grade: Grade = NO_GRADE
    error: str | None = None
    sent_at: datetime | None = None


def has_activities(db: Db, class_id: str) -> bool:
    return bool(_links(db, class_id, None))


def grade_states(
    db: Db, actor: Actor, class_id: str, quiz_id: str | None = None
) -> list[list[GradeState]]:
    """For each of the class's activities in the LMS, the state of each student's grade."""
    need_class(db, actor, class_id)
    links, names = _links(db, class_id, quiz_id), student_names(db, class_id)
    in_contexts = STUDENTS.where(in_list(Member.context_id, {link.context_id for link in links}))
    known = {(row.context_id, row.user_id) for row in db.execute(in_contexts)}
    stored = select(Passback.link_id, Passback.student_id, Passback.status, Passback.grade)
    stored = stored.add_columns(Passback.error, Passback.sent_at)
    stored = stored.where(in_list(Passback.link_id, [link.id for link in links]))
    rows = {(row.link_id, row.student_id): row for row in db.execute(stored)}

    def states(link: ResourceLink) -> list[GradeState]:
        state = partial(GradeState, link.id, link.quiz_id)
        if not scores_go_to(link):
            return [state(*student, Status.NOT_GRADED_IN_LMS) for student in names.items()]
        context_id, link_id = link.context_id, link.id
        return [
            state(id, name, *_progress(rows.get((link_id, id)), (context_id, id) in known))
            for id, name in names.items()
        ]

    return [states(link) for link in links if names]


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


def _progress(row: Any, is_known: bool) -> tuple[Any, ...]:
    if row is None:
        return (Status.NO_SCORE if is_known else Status.UNKNOWN_STUDENT,)
    status = Status(row.status)
    if status is Status.SENT and row.grade.score is None:
        status = Status.HELD_BACK if row.grade.held_back else Status.NO_SCORE
    return status, row.grade, row.error, row.sent_at


def _make_due(db: Db, links: Sequence[ResourceLink], include_sent: bool) -> None:
    gradebook_ids = {link.platform_id for link in links}
    # One that is locked is being served, so it is not paused.
    gradebooks = select(Gradebook).where(in_list(Gradebook.id, gradebook_ids))
    for gradebook in db.scalars(gradebooks.with_for_update(key_share=True, skip_locked=True)):
        leases.end_pause(gradebook)
    key = Passback.link_id, Passback.subject
    chosen = select(*key).where(in_list(Passback.link_id, [link.id for link in links]))
    if not include_sent:
        chosen = chosen.where(Passback.status != Status.SENT)
    locked = db.execute(chosen.order_by(*key).with_for_update(key_share=True))
    db.update_many(Passback, [row._asdict() for row in locked], **outbox.due_now())
    outbox.notify(db, gradebook_ids)
