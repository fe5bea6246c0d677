import json
from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.core.shapes import Record, Records
from app.courses.quizzes.partial_schema import PartialQuestionSchema
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.question_schemas import QuestionField
from app.courses.quizzes.schemas import (
    LONGEST_TIME_LIMIT_SECONDS,
    QuestionWarningsSchema,
    QuizSchema,
    WindowSchema,
)
from app.courses.schemas import ImageSchema, SkillSchema
from engines.messages import Message

MOST_MENDS = 10_000
FOR_THE_BANK = {"preview", "format", "title", "skill", "to_bank", "mends"}

NOT_JSON = Message("import_mends_not_json", "Must be a list in JSON.")
NO_QUIZ = Message("import_makes_no_quiz", "An import into the bank makes no quiz to set this for.")


class PreviewOption(BaseSchema):
    preview = fields.Boolean(load_default=False, metadata={"description": "Store nothing."})


class MendSchema(BaseSchema):
    number = count(1, required=True)
    question = QuestionField()
    pictures = fields.Dict(count(1), fields.String())


class MendsField(fields.Field[Any]):
    """A list in JSON, since a multipart form has only texts."""

    LIST = Many(fields.Nested(MendSchema), MOST_MENDS)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return self.LIST.deserialize(json.loads(value))
        except (ValueError, RecursionError):
            raise ValidationError(NOT_JSON) from None


class BankOptions(PreviewOption, WindowSchema):
    format = Text(20, metadata={"description": "Such as gift or paper, if it is not detected."})
    to_bank = fields.Boolean(metadata={"description": "Add to the course's bank; make no quiz."})
    mends = MendsField(
        metadata={
            "type": "string",
            "description": "For questions in a preview's `waiting`, a JSON list of "
            '{"number", "question"?, "pictures"?: {gap: Base64}}.',
        }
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
    time_limit_seconds = count(1, LONGEST_TIME_LIMIT_SECONDS)
    shuffle_questions = fields.Boolean()

    @validates_schema
    def _sets_no_quiz_in_vain(self, options: dict[str, Any], **_: Any) -> None:
        if options.get("to_bank") and (for_quiz := options.keys() - FOR_THE_BANK):
            raise ValidationError(NO_QUIZ, min(for_quiz))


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
    skills = Records(SkillSchema, required=True)


class WaitingSchema(Schema):
    number = fields.Integer(required=True)
    where = fields.String(required=True)
    problems = fields.List(fields.String(), required=True)
    question = Record(
        PartialQuestionSchema, required=True, metadata={"description": "As far as it was read."}
    )
    gaps = fields.List(fields.Integer(), required=True)


class ImportedBankSchema(ImportedSkillsSchema):
    updated = fields.Integer(required=True)
    unchanged = fields.Integer(required=True)
    not_in_file = fields.List(fields.String(), required=True)
    skipped = remarks()
    notice = fields.String(allow_none=True, metadata={"description": "Says if a quiz is a draft."})
    quizzes = fields.Nested(QuizSchema, many=True, required=True)
    questions = fields.List(
        QuestionField(), required=True, metadata={"description": "Those that no quiz lists."}
    )
    waiting = fields.Nested(WaitingSchema, many=True, required=True)
    to_check = fields.Nested(QuestionWarningsSchema, many=True, required=True)
    without_skill = fields.Integer(required=True)
    images = Records(ImageSchema, required=True)


class EnrolledSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    status = one_of("created", "enrolled", "unchanged", required=True)
    login_url = fields.String(allow_none=True)
    login_expires_at = Time(allow_none=True)


class ImportedRosterSchema(ImportedSchema):
    skipped = remarks()
    students = fields.Nested(EnrolledSchema, many=True, required=True)
