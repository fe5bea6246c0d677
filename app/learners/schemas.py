from marshmallow import Schema, fields

from app.core.fields import Time, one_of


class MasteryUpdateSchema(Schema):
    skill_id = fields.String(required=True)
    before = fields.Float(required=True)
    after = fields.Float(required=True)
    evidence_count = fields.Integer(required=True)


class GapSchema(Schema):
    skill_id = fields.String(required=True)
    mastery = fields.Float(required=True)
    is_root = fields.Boolean(required=True)
    blocks = fields.List(fields.String(), required=True)


class ChoiceSchema(Schema):
    activity_id = fields.String(required=True, allow_none=True)
    quiz_id = fields.String(required=True, allow_none=True)
    type = fields.String(required=True, allow_none=True)
    title = fields.String(required=True, allow_none=True)


class RecommendationSchema(ChoiceSchema):
    id = fields.String(required=True)
    kind = one_of("check", "remediate", "advance", "review", required=True)
    skill_id = fields.String(required=True)
    reason = fields.String(required=True)
    alternatives = fields.List(fields.Nested(ChoiceSchema), required=True)
    submission_id = fields.String(allow_none=True)
    followed_at = Time(allow_none=True)
