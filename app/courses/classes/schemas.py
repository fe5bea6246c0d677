from marshmallow import fields

from app.core.changes import ChangesQuery, TimeOfChange
from app.core.fields import BaseSchema, Id, Many, Text
from app.core.paging import PageQuery


class ClassSchema(BaseSchema):
    id = Id(metadata={"description": "In a request, the path's id is the one that counts."})
    name = Text(min_length=1, required=True)
    course_id = Id(required=True)
    student_ids = Many(Id(), 50_000)
    teacher_ids = Many(Id(), 1000)
    retired = fields.Boolean()
    updated_at = TimeOfChange()


class NamedStudentSchema(BaseSchema):
    student_id = Id(required=True)
    name = Text(min_length=1, required=True)


class CourseFilter(PageQuery):
    course_id = Id()


class ClassQuery(CourseFilter, ChangesQuery):
    pass
