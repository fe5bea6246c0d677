from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Many, Text, Time, one_of
from app.core.paging import PageQuery
from app.features.sign_on.models import MatchBy

MOST_DOMAINS = 50


class ProviderSchema(BaseSchema):
    name = Text(60, min_length=1, required=True, metadata={"description": "Shown on the button."})
    issuer = Text(2000, min_length=1, required=True)
    client_id = Text(500, min_length=1, required=True)
    hosted_domains = Many(
        Text(253, min_length=1, metadata={"description": "A domain in Google Workspace."}),
        MOST_DOMAINS,
    )
    match_by = one_of(*MatchBy)
    enabled = fields.Boolean()


class ProviderChangeSchema(ProviderSchema):
    client_secret = Text(
        2000,
        min_length=1,
        metadata={"description": "Never shown again. Needed for a new issuer or client id."},
    )


class SignOnSchema(Schema):
    redirect_uri = fields.String(required=True, metadata={"description": "For the provider."})
    sign_in_url = fields.String(required=True, metadata={"description": "For the school's users."})
    provider = fields.Nested(ProviderSchema, required=True, allow_none=True)


class LinkedAccountQuery(PageQuery):
    user_id = Id()


class LinkedAccountSchema(Schema):
    user_id = fields.String(required=True)
    issuer = fields.String(required=True)
    subject = fields.String(required=True)
    email = fields.String(required=True, allow_none=True)
    created_at = Time(required=True)
