"""An organisation's identity provider."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, select

from app.base.outgoing.settings import OutgoingSettings
from app.core.errors import Invalid
from app.core.runtime import Db
from app.features.sign_on.claims import GOOGLE
from app.features.sign_on.models import LinkedAccount, MatchBy, PendingSignIn, Provider
from app.features.sign_on.provider_calls import discover, plain_issuer
from engines.messages import Message

DEFAULTS: dict[str, Any] = {"hosted_domains": [], "match_by": MatchBy.EMAIL, "enabled": True}

NEEDS_SECRET = Message("sign_on_needs_secret", "A new issuer or client ID needs its client secret.")
NEEDS_DOMAINS = Message(
    "sign_on_needs_domains", "Give your school's domains, since anyone can have a Google account."
)


def find_provider(db: Db) -> Provider | None:
    return db.scalar(select(Provider))


def enabled_provider(db: Db, school: str | None = None) -> Provider | None:
    """With a session on every organisation: that school's provider, or else any school's."""
    providers = select(Provider).where(Provider.enabled).limit(1)
    return db.scalar(providers if school is None else providers.filter_by(organization_id=school))


def save_provider(db: Db, given: Mapping[str, Any]) -> Provider:
    """A field that is left out keeps its value, unless the issuer changes."""
    issuer = plain_issuer(given["issuer"])
    with db.runtime.reading(db.organization_id) as reader:
        old = find_provider(reader)
    values, is_same_issuer = dict(DEFAULTS), False
    if old and (is_same_issuer := plain_issuer(old.issuer) == issuer):
        values = {name: getattr(old, name) for name in (*DEFAULTS, "discovery")}
        # A stored secret goes only to its own issuer. Otherwise an admin could read it.
        if old.client_id == given["client_id"]:
            values["client_secret"] = old.client_secret
    values |= {name: value for name, value in given.items() if name != "issuer"}
    values["hosted_domains"] = [name.strip(" @").lower() for name in values["hosted_domains"]]
    if "client_secret" not in values:
        raise Invalid.field("client_secret", NEEDS_SECRET)
    if issuer == GOOGLE and not values["hosted_domains"]:
        raise Invalid.field("hosted_domains", NEEDS_DOMAINS)
    # A provider that is down can still be turned off.
    if values["enabled"] or not is_same_issuer:
        values["discovery"] = discover(issuer, db.settings.of(OutgoingSettings))
    provider = db.merge(Provider(organization_id=db.organization_id, **values))
    db.execute(delete(LinkedAccount).where(LinkedAccount.issuer != provider.issuer))
    return provider


def remove_provider(db: Db) -> None:
    for model in (Provider, LinkedAccount, PendingSignIn):
        db.execute(delete(model))
