from marshmallow import fields

from app.core.fields import BaseSchema, Time, count


def _calls(description: str, allow_none: bool = True) -> fields.Integer:
    return count(required=True, allow_none=allow_none, metadata={"description": description})


class ModelLimitSchema(BaseSchema):
    daily_limit = _calls("The school's own limit. Null is no limit, and 0 stops all calls.")


class ModelUsageSchema(ModelLimitSchema):
    ceiling = _calls("The most that the server's operator allows, or null.")
    effective_limit = _calls("The lower of the two.")
    calls_today = _calls("Requests sent since 00:00 UTC, failed ones too.", allow_none=False)
    resets_at = Time(required=True)
