from typing import Any

from flask import url_for

from app.base.identity.actor import ADMINS
from app.base.web.api import Api, Call
from app.core.paging import Page, page_of
from app.features.sign_on import accounts, schemas, service
from app.features.sign_on.models import LinkedAccount

api = Api("sign_on")


def redirect_uri(school: str) -> str:
    """Each school has its own, so that no provider can obtain a code that is for another."""
    return url_for("console.sign_on.finish", school=school, _external=True)


@api.operation("GET /sign-on", ADMINS, reply=schemas.SignOnSchema)
def get_sign_on(call: Call) -> dict[str, Any]:
    """Read the school's OpenID Connect provider, and the addresses that go with it."""
    school = call.actor.organization_id
    return {
        "redirect_uri": redirect_uri(school),
        "sign_in_url": url_for("console.login.form", school_code=school, _external=True),
        "provider": service.find_provider(call.db),
    }


@api.operation(
    "PUT /sign-on", ADMINS, body=schemas.ProviderChangeSchema, reply=schemas.SignOnSchema
)
def save_sign_on(call: Call) -> dict[str, Any]:
    """Set the provider, and read its discovery document. A new issuer unlinks every account."""
    service.save_provider(call.db, call.body)
    return get_sign_on(call)


@api.operation("DELETE /sign-on", ADMINS)
def remove_sign_on(call: Call) -> None:
    """Remove the provider and its secret, and unlink every account."""
    service.remove_provider(call.db)


@api.operation(
    "GET /sign-on/accounts",
    ADMINS,
    query=schemas.LinkedAccountQuery,
    reply=page_of(schemas.LinkedAccountSchema),
)
def list_linked_accounts(call: Call) -> Page[LinkedAccount]:
    """List the accounts at the provider that users have signed in with."""
    return accounts.list_linked(call.db, call.query)


@api.operation("DELETE /sign-on/accounts/<user_id>", ADMINS)
def unlink_account(call: Call, user_id: str) -> None:
    """Unlink a user's account and end their sessions. Their next sign-in is matched again."""
    accounts.unlink(call.db, user_id)
