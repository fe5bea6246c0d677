"""Makes a class follow the roster of its context."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update

from app.base.identity.actor import Actor, Role
from app.base.identity.directory import lock_organization
from app.core.clock import now
from app.core.errors import Conflict, RequestError
from app.core.runtime import Db, Runtime
from app.core.sql import in_list
from app.courses.classes.access import need_active_class
from app.features.lti import accounts, members
from app.features.lti.accounts import People
from app.features.lti.contexts import need_context
from app.features.lti.models import Context, Member, Platform, PossibleMatch, UserLink
from app.features.lti.people import Person
from app.features.lti.roster_pages import fetch_roster
from app.features.lti.roster_schedule import claim_due
from engines.messages import Message

log = logging.getLogger(__name__)

# After this long, the rosters that are still due wait for the next run.
RUN_SECONDS = 30
# An administrator of the LMS can launch as a teacher without being on the roster.
UNLISTED_TEACHER_STAYS = timedelta(days=1)

NO_ROSTER = Message(
    "lti_no_roster", "This LMS course shares no roster. Students join when they open an activity."
)


def read_due_rosters(runtime: Runtime) -> None:
    deadline = time.monotonic() + RUN_SECONDS
    while time.monotonic() < deadline and (context := claim_due(runtime)):
        try:
            read_roster(runtime, Actor.operator(context.organization_id), context.id)
        except Conflict:  # There is nothing to read, until a teacher's launch asks again.
            with runtime.writing(context.organization_id) as db:
                db.execute(update(Context).filter_by(id=context.id).values(roster_due_at=None))
        except RequestError as error:
            log.warning("The roster of %s could not be read: %s", context.id, error)


def read_roster(runtime: Runtime, actor: Actor, context_id: str) -> Context:
    """It calls the LMS, so it opens its own transactions. A failure is kept for the teacher."""
    with runtime.reading(actor.organization_id) as db:
        before = need_context(db, actor, context_id)
        platform = db.find(Platform, before.platform_id or "")
        if not (before.class_id and before.roster_url and platform and platform.enabled):
            raise Conflict(NO_ROSTER)
        need_active_class(db, actor, before.class_id)
    started_at = now()
    try:
        people = fetch_roster(runtime, platform, before.roster_url)
    except RequestError as error:
        with runtime.writing(actor.organization_id) as db:
            db.execute(update(Context).filter_by(id=context_id).values(roster_error=error.message))
        raise
    with runtime.writing(actor.organization_id) as db:
        lock_organization(db)
        context = db.need(Context, context_id, "LMS course")
        is_overtaken = context.roster_read_at != before.roster_read_at and (
            not context.roster_read_at or context.roster_read_at > started_at
        )
        if context.class_id == before.class_id and not is_overtaken:
            _follow(db, platform, context, people, started_at)
            context.roster_read_at, context.roster_error = started_at, None
        return context


def _follow(
    db: Db, platform: Platform, context: Context, people: list[Person], read_at: datetime
) -> None:
    listed = accounts.by_link_id(db, context.issuer, people)
    own = select(Member.link_id, Member.launched_at).filter_by(context_id=context.id)
    launched_at = dict(db.execute(own).all())
    links = select(UserLink.id, UserLink.role).where(in_list(UserLink.id, launched_at))
    roles = dict(db.execute(links).all())
    assistants = _assistants(db, context, listed, launched_at)
    listed = {id: one for id, one in listed.items() if id not in assistants}
    # A member with no link was erased, or waits for a teacher's decision.
    joining = {id: one for id, one in listed.items() if id in roles or id not in launched_at}
    members.join(db, platform, context, joining, launched_at=None)

    def has_left(link_id: str) -> bool:
        stays = UNLISTED_TEACHER_STAYS if roles.get(link_id) == Role.TEACHER else timedelta()
        return (at := launched_at[link_id]) is None or at + stays < read_at

    missing = launched_at.keys() - listed - set(assistants.values())
    members.leave(db, context, list(filter(has_left, missing)))
    unlisted = ~in_list(PossibleMatch.subject, [person.subject for person in people])
    db.execute(delete(PossibleMatch).filter_by(context_id=context.id).where(unlisted))


def _assistants(
    db: Db, context: Context, listed: People, launched_at: Mapping[str, datetime | None]
) -> dict[str, str]:
    """Those who are listed as learners and launch as teachers, like Moodle's non-editing teachers.

    Returns the link id of each as a teacher, by their link id as a student.
    """
    as_teacher = {
        id: replace(one, role=Role.TEACHER).link_id(db.organization_id, context.issuer)
        for id, one in listed.items()
        if one.role is Role.STUDENT
    }
    return {id: teacher_id for id, teacher_id in as_teacher.items() if launched_at.get(teacher_id)}
