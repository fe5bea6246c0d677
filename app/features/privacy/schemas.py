from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Time


class ExportSchema(Schema):
    student_id = fields.String(required=True)
    exported_at = Time(required=True)
    tables = fields.Dict(
        fields.String(),
        fields.List(fields.Dict()),
        required=True,
        metadata={"description": "The learner's rows, by table."},
    )


class ErasureSchema(BaseSchema):
    confirm = Id(required=True, metadata={"description": "The learner's id again."})


class ErasedSchema(Schema):
    erased = fields.Dict(fields.String(), fields.Integer(), required=True)
