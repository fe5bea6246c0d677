from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Time, one_of
from app.core.paging import PageQuery, WholeListQuery
from engines.mastery import STATUSES


class MasteryUpdateSchema(Schema):
    skill_id = fields.String(required=True)
    before = fields.Float(required=True)
    after = fields.Float(required=True)
    evidence_count = fields.Integer(required=True)
    was_known = fields.Boolean(
        required=True, metadata={"description": "False if `before` rests on too little evidence."}
    )
    is_known = fields.Boolean(
        required=True, metadata={"description": "False if `after` rests on too little evidence."}
    )


class GapSchema(Schema):
    skill_id = fields.String(required=True)
    mastery = fields.Float(required=True)
    is_root = fields.Boolean(required=True)
    blocks = fields.List(fields.String(), required=True)
    probability = fields.Float(
        required=True,
        allow_none=True,
        metadata={"description": "The chance that the learner does not know the skill."},
    )


class ChoiceSchema(Schema):
    activity_id = fields.String(required=True, allow_none=True)
    quiz_id = fields.String(required=True, allow_none=True)
    type = fields.String(required=True, allow_none=True)
    title = fields.String(required=True, allow_none=True)


class RecommendationSchema(ChoiceSchema):
    id = fields.String(required=True)
    kind = one_of("homework", "check", "remediate", "advance", "review", required=True)
    skill_id = fields.String(
        required=True,
        allow_none=True,
        metadata={"description": "Give it to `POST /api/practice` as the goal, to practise it."},
    )
    reason = fields.String(required=True)
    alternatives = fields.List(fields.Nested(ChoiceSchema), required=True)
    submission_id = fields.String(allow_none=True)
    followed_at = Time(allow_none=True)
    as_of = Time()


class CourseQuery(BaseSchema):
    course_id = Id(metadata={"description": "Not needed if the learner has only one course."})


class LearnerQuery(CourseQuery, PageQuery):
    pass


class ReplayQuery(CourseQuery, WholeListQuery):
    pass


class SkillQuery(LearnerQuery):
    skill_id = Id()


class SkillMasterySchema(Schema):
    skill_id = fields.String(required=True)
    name = fields.String(required=True)
    mastery = fields.Float(required=True)
    evidence_count = fields.Integer(required=True)
    status = one_of(*STATUSES, required=True)
    last_answered_at = Time(required=True)
    is_gap = fields.Boolean(required=True)
    review_due_at = Time(
        required=True, allow_none=True, metadata={"description": "Null unless it is mastered."}
    )
    to_review = fields.Boolean(required=True, metadata={"description": "That time has come."})


class SkillChanceSchema(Schema):
    skill_id = fields.String(required=True)
    name = fields.String(required=True)
    probability = fields.Float(
        required=True, metadata={"description": "The chance that the learner knows the skill."}
    )
    is_inferred = fields.Boolean(
        required=True,
        metadata={"description": "It is probably known, but has too few answers to be mastered."},
    )


class QuestionCalibrationSchema(Schema):
    question_id = fields.String(required=True)
    easiness = fields.Float(
        required=True, metadata={"description": "In log-odds, against its skill's average."}
    )


class CalibrationSchema(Schema):
    version = fields.Integer(required=True, metadata={"description": "0 before the first."})
    as_of = Time(required=True, allow_none=True)
    answers = fields.Integer(required=True)
    questions = fields.List(fields.Nested(QuestionCalibrationSchema), required=True)


class ResponseImportSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    students = fields.Integer(required=True)
    answers = fields.Integer(required=True)
    answers_to_unknown_questions = fields.Integer(required=True)
    skipped = fields.Integer(required=True)
    created_at = Time(required=True)


class ImportStartedSchema(Schema):
    workflow_id = fields.String(required=True)
    imported = fields.Nested(ResponseImportSchema, required=True)


class FromSubmission(Schema):
    submission_id = fields.String(required=True)
    quiz_id = fields.String(
        required=True, allow_none=True, metadata={"description": "Null for an answer in practice."}
    )
    submitted_at = Time(required=True)


class MomentSchema(FromSubmission):
    mastery_updates = fields.List(fields.Nested(MasteryUpdateSchema), required=True)


class CountedAnswerSchema(FromSubmission):
    question_id = fields.String(required=True)
    question_text = fields.String(required=True)
    skill_id = fields.String(required=True)
    weight = fields.Float(
        required=True, metadata={"description": "How far a right answer can raise mastery, 0 to 1."}
    )
    outcome = fields.Float(required=True, allow_none=True)
