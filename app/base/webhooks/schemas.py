from typing import ClassVar

from marshmallow import Schema, fields, validate

from app.base.webhooks.models import EVENTS, DeliveryStatus
from app.base.webhooks.payloads import PAYLOADS
from app.core.fields import BaseSchema, Many, Text, Time, one_of
from app.core.paging import PageQuery
from app.core.shapes import ByType, Record, with_fields


class WebhookChangeSchema(BaseSchema):
    url = Text(2000, min_length=1)
    description = Text()
    events = Many(one_of(*EVENTS), len(EVENTS), validate=validate.Length(min=1))
    enabled = fields.Boolean()


class NewWebhookSchema(WebhookChangeSchema):
    url = Text(2000, min_length=1, required=True)


class WebhookSchema(NewWebhookSchema):
    id = fields.String(required=True)
    rounds_down = fields.Integer(
        metadata={"description": "How many times in a row the receiver could not be reached."}
    )
    created_at = Time()


class WebhookWithSecretSchema(WebhookSchema):
    secret = fields.String(required=True, metadata={"description": "Shown only this once."})


class DeliveryQuery(PageQuery):
    status = one_of(*DeliveryStatus)
    event = Text()


class DeliverySchema(ByType):
    discriminator = "event"
    types: ClassVar = {
        name: with_fields(data=Record(data, required=True)) for name, data in PAYLOADS.items()
    }

    id = fields.String(required=True, metadata={"description": "The `webhook-id` header."})
    event = fields.String(required=True)
    data = fields.Dict(required=True)
    status = one_of(*DeliveryStatus, required=True)
    attempts = fields.Integer(required=True)
    due_at = Time(allow_none=True)
    attempted_at = Time(allow_none=True)
    response_status = fields.Integer(allow_none=True)
    error = fields.String(allow_none=True)
    created_at = Time()


class ResentSchema(Schema):
    resent = fields.Integer(required=True)
