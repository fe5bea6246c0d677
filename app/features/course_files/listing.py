"""The list of courses, which needs nothing of what is in them."""

from collections.abc import Mapping
from typing import Any

from marshmallow import Schema, fields
from sqlalchemy import select

from app.base.identity.actor import Actor
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.courses.classes.access import sees_course
from app.courses.curriculum.models import Course


class CourseSummarySchema(Schema):
    id = fields.String(required=True)
    title = fields.String(required=True)
    locale = fields.String(required=True)
    time_zone = fields.String(required=True)
    copy_of = fields.String(required=True, allow_none=True)
    retired = fields.Boolean(required=True)


def list_courses(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Course]:
    return paginate(db, select(Course).where(sees_course(actor)), Course.id, query)
