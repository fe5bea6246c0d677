"""Links a person of the LMS to an account that they already had."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select, update

from app.attempts.models import Attempt, Submission
from app.base.identity import tokens
from app.base.identity.actor import Actor, Role
from app.base.identity.directory import lock_organization
from app.base.identity.models import User
from app.core.collections import first_repeat
from app.core.errors import Conflict, Forbidden, Invalid
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes import store
from app.courses.classes.models import Admission, ClassMember
from app.courses.curriculum.models import Course
from app.features.lti import accounts, members
from app.features.lti.contexts import need_context
from app.features.lti.gradebooks import catch_up_people
from app.features.lti.models import Context, Member, PossibleMatch, UserLink
from app.features.lti.people import Person
from app.features.users.service import DEACTIVATED, change_user, get_user
from engines.messages import Message

NOT_SUGGESTED = Message("lti_match_unknown", "This match is no longer open. Reload the list.")
MATCHED_TWICE = Message("lti_matched_twice", "Two people cannot both be the student {id!r}.")
NEEDS_AN_ADMIN = Message(
    "lti_match_needs_admin",
    "The student {id!r} came from another teacher's class, so an admin must confirm this match.",
)
WRONG_ROLE = Message(
    "lti_account_role", "Only a teacher's or a student's account can be linked, in that same role."
)
NOT_LINKED = Message("lti_account_not_linked", "This account is not linked to an LMS.")
HAS_WORK = Message(
    "lti_account_has_work", "The account {id!r} already holds work that was done through the LMS."
)


@dataclass(frozen=True)
class OpenMatch:
    subject: str
    name: str | None
    id_number: str | None
    students: list[User]
    # The one student that fits, if nobody else fits that student too.
    likely_id: str | None


def open_matches(db: Db, actor: Actor, context_id: str) -> list[OpenMatch]:
    need_context(db, actor, context_id)
    found = select(PossibleMatch, User).join_from(PossibleMatch, User)
    found = found.where(PossibleMatch.context_id == context_id)
    rows = db.execute(found.order_by(PossibleMatch.name, User.id)).all()
    claims = Counter(student.id for _, student in rows)
    students: dict[str, list[User]] = {}
    for match, student in rows:
        students.setdefault(match.subject, []).append(student)

    def described(match: PossibleMatch) -> OpenMatch:
        first, *others = alike = students[match.subject]
        likely_id = None if others or claims[first.id] > 1 else first.id
        return OpenMatch(match.subject, match.name, match.id_number, alike, likely_id)

    return list({match.subject: described(match) for match, _ in rows}.values())


def has_open_matches(db: Db, context_id: str) -> bool:
    return bool(db.scalar(select(PossibleMatch.subject).filter_by(context_id=context_id).limit(1)))


def decide(db: Db, actor: Actor, context_id: str, choices: Mapping[str, str | None]) -> None:
    """`choices` holds, by subject, the id of the student who they are, or None for a new one."""
    lock_organization(db)
    context = need_context(db, actor, context_id)
    waiting = {match.subject: match for match in open_matches(db, actor, context_id)}
    for subject, id in choices.items():
        if subject not in waiting or id not in (None, *(s.id for s in waiting[subject].students)):
            raise Conflict(NOT_SUGGESTED)
    chosen = [id for id in choices.values() if id]
    if twice := first_repeat(chosen):
        raise Invalid(MATCHED_TWICE.format(id=twice))
    _require_own_students(db, actor, context, chosen)
    people = {s: Person(s, Role.STUDENT, match.name) for s, match in waiting.items()}
    settled = {s for s, one in waiting.items() if all(u.id in chosen for u in one.students)}
    accounts.store_links(db, context.issuer, {id: people[s] for s, id in choices.items() if id})
    new = [people[s] for s in sorted(settled | set(choices)) if not choices.get(s)]
    accounts.make_accounts(db, context.issuer, new)
    _close_matches(db, context.issuer, [people[s] for s in settled | set(choices)], chosen)


def link_user(db: Db, issuer: str, subject: str, user_id: str) -> UserLink:
    """Let this person's launches open this account. The caller has checked who they are."""
    lock_organization(db)
    user = get_user(db, user_id)
    if user.role not in (Role.STUDENT, Role.TEACHER):
        raise Invalid(WRONG_ROLE)
    if user.retired:
        raise Conflict(DEACTIVATED)
    person = Person(subject, Role(user.role))
    link_id = person.link_id(db.organization_id, issuer)
    before = accounts.linked_accounts(db, [link_id]).get(link_id)
    if not before or before.id != user_id:
        accounts.store_links(db, issuer, {user_id: person})
        if before and before.given_name:
            _hand_over(db, before.id, user)
        elif before:
            tokens.revoke_all(db, [before.id], tokens.Purpose.SESSION)
        _close_matches(db, issuer, [person], [user_id])
    return db.need(UserLink, link_id, "user")


