"""Creates the accounts of new students."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

from app.base.identity.actor import Role
from app.base.identity.models import User
from app.core.runtime import Db


def create_students(db: Db, students: Iterable[Mapping[str, Any]]) -> None:
    """Fail if an id has just been taken, so that no caller issues a login for another user."""
    db.insert_many(User, sorted(students, key=itemgetter("id")), role=Role.STUDENT.value)
