"""The end of a launch: the platform's token is checked, and its person joins the class."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from app.base.identity.actor import Actor, Role
from app.base.identity.directory import lock_organization
from app.base.outgoing.settings import OutgoingSettings
from app.base.signed_tokens.verification import verify
from app.core.clock import new_id, now
from app.core.errors import Conflict, Forbidden, Unauthenticated
from app.core.runtime import Db, Runtime
from app.courses.classes.access import need_visible
from app.courses.classes.models import SchoolClass
from app.courses.syllabus import syllabus_of
from app.features.lti import accounts, activities, members
from app.features.lti.accounts import Account
from app.features.lti.claims import LaunchMessage
from app.features.lti.logins import Login, require_enabled
from app.features.lti.models import Context, Launch, Platform, Target
from app.features.lti.roster_schedule import read_soon
from app.features.users.service import DEACTIVATED
from engines.messages import Message

# How long a teacher has to choose a class and content. It is longer than a state lasts.
LIFETIME = timedelta(hours=2)

WRONG_NONCE = Message("lti_wrong_nonce", "The token was issued for another launch.")
REPLAYED = Message(
    "lti_replayed", "This launch was already used. Open the activity again in the LMS."
)
UNKNOWN_DEPLOYMENT = Message(
    "lti_unknown_deployment", "The deployment {id!r} is not registered. An admin can add it."
)
NO_CLASS = Message(
    "lti_no_class", "This course is not ready yet. A teacher must open this activity once first."
)
ARCHIVED = Message("lti_class_archived", "This class is archived.")


@dataclass(frozen=True)
class Arrival:
    launch: Launch
    class_id: str | None
    # None for a student who waits for a teacher to confirm who they are.
    user_id: str | None


def verify_launch(runtime: Runtime, login: Login, id_token: str) -> dict[str, Any]:
    """The token's claims. It may fetch the platform's keys, so call it outside a transaction."""
    platform = login.platform
    require_enabled(platform)
    claims = verify(
        id_token,
        runtime.settings.of(OutgoingSettings),
        key_set_url=platform.jwks_url,
        issuers=[platform.issuer],
        client_id=platform.client_id,
    )
    if claims.get("nonce") != login.nonce:
        raise Unauthenticated(WRONG_NONCE)
    return claims


def accept(db: Db, login: Login, message: LaunchMessage) -> Arrival:
    platform = db.need(Platform, login.platform.id, "LMS")
    context, account = _known_student(db, platform, message) or _join(db, platform.id, message)
    if account and account.retired:
        raise Forbidden(DEACTIVATED)
    user_id = account.id if account else None
    launch = Launch(
        id=login.nonce,
        platform_id=platform.id,
        context_id=context.id,
        teacher_id=user_id if message.person.role is Role.TEACHER else None,
        activity=message.activity,
        deep_link=message.deep_link,
        expires_at=now() + LIFETIME,
    )
    db.add(launch)
    try:
        db.flush()
    except IntegrityError:
        raise Unauthenticated(REPLAYED) from None
    return Arrival(launch, context.class_id, user_id)


def need_launch(db: Db, teacher: Actor, launch_id: str) -> Launch:
    is_own = (Launch.teacher_id == teacher.id) & (Launch.expires_at > now())
    return need_visible(db, Launch, launch_id, "launch", is_own)


def open_activity(db: Db, launch: Launch) -> tuple[SchoolClass, Target]:
    """What a launch from an activity opens, in the class of its context."""
    assert launch.activity
    room = _class_of(db, db.need(Context, launch.context_id, "LMS course"))
    target = activities.in_course(launch.activity.target, syllabus_of(db, room.course_id))
    activities.record(db, launch, launch.activity, target.quiz_id)
    return room, target


def _class_of(db: Db, context: Context) -> SchoolClass:
    if not context.class_id:
        raise Conflict(NO_CLASS)
    return db.need(SchoolClass, context.class_id, "class")


def _known_student(
    db: Db, platform: Platform, message: LaunchMessage
) -> tuple[Context, Account] | None:
    """A student whose launch changes nothing. It takes no lock, so a class can enter together."""
    if message.person.role is Role.TEACHER or message.deployment_id not in platform.deployment_ids:
        return None
    known = select(Context).filter_by(**_context_key(platform, message))
    known = known.join_from(Context, SchoolClass).where(~SchoolClass.retired)
    if not (context := db.scalar(known)):
        return None
    if message.roster_url and not (context.roster_due_at and context.platform_id):
        return None
    account = members.settled_account(db, context, message.person)
    return (context, account) if account else None


def _join(db: Db, platform_id: str, message: LaunchMessage) -> tuple[Context, Account | None]:
    # One at a time, so that two first launches make one account and one context.
    lock_organization(db)
    platform = db.need(Platform, platform_id, "LMS")
    platform.deployment_ids = platform.deployment_ids or [message.deployment_id]
    if message.deployment_id not in platform.deployment_ids:
        raise Unauthenticated(UNKNOWN_DEPLOYMENT.format(id=message.deployment_id))
    context, is_teacher = _context(db, platform, message), message.person.role is Role.TEACHER
    if not is_teacher:
        if _class_of(db, context).retired:
            raise Conflict(ARCHIVED)
        members.stop_teaching_if_unlisted(db, context, message.person)
    people = accounts.by_link_id(db, platform.issuer, [message.person])
    joined = members.join(db, platform, context, people, now())
    if is_teacher or not context.roster_due_at:
        read_soon(db, context)
    return context, next(iter(joined.values()), None)


def _context_key(platform: Platform, message: LaunchMessage) -> dict[str, str]:
    return {
        "issuer": platform.issuer,
        "deployment_id": message.deployment_id,
        "lms_id": message.context_id,
    }


def _context(db: Db, platform: Platform, message: LaunchMessage) -> Context:
    key = _context_key(platform, message)
    stored = select(Context).filter_by(**key).execution_options(populate_existing=True)
    context = db.scalar(stored) or Context(id=new_id("ctx"), **key)
    context.title = message.context_title
    # Not every launch names the roster: Open edX leaves it out of deep linking.
    if message.roster_url or not (context.roster_url and context.platform_id):
        context.platform_id, context.roster_url = platform.id, message.roster_url
    db.add(context)
    db.flush()
    return context