def move_links(db: Db, from_id: str, to_id: str) -> None:
    """Send the launches that open one account to another."""
    links = db.scalars(select(UserLink).filter_by(user_id=get_user(db, from_id).id)).all()
    if not links:
        raise Conflict(NOT_LINKED)
    for link in links:
        if link.role != get_user(db, to_id).role:
            raise Invalid(WRONG_ROLE)
        link_user(db, link.issuer, link.subject, to_id)


def unlink_user(db: Db, link_id: str) -> None:
    """The account keeps its classes and its work."""
    lock_organization(db)
    db.delete(link := db.need(UserLink, link_id, "user"))
    db.execute(delete(Member).filter_by(link_id=link_id))
    tokens.revoke_all(db, [link.user_id], tokens.Purpose.SESSION)


def is_made_by_lms(db: Db, user_id: str) -> bool:
    made = select(UserLink.id).filter_by(user_id=user_id).where(UserLink.given_name.is_not(None))
    return bool(db.scalar(made.limit(1)))


def list_user_links(db: Db, query: Mapping[str, Any]) -> Page[UserLink]:
    rows = select(UserLink).where(*matching(UserLink, query, "user_id", "subject"))
    return paginate(db, rows, UserLink.id, query)


def _require_own_students(db: Db, actor: Actor, context: Context, ids: list[str]) -> None:
    """A match gives an account away, so the rule is that of a login link."""
    by_name = select(Admission.student_id).filter_by(class_id=context.class_id, by_name=True)
    if not actor.is_admin and (id := db.scalar(by_name.where(in_list(Admission.student_id, ids)))):
        raise Forbidden(NEEDS_AN_ADMIN.format(id=id))


def _close_matches(db: Db, issuer: str, people: list[Person], student_ids: list[str]) -> None:
    """These people now have accounts, which join the classes of all their contexts."""
    members.drop_possible_matches(db, issuer, people, student_ids)
    linked = accounts.linked_accounts(db, accounts.by_link_id(db, issuer, people))
    memberships = select(Context, Member.link_id).join_from(Member, Context)
    by_context: dict[Context, list[accounts.Account]] = {}
    for context, link_id in db.execute(memberships.where(in_list(Member.link_id, linked))):
        by_context.setdefault(context, []).append(linked[link_id])
    for context, joining in by_context.items():
        members.add_to_class(db, context, joining)
        catch_up_people(db, context.id, joining)


def _hand_over(db: Db, made_id: str, user: User) -> None:
    """Replace an account that the LMS made. Its classes and courses go to `user`."""
    for model in (Submission, Attempt):
        if db.scalar(select(model.id).filter_by(student_id=made_id).limit(1)):
            raise Conflict(HAS_WORK.format(id=made_id))
    operator = Actor.operator(db.organization_id)
    for class_id in db.scalars(select(ClassMember.class_id).filter_by(user_id=made_id)).all():
        store.add_members(db, operator, class_id, Role(user.role), [user.id])
    store.remove_from_all_classes(db, [made_id])
    db.execute(update(Course).filter_by(owner_id=made_id).values(owner_id=user.id))
    change_user(db, made_id, {"retired": True})
