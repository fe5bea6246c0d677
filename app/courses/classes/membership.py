"""Writes who is in a class. That is a change to the class, so it also sets its `updated_at`.

The class's row is written before its members' rows, which is the order of locks everywhere.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, select

from app.base.identity.actor import Role
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.models import ClassMember, SchoolClass


def join(db: Db, class_id: str, role: Role, user_ids: Collection[str]) -> None:
    present = select(ClassMember.user_id).where(in_list(ClassMember.user_id, user_ids))
    if new := set(user_ids) - set(db.scalars(present.filter_by(class_id=class_id))):
        db.update_many(SchoolClass, [{"id": class_id}])
        rows = [{"user_id": id} for id in sorted(new)]
        db.insert_missing(ClassMember, rows, class_id=class_id, role=role.value)


def leave(db: Db, *conditions: ColumnElement[bool]) -> None:
    """End the memberships that meet the conditions."""
    mark_classes_changed(db, *conditions)
    db.execute(delete(ClassMember).where(*conditions))


def mark_classes_changed(db: Db, *conditions: ColumnElement[bool]) -> None:
    """For the classes that have such a member."""
    theirs = in_list(SchoolClass.id, select(ClassMember.class_id).where(*conditions))
    in_order = select(SchoolClass.id).where(theirs).order_by(SchoolClass.id)
    ids = db.scalars(in_order.with_for_update(key_share=True))
    db.update_many(SchoolClass, [{"id": id} for id in ids])
