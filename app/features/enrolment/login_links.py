"""New login links for students whose first ones were lost.

A link signs in whoever holds it. So a teacher gets one only for an account that nobody has used,
and not for a student whom they enrolled by name from another teacher's class.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, select

from app.attempts.models import Submission
from app.base.identity import tokens
from app.base.identity.actor import Actor
from app.base.identity.models import Token, User
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_active_class
from app.courses.classes.models import Admission
from app.courses.classes.register import select_student_ids
from engines.messages import Message

NOBODY_TO_INVITE = Message(
    "login_links_not_issuable",
    "New links are only for your own students who have never signed in. "
    "An admin can issue one for any other student.",
)


def awaiting_first_login(db: Db, actor: Actor, class_id: str) -> set[str]:
    """The ids of the class's students for whom the actor may issue a link."""
    return set(db.scalars(_unused_accounts(actor, class_id)))


def issue_again(
    db: Db, actor: Actor, class_id: str, seconds: float, only: Collection[str] = ()
) -> list[tokens.IssuedToken]:
    """Issue links for `only` these students, or for all eligible ones. Revoke older links."""
    need_active_class(db, actor, class_id)
    unused = _unused_accounts(actor, class_id)
    if only:
        unused = unused.where(in_list(User.id, only))
    tokens.revoke_all(db, db.scalars(unused).all(), tokens.Purpose.LOGIN_LINK)
    # Query again, since revoking waits for a student who is using their link at this moment.
    if not (student_ids := db.scalars(unused).all()):
        raise Conflict(NOBODY_TO_INVITE)
    return tokens.issue(db, student_ids, seconds, tokens.Purpose.LOGIN_LINK)


def _unused_accounts(actor: Actor, class_id: str) -> Select[Any]:
    members = select_student_ids(class_id)
    work = select(Submission.id).where(Submission.student_id == User.id)
    api_tokens = select(Token.id).where(
        Token.user_id == User.id, Token.purpose == tokens.Purpose.API
    )
    unused = select(User.id).where(
        in_list(User.id, members),
        ~User.retired,
        User.password_hash.is_(None),
        User.first_signed_in_at.is_(None),
        ~work.exists(),
        ~api_tokens.exists(),
    )
    if actor.is_admin:
        return unused
    own = select(Admission.student_id).filter_by(class_id=class_id, by_name=False)
    return unused.where(in_list(User.id, own))
