"""The platforms that an organisation has registered."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from app.base.identity import tokens
from app.base.outgoing.addresses import check_url
from app.base.outgoing.settings import OutgoingSettings
from app.core.clock import new_id
from app.core.errors import Conflict
from app.core.paging import Page, paginate
from app.core.runtime import EVERY_ORGANIZATION, Db
from app.features.lti import keys
from app.features.lti.addresses import origin_of
from app.features.lti.models import Platform, UserLink
from engines.messages import Message

# Every school's Canvas has one of these issuers, whatever its own address is.
CANVAS_ISSUERS = {f"https://canvas.{site}instructure.com" for site in ("", "beta.", "test.")}

CLIENT_ID_TAKEN = Message(
    "lti_client_id_taken", "This client ID is already registered, here or by another school."
)


def create_platform(db: Db, given: Mapping[str, Any]) -> Platform:
    _check(db, given)
    _require_free_client_id(db, given["issuer"], given["client_id"])
    keys.ensure_key(db)
    db.add(platform := Platform(id=new_id("lms"), **given))
    db.flush()
    return platform


def change_platform(db: Db, platform_id: str, changes: Mapping[str, Any]) -> Platform:
    _check(db, changes)
    platform = get_platform(db, platform_id)
    identity = changes.get("issuer", platform.issuer), changes.get("client_id", platform.client_id)
    if identity != (platform.issuer, platform.client_id):
        _require_free_client_id(db, *identity)
    issuer = platform.issuer
    for name, value in changes.items():
        setattr(platform, name, value)
    _end_sessions_if_unused(db, issuer)
    return platform


def delete_platform(db: Db, platform_id: str) -> None:
    """Its people and classes stay linked, and work again if the LMS is registered anew."""
    db.delete(platform := get_platform(db, platform_id))
    _end_sessions_if_unused(db, platform.issuer)


def get_platform(db: Db, platform_id: str) -> Platform:
    return db.need(Platform, platform_id, "LMS")


def list_platforms(db: Db, query: Mapping[str, Any]) -> Page[Platform]:
    return paginate(db, select(Platform), Platform.id, query)


def framing_origins(platform: Platform) -> list[str]:
    """Anyone can make a page at Canvas's shared issuer, so that site has to be named."""
    own = {platform.issuer, platform.authorization_url}
    origins = set(map(origin_of, own)) - CANVAS_ISSUERS | set(
        map(origin_of, platform.frame_origins)
    )
    return sorted(filter(None, origins))


def _check(db: Db, given: Mapping[str, Any]) -> None:
    for name in ("token_url", "jwks_url"):
        if name in given:
            check_url(name, given[name], db.settings.of(OutgoingSettings))


def _require_free_client_id(db: Db, issuer: str, client_id: str) -> None:
    """No two organisations share a client id, even under different issuers.

    All keys are published together, and Moodle and Open edX check no audience. So a token that one
    organisation had signed for that client id would work in the other's LMS.
    """
    clashes = (Platform.issuer == issuer) | (Platform.organization_id != db.organization_id)
    with db.runtime.reading(EVERY_ORGANIZATION) as everywhere:
        if everywhere.scalar(select(Platform.id).filter_by(client_id=client_id).where(clashes)):
            raise Conflict(
                CLIENT_ID_TAKEN, {"client_id": [CLIENT_ID_TAKEN]}, code="client_id_taken"
            )


def _end_sessions_if_unused(db: Db, issuer: str) -> None:
    db.flush()
    if not db.scalar(select(Platform.id).filter_by(issuer=issuer, enabled=True).limit(1)):
        users = db.scalars(select(UserLink.user_id).filter_by(issuer=issuer)).all()
        tokens.revoke_all(db, users, tokens.Purpose.SESSION)
