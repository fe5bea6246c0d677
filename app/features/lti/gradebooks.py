"""Which students have a place in an LMS's gradebook, and for which quizzes."""

from collections.abc import Iterable
from itertools import product

from sqlalchemy import select

from app.attempts.scores.changes import watch
from app.base.identity.actor import Role
from app.core.runtime import Db
from app.features.lti.accounts import Account
from app.features.lti.models import Member, ResourceLink, UserLink

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"

# The students of each context, each with the LMS's id for them.
STUDENTS = (
    select(Member.context_id, UserLink.user_id, UserLink.subject)
    .join_from(Member, UserLink, Member.link_id == UserLink.id)
    .where(UserLink.role == Role.STUDENT)
)


def scores_go_to(link: ResourceLink) -> str | None:
    """The URL of the activity's line item, if the LMS takes scores for it."""
    return link.line_item_url if SCORE_SCOPE in link.grade_scopes else None


def catch_up_activity(db: Db, link: ResourceLink) -> None:
    """Send the scores that students already have, when this transaction commits."""
    students = db.execute(STUDENTS.where(Member.context_id == link.context_id))
    watch(db, {(student.user_id, link.quiz_id) for student in students})


def catch_up_people(db: Db, context_id: str, people: Iterable[Account]) -> None:
    """The same, for people who are new to the context."""
    if student_ids := [one.id for one in people if one.role == Role.STUDENT]:
        quiz_ids = db.scalars(select(ResourceLink.quiz_id).filter_by(context_id=context_id))
        watch(db, set(product(student_ids, quiz_ids)))
