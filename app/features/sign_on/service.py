"""An organisation's identity provider."""

import re
from collections.abc import Mapping, Sequence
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
DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")

NEEDS_SECRET = Message("sign_on_needs_secret", "A new issuer or client ID needs its client secret.")
NEEDS_DOMAINS = Message(
    "sign_on_needs_domains", "Give your school's domains, since anyone can have a Google account."
)
NOT_A_DOMAIN = Message("sign_on_not_a_domain", "{name!r} is not a domain, such as school.edu.vn.")
ONLY_FOR_GOOGLE = Message("sign_on_domains_unused", "Domains are only for Google. Remove them.")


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
    values["hosted_domains"] = _checked_domains(issuer, values["hosted_domains"])
    if "client_secret" not in values:
        raise Invalid.field("client_secret", NEEDS_SECRET)
    # A provider that is down can still be turned off.
    if values["enabled"] or not is_same_issuer:
        values["discovery"] = discover(issuer, db.settings.of(OutgoingSettings))
    provider = db.merge(Provider(organization_id=db.organization_id, **values))
    db.execute(delete(LinkedAccount).where(LinkedAccount.issuer != provider.issuer))
    return provider


def remove_provider(db: Db) -> None:
    for model in (Provider, LinkedAccount, PendingSignIn):
        db.execute(delete(model))


def _checked_domains(issuer: str, typed: Sequence[str]) -> list[str]:
    """Only Google sends `hd`, so with another provider a domain would refuse everyone."""
    if bool(typed) != (issuer == GOOGLE):
        raise Invalid.field("hosted_domains", ONLY_FOR_GOOGLE if typed else NEEDS_DOMAINS)
    domains = [name.strip(" @").lower() for name in typed]
    for name, domain in zip(typed, domains, strict=True):
        if not DOMAIN.fullmatch(domain):
            raise Invalid.field("hosted_domains", NOT_A_DOMAIN.format(name=name))
    return domains
