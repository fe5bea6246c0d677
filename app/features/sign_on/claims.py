"""Reads a provider's claims. What is particular to Google or Microsoft Entra is here."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from app.core.errors import Forbidden
from app.core.fields import UNSTORABLE
from app.features.sign_on.models import Provider
from engines.messages import Message

Claims = Mapping[str, Any]

GOOGLE = "https://accounts.google.com"
ENTRA_HOSTS = (
    "login.microsoftonline.com",
    "login.microsoftonline.us",
    "login.partner.microsoftonline.cn",
    "sts.windows.net",
)
# In an issuer of Entra, these stand for every tenant, and for all personal Microsoft accounts.
OPEN_TENANTS = ("{tenantid}", "9188040d-6c67-4c5b-b112-36a304b66dad")

OTHER_DOMAIN = Message(
    "sign_on_other_domain", "That is not an account of your school. Choose your school account."
)


def issuer_spellings(issuer: str) -> list[str]:
    return [issuer, issuer.removeprefix("https://")] if issuer == GOOGLE else [issuer]


def fresh_sign_in_prompt(issuer: str) -> str:
    """The `prompt` that makes the provider ask who is signing in. Google has no `login`."""
    return "select_account" if issuer == GOOGLE else "login"


def hosted_domain_hint(provider: Provider) -> str | None:
    """The `hd` that makes Google offer only school accounts. It takes one domain, or `*`."""
    domains = provider.hosted_domains
    return "*" if len(domains) > 1 else next(iter(domains), None)


def check_hosted_domain(provider: Provider, claims: Claims) -> None:
    """A personal Google account can have a verified address at the school, but it has no `hd`."""
    if provider.hosted_domains and text(claims, "hd").lower() not in provider.hosted_domains:
        raise Forbidden(OTHER_DOMAIN)


def subject(issuer: str, claims: Claims) -> str:
    """Entra's `sub` differs for each client. Its `oid` is the id that admins see, and it lasts."""
    return text(claims, "oid" if _is_entra(issuer) else "sub")


def verified_flag(issuer: str) -> str:
    """Entra sends no `email_verified`. Its `xms_edov` says that the domain's owner is verified."""
    return "xms_edov" if _is_entra(issuer) else "email_verified"


def verified_email(issuer: str, claims: Claims) -> str | None:
    flag = claims.get(verified_flag(issuer))
    is_verified = str(flag).lower() in ("true", "1")  # Some providers send it as a string.
    return text(claims, "email") if is_verified else None


def text(claims: Claims, name: str) -> str:
    """The claim, or "" unless it is a string that can be stored and indexed."""
    value = claims.get(name)
    is_usable = isinstance(value, str) and len(value) <= 255 and not UNSTORABLE.search(value)
    return str(value) if is_usable else ""


def _is_entra(issuer: str) -> bool:
    """The issuer decides. Elsewhere, a claim with Entra's name may be one that users can edit."""
    return urlsplit(issuer).hostname in ENTRA_HOSTS
