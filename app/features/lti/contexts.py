"""Links a course of the LMS to a class."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, select, true
from sqlalchemy.orm import aliased

from app.base.identity.actor import Actor, Role
from app.base.identity.directory import lock_organization
from app.core.clock import new_id
from app.core.errors import Conflict, Invalid, no_such
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes import store
from app.courses.classes.access import class_ids_of, need_active_class, need_visible, sees_course
from app.courses.classes.models import Admission, SchoolClass
from app.courses.curriculum.models import Course
from app.features.lti import accounts, members
from app.features.lti.documents import LONGEST_NAME
from app.features.lti.models import Context, Member, Platform, PossibleMatch, ResourceLink, UserLink
from app.features.lti.roster_schedule import read_soon
from engines.messages import Message

ALREADY_LINKED = Message("lti_already_linked", "This LMS course is already linked to a class.")


def need_context(db: Db, actor: Actor, context_id: str) -> Context:
    return need_visible(db, Context, context_id, "LMS course", _sees_context(actor))


def list_contexts(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Context]:
    rows = select(Context).where(_sees_context(actor), *matching(Context, query, "class_id"))
    return paginate(db, rows, Context.id, query, newest_first=True)


def offered_courses(db: Db, actor: Actor, context: Context) -> Sequence[Course]:
    """The actor's own courses, and the school's if the platform offers them.

    Teaching a course shows its keys, so nobody is offered one that they take as a student.
    """
    offered = sees_course(actor)
    platform = db.find(Platform, context.platform_id or "")
    if platform and platform.offers_school_courses:
        offered |= Course.owner_id.is_(None) & ~in_list(Course.id, _taken_courses(db, actor))
    return db.scalars(select(Course).where(offered, ~Course.retired)).all()


def link(db: Db, actor: Actor, context_id: str, choice: Mapping[str, str]) -> Context:
    """`choice` holds a `class_id`, or the `course_id` for a new class."""
    lock_organization(db)
    context = need_context(db, actor, context_id)
    if context.class_id:
        raise Conflict(ALREADY_LINKED)
    if "class_id" in choice:
        context.class_id = need_active_class(db, actor, choice["class_id"]).id
    else:
        context.class_id = _make_class(db, actor, context, choice["course_id"])
    teachers = db.scalars(select(Member.link_id).filter_by(context_id=context.id)).all()
    members.add_to_class(db, context, accounts.linked_accounts(db, teachers).values())
    read_soon(db, context)
    return context


def unlink(db: Db, actor: Actor, context_id: str) -> None:
    """The class keeps its members and their work."""
    lock_organization(db)
    context = need_context(db, actor, context_id)
    for model in (ResourceLink, PossibleMatch):
        db.execute(delete(model).filter_by(context_id=context_id))
    teachers = select(UserLink.id).filter_by(role=Role.TEACHER)
    db.execute(
        delete(Member).filter_by(context_id=context_id).where(Member.link_id.not_in(teachers))
    )
    context.class_id = context.roster_due_at = context.roster_read_at = context.roster_error = None


def _sees_context(actor: Actor) -> ColumnElement[bool]:
    """A teacher sees those of their classes, and the unlinked ones that they teach in the LMS."""
    if actor.is_admin:
        return true()
    taught = select(Member.context_id).join_from(Member, UserLink, Member.link_id == UserLink.id)
    taught = taught.where(UserLink.user_id == actor.id, UserLink.role == Role.TEACHER)
    is_waiting = Context.class_id.is_(None) & Context.id.in_(taught)
    return Context.class_id.in_(class_ids_of(actor)) | is_waiting


def _taken_courses(db: Db, teacher: Actor) -> Sequence[str]:
    """The courses of the student who is the same person in the LMS."""
    own = aliased(UserLink)
    is_same = (own.issuer == UserLink.issuer) & (own.subject == UserLink.subject)
    same = (
        select(UserLink.user_id).join_from(UserLink, own, is_same).where(own.user_id == teacher.id)
    )
    taken = select(SchoolClass.course_id).join_from(Admission, SchoolClass)
    return db.scalars(taken.where(Admission.student_id.in_(same))).all()


def _make_class(db: Db, actor: Actor, context: Context, course_id: str) -> str:
    if course_id not in {course.id for course in offered_courses(db, actor, context)}:
        raise Invalid.field("course_id", no_such("course", course_id))
    class_id = new_id("cl")
    given = {"name": context.title[:LONGEST_NAME], "course_id": course_id}
    store.store_class(db, class_id, given, is_new=True)
    return class_id
