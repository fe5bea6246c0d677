from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Time, count
from app.core.shapes import Record
from app.courses.quizzes.answer_schemas import KeySchema
from app.courses.quizzes.shown_schemas import ShownQuestionSchema
from app.features.printing.service import MOST_VARIANTS


class NewPrintSetSchema(BaseSchema):
    count = count(1, MOST_VARIANTS, required=True)
    shuffle_questions = fields.Boolean(metadata={"description": "By default, as the quiz says."})


class PrintSetSchema(Schema):
    id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    title = fields.String(required=True)
    time_limit_seconds = fields.Integer(required=True, allow_none=True)
    codes = fields.List(fields.Integer(), required=True)
    created_at = Time(required=True)


class PrintedQuestionSchema(Schema):
    question = Record(ShownQuestionSchema, required=True)
    key = Record(KeySchema, required=True)
    voided = fields.Boolean(required=True)
    key_changed = fields.Boolean(
        required=True, metadata={"description": "It was reworded since, and has another key."}
    )


class VariantSchema(Schema):
    code = fields.Integer(required=True)
    max_score = fields.Float(required=True)
    questions = fields.List(fields.Nested(PrintedQuestionSchema), required=True)
