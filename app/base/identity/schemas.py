import re
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates, validates_schema

from app.base.identity.actor import Role
from app.core.changes import ChangesQuery, TimeOfChange
from app.core.fields import BaseSchema, Id, Locale, Lookup, Many, Text, Time, count, one_of
from app.core.paging import PageQuery
from engines.messages import Message

MAX_USERS = 5000
MAX_PASSWORDS = 50
TEN_YEARS = 10 * 365 * 24 * 3600
# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
OWN_PAGE = re.compile(r"/(?![/\\])[^\x00-\x20]*\Z")
NOT_OWN_PAGE = Message("page_not_own", "Not the path of a page on this server, such as /quizzes.")


class NameSchema(BaseSchema):
    name = Text(min_length=1, required=True)


class UserChangeSchema(BaseSchema):
    name = Text(min_length=1)
    role = one_of(*Role)
    email = Text(254, allow_none=True, validate=validate.Email())
    external_id = Text(
        255,
        min_length=1,
        allow_none=True,
        metadata={"description": "The user's id in another system. Unique in the organisation."},
    )
    locale = Locale(allow_none=True)
    password = Text(min_length=8, load_only=True)
    retired = fields.Boolean()


class UserSchema(UserChangeSchema):
    id = Id(required=True)
    name = Text(min_length=1, required=True)
    role = one_of(*Role, required=True)
    updated_at = TimeOfChange()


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


class UserQuery(ChangesQuery):
    role = one_of(*Role)
    email = Lookup(254, metadata={"description": "In any letter case. Users may share one."})
    external_id = Lookup(255)


class TokenRequestSchema(BaseSchema):
    user_ids = Many(Id(), MAX_USERS, required=True)
    expires_in = count(1, TEN_YEARS, allow_none=True, metadata={"description": "Seconds."})
    read_only = fields.Boolean(metadata={"description": "Such a token can only make GET requests."})


class TokenSchema(Schema):
    id = fields.String(required=True)
    user_id = fields.String(required=True)
    token = fields.String(metadata={"description": "Shown once, when it is issued."})
    read_only = fields.Boolean(required=True)
    expires_at = Time(allow_none=True)
    created_at = Time()


class IssuedTokensSchema(Schema):
    tokens = fields.List(fields.Nested(TokenSchema), required=True)


class TokenQuery(PageQuery):
    user_id = Id()


class ConsoleLinkRequestSchema(BaseSchema):
    next = Text(2000, metadata={"description": "The path of the page to open, such as /quizzes."})
    expires_in = count(1, 3600, load_default=300, metadata={"description": "Seconds."})

    @validates("next")
    def is_own_page(self, path: str, **_: Any) -> None:
        if not OWN_PAGE.match(path):
            raise ValidationError(NOT_OWN_PAGE)


class ConsoleLinkSchema(Schema):
    url = fields.String(required=True, metadata={"description": "Works once."})
    expires_at = Time(required=True)
