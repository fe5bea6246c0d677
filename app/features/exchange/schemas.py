from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Text, Time, count, one_of
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.schemas import QuizSchema, WindowSchema


class PreviewOption(BaseSchema):
    preview = fields.Boolean(load_default=False, metadata={"description": "Store nothing."})


class BankOptions(PreviewOption, WindowSchema):
    format = Text(
        20, metadata={"description": "gift, aiken, moodle-xml, csv, xlsx, xls, ods or html."}
    )
    quiz_id = Id(
        metadata={"description": "The quiz to make or add to. By default, its title tells."}
    )
    title = Text(500, min_length=1, metadata={"description": "By default, the file's name."})
    skill = Text(200, metadata={"description": "For questions without a category or tag."})
    mode = one_of(
        *Mode,
        metadata={"description": "For a new quiz or a draft. With no mode, times or limit: draft."},
    )
    max_attempts = count(1)
    show_answers = one_of("auto", "always", "never")
    hold_total = fields.Boolean(metadata={"description": "Hide an exam's total until release."})


class RemarkSchema(Schema):
    where = fields.String(required=True)
    reason = fields.String(required=True)


def remarks() -> fields.Nested:
    return fields.Nested(RemarkSchema, many=True, required=True)


class ImportedSchema(Schema):
    preview = fields.Boolean(required=True)
    created = fields.Integer(required=True)
    notes = remarks()


class ImportedSkillsSchema(ImportedSchema):
    skills = fields.List(fields.Dict(), required=True)


class ImportedBankSchema(ImportedSkillsSchema):
    updated = fields.Integer(required=True)
    unchanged = fields.Integer(required=True)
    not_in_file = fields.List(fields.String(), required=True)
    skipped = remarks()
    notice = fields.String(allow_none=True, metadata={"description": "Says if a quiz is a draft."})
    quizzes = fields.Nested(QuizSchema, many=True, required=True)
    images = fields.List(fields.Dict(), required=True)


class EnrolledSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    status = one_of("created", "enrolled", "unchanged", required=True)
    login_url = fields.String(allow_none=True)
    login_expires_at = Time(allow_none=True)


class ImportedRosterSchema(ImportedSchema):
    skipped = remarks()
    students = fields.Nested(EnrolledSchema, many=True, required=True)
