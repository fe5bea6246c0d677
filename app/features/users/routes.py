from typing import Any

from flask import url_for

from app.base.identity import schemas, tokens
from app.base.identity.actor import ADMINS, EVERYONE
from app.base.identity.models import Token, User
from app.base.identity.schemas import UserSchema
from app.base.web.api import MEGABYTE, Api, Call
from app.core.changes import changes_of
from app.core.paging import Page, page_of
from app.features.users import service

api = Api("identity")


@api.operation("GET /me", EVERYONE, reply=UserSchema)
def get_me(call: Call) -> User:
    """The user whose token this is."""
    return service.get_user(call.db, call.actor.id)


@api.operation(
    "POST /users",
    ADMINS,
    body=schemas.UsersSchema,
    reply=schemas.SavedUsersSchema,
    max_bytes=8 * MEGABYTE,
)
def save_users(call: Call) -> service.SavedUsers:
    """Create or update users."""
    return service.save_users(call.db, call.body["users"])


@api.operation("GET /users", ADMINS, query=schemas.UserQuery, reply=changes_of(UserSchema))
def list_users(call: Call) -> Page[User]:
    """List users."""
    return service.list_users(call.db, call.query)


@api.operation("GET /users/<user_id>", ADMINS, reply=UserSchema)
def get_user(call: Call, user_id: str) -> User:
    """Read a user."""
    return service.get_user(call.db, user_id)


@api.operation("PATCH /users/<user_id>", ADMINS, body=schemas.UserChangeSchema, reply=UserSchema)
def change_user(call: Call, user_id: str) -> User:
    """Change a user."""
    return service.change_user(call.db, user_id, call.body)


@api.operation("DELETE /users/<user_id>", ADMINS)
def retire_user(call: Call, user_id: str) -> None:
    """Retire a user and revoke their tokens. Their work stays."""
    service.change_user(call.db, user_id, {"retired": True})


@api.operation(
    "POST /users/<user_id>/console-link",
    ADMINS,
    body=schemas.ConsoleLinkRequestSchema,
    reply=schemas.ConsoleLinkSchema,
    status=201,
)
def issue_console_link(call: Call, user_id: str) -> dict[str, Any]:
    """Issue a link that signs this user in to the console once. Send their browser to it."""
    issued = service.issue_console_link(call.db, user_id, call.body["expires_in"])
    page = call.body.get("next")
    url = url_for("console.login.enter", secret=issued.token, next=page, _external=True)
    return {"url": url, "expires_at": issued.expires_at}


@api.operation(
    "POST /tokens", ADMINS, body=schemas.TokenRequestSchema, reply=schemas.IssuedTokensSchema
)
def issue_tokens(call: Call) -> dict[str, Any]:
    """Issue a token for each of these users."""
    seconds, read_only = call.body.get("expires_in"), call.body.get("read_only", False)
    return {"tokens": tokens.issue(call.db, call.body["user_ids"], seconds, read_only=read_only)}


@api.operation("GET /tokens", ADMINS, query=schemas.TokenQuery, reply=page_of(schemas.TokenSchema))
def list_tokens(call: Call) -> Page[Token]:
    """List tokens, without their secrets."""
    return tokens.list_tokens(call.db, call.query)


@api.operation("DELETE /tokens/<token_id>", ADMINS)
def revoke_token(call: Call, token_id: str) -> None:
    """Revoke a token at once."""
    tokens.revoke(call.db, token_id)
