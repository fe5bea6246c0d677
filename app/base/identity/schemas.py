from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from app.base.identity.actor import Role
from app.core.fields import BaseSchema, Id, Locale, Many, Text, Time, count, one_of
from app.core.paging import PageQuery
from engines.messages import Message

MAX_USERS = 5000
MAX_PASSWORDS = 50
TEN_YEARS = 10 * 365 * 24 * 3600


class NameSchema(BaseSchema):
    name = Text(min_length=1, required=True)


class UserChangeSchema(BaseSchema):
    name = Text(min_length=1)
    role = one_of(*Role)
    email = Text(254, allow_none=True, validate=validate.Email())
    locale = Locale(allow_none=True)
    password = Text(min_length=8, load_only=True)
    retired = fields.Boolean()


class UserSchema(UserChangeSchema):
    id = Id(required=True)
    name = Text(min_length=1, required=True)
    role = one_of(*Role, required=True)


class UsersSchema(BaseSchema):
    users = Many(fields.Nested(UserSchema), MAX_USERS, required=True)

    @validates_schema
    def few_passwords(self, data: dict[str, Any], **_: Any) -> None:
        if sum("password" in user for user in data["users"]) > MAX_PASSWORDS:
            problem = Message(
                "too_many_passwords",
                "At most {most} with a password at a time.",
                most=MAX_PASSWORDS,
            )
            raise ValidationError(problem, "users")


class SavedUsersSchema(Schema):
    created = fields.Integer(required=True)
    updated = fields.Integer(required=True)


class UserQuery(PageQuery):
    role = one_of(*Role)


class TokenRequestSchema(BaseSchema):
    user_ids = Many(Id(), MAX_USERS, required=True)
    expires_in = count(1, TEN_YEARS, allow_none=True, metadata={"description": "Seconds."})


class TokenSchema(Schema):
    id = fields.String(required=True)
    user_id = fields.String(required=True)
    token = fields.String(metadata={"description": "Shown once, when it is issued."})
    expires_at = Time(allow_none=True)
    created_at = Time()


class IssuedTokensSchema(Schema):
    tokens = fields.List(fields.Nested(TokenSchema), required=True)


class TokenQuery(PageQuery):
    user_id = Id()
