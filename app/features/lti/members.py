"""Keeps a class's members in step with its context's. To write, lock the organisation."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import delete, select, update

from app.base.identity.actor import Actor, Role
from app.base.identity.models import User
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes import membership, store
from app.courses.classes.models import ClassMember
from app.courses.classes.names import plain_words
from app.features.lti import accounts
from app.features.lti.accounts import Account, People
from app.features.lti.gradebooks import catch_up_people
from app.features.lti.models import Context, Member, Platform, PossibleMatch, UserLink
from app.features.lti.people import Person

IS_UNLISTED = Member.launched_at.is_not(None)


def settled_account(db: Db, context: Context, person: Person) -> Account | None:
    """The account of a person for whom `join` has nothing to do."""
    link_id = person.link_id(db.organization_id, context.issuer)
    account = accounts.linked_accounts(db, [link_id]).get(link_id)
    if not account or (person.name and account.takes_name(person.name)):
        return None
    in_class = select(ClassMember.user_id).filter_by(class_id=context.class_id, user_id=account.id)
    in_context = select(Member.link_id).filter_by(context_id=context.id, link_id=link_id)
    return account if db.scalar(in_context.where(in_class.exists())) else None


def join(
    db: Db, platform: Platform, context: Context, people: People, launched_at: datetime | None
) -> dict[str, Account]:
    """Add people from a launch, or else from a roster. Returns their accounts, by link id.

    A student who may already be in the class under another account gets none yet.
    """
    known = accounts.linked_accounts(db, people)
    accounts.follow_names(db, people, known)
    members = select(Member.link_id).filter_by(context_id=context.id)
    were_here = set(db.scalars(members.where(in_list(Member.link_id, known))))
    if new := {id: person for id, person in people.items() if id not in known}:
        if platform.trusts_id_numbers:
            for link_id in accounts.link_by_id_number(db, context.issuer, new):
                del new[link_id]
        held = _hold_possible_matches(db, context, new)
        accounts.make_accounts(db, context.issuer, (new[id] for id in new if id not in held))
        settled = (people[id] for id in people.keys() - known.keys() - held)
        drop_possible_matches(db, context.issuer, settled)
        known = accounts.linked_accounts(db, people)
    db.insert_missing(
        Member, [{"link_id": id} for id in people], context_id=context.id, launched_at=launched_at
    )
    # Someone whom a roster has listed stays listed when they launch.
    unlisted = update(Member).filter_by(context_id=context.id).where(IS_UNLISTED)
    db.execute(unlisted.where(in_list(Member.link_id, people)).values(launched_at=launched_at))
    add_to_class(db, context, known.values())
    catch_up_people(db, context.id, (known[id] for id in known.keys() - were_here))
    return known


def add_to_class(db: Db, context: Context, people: Collection[Account]) -> None:
    # As a teacher who has taught nobody, so that no teacher can get these students' login links.
    lms = Actor(db.organization_id, "/lms", Role.TEACHER)
    for role in (Role.STUDENT, Role.TEACHER):
        ids = sorted({one.id for one in people if one.role == role and not one.retired})
        if ids and context.class_id:
            store.add_members(db, lms, context.class_id, role, ids)


def leave(db: Db, context: Context, link_ids: Collection[str]) -> None:
    """Take people out of the class, unless another context has them. Their work is kept."""
    db.execute(
        delete(Member).filter_by(context_id=context.id).where(in_list(Member.link_id, link_ids))
    )
    leaving = select(UserLink.user_id).where(in_list(UserLink.id, link_ids))
    staying = select(UserLink.user_id).join_from(UserLink, Member, Member.link_id == UserLink.id)
    staying = staying.join_from(Member, Context).where(Context.class_id == context.class_id)
    gone = set(db.scalars(leaving)) - set(db.scalars(staying))
    teachers = set(store.member_ids(db, context.class_id or "")[Role.TEACHER])
    if teachers <= gone:  # Only an admin could find a class that has no teacher.
        gone -= teachers
    in_class = ClassMember.class_id == context.class_id
    membership.leave(db, in_class, in_list(ClassMember.user_id, gone))


def stop_teaching_if_unlisted(db: Db, context: Context, student: Person) -> None:
    """A launch as a student ends a role of teacher that only launches have given."""
    link_id = replace(student, role=Role.TEACHER).link_id(db.organization_id, context.issuer)
    teaching = select(Member.link_id).filter_by(context_id=context.id, link_id=link_id)
    if db.scalar(teaching.where(IS_UNLISTED)):
        leave(db, context, [link_id])


def drop_possible_matches(
    db: Db, issuer: str, people: Iterable[Person], student_ids: Collection[str] = ()
) -> None:
    """These people now have accounts, and these students are known. Both hold in every context."""
    subjects = [person.subject for person in people if person.role is Role.STUDENT]
    is_settled = in_list(PossibleMatch.subject, subjects)
    is_settled |= in_list(PossibleMatch.student_id, student_ids)
    contexts = select(Context.id).filter_by(issuer=issuer)
    db.execute(delete(PossibleMatch).where(PossibleMatch.context_id.in_(contexts), is_settled))


def _hold_possible_matches(db: Db, context: Context, people: People) -> set[str]:
    """Note who has the name or the ID number of a student that the LMS does not know yet.

    People can often edit both in the LMS, so neither is proof.
    """
    by_name: dict[frozenset[str], set[str]] = defaultdict(set)
    by_number: dict[str, set[str]] = defaultdict(set)
    for student in _unlinked_students(db, context):
        by_name[frozenset(plain_words(student.name))].add(student.id)
        for number in filter(None, (student.id, student.external_id)):
            by_number[number].add(student.id)
    by_name.pop(frozenset(), None)
    rows, held = [], set()
    for link_id, person in people.items():
        alike = (
            by_name[frozenset(plain_words(person.name or ""))] | by_number[person.id_number or ""]
        )
        if alike and person.role is Role.STUDENT:
            held.add(link_id)
            described = {
                "subject": person.subject,
                "name": person.name,
                "id_number": person.id_number,
            }
            rows += [{"student_id": id, **described} for id in alike]
    db.upsert_many(PossibleMatch, rows, context_id=context.id)
    return held


def _unlinked_students(db: Db, context: Context) -> Iterable[User]:
    linked = select(UserLink.user_id).filter_by(issuer=context.issuer)
    students = select(User).join_from(ClassMember, User).where(User.id.not_in(linked))
    own = ClassMember.class_id == context.class_id, ClassMember.role == Role.STUDENT
    return db.scalars(students.where(*own, ~User.retired))
