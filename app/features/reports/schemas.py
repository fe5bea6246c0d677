from marshmallow import Schema, fields

from app.core.fields import one_of
from app.core.shapes import Records
from engines.mastery import STATUSES


class OfSkill(Schema):
    skill_id = fields.String(required=True)
    name = fields.String(required=True)


class OfStudent(Schema):
    student_id = fields.String(required=True)
    name = fields.String(required=True)


class CellSchema(Schema):
    mastery = fields.Float(required=True)
    evidence_count = fields.Integer(required=True)
    status = one_of(*STATUSES, required=True)
    is_gap = fields.Boolean(required=True)


class GridRowSchema(OfStudent):
    skills = fields.Dict(fields.String(), fields.Nested(CellSchema), required=True)
    root_gaps = fields.List(fields.String(), required=True)


class GridColumnSchema(OfSkill):
    students_assessed = fields.Integer(required=True)
    students_mastered = fields.Integer(required=True)
    mean_mastery = fields.Float(required=True, allow_none=True)
    has_material = fields.Boolean(required=True)


class MasteryGridSchema(Schema):
    class_id = fields.String(required=True)
    course_id = fields.String(required=True)
    skills = fields.List(fields.Nested(GridColumnSchema), required=True)
    items = Records(GridRowSchema, required=True)
    total = fields.Integer(required=True)
    next = fields.String(required=True, allow_none=True)


class StuckStudentSchema(OfStudent):
    mastery = fields.Float(required=True)
    blocks = fields.List(fields.String(), required=True)


class GapGroupSchema(OfSkill):
    has_material = fields.Boolean(required=True)
    students = fields.List(fields.Nested(StuckStudentSchema), required=True)


class MissingMaterialSchema(OfSkill):
    has_lesson = fields.Boolean(required=True)
    has_quiz = fields.Boolean(required=True)
    students_with_gap = fields.Integer(required=True)
