"""Every form carries a ticket: a signed record of its owner and of the values that it showed."""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta

import msgspec
from cryptography.fernet import Fernet
from flask import current_app, g, request, session
from itsdangerous import BadData, URLSafeSerializer

from app.console.forms.fields import EDITABLE, Field, Kind, digest
from app.core.clock import now

FIELD = "form_ticket"
# A receipt is kept this long too, so it lasts as long as its ticket can be used.
LIFETIME = timedelta(days=1)


class Owner(msgspec.Struct, frozen=True, array_like=True):
    """A user. On the pages for signing in it is a browser, which has no organisation."""

    organization_id: str | None
    id: str


class ShownField(msgspec.Struct, frozen=True, array_like=True):
    kind: Kind
    digest: str


class ShownForm(msgspec.Struct, frozen=True, array_like=True):
    page: str
    action: str
    fields: dict[str, ShownField]
    # False on a page that a POST made, such as a preview, whose fields repeat what was typed.
    shows_stored_values: bool

    def shown_digest(self, name: str) -> str:
        """The digest of the stored value that this field showed."""
        return self.fields[name].digest if self.shows_stored_values and name in self.fields else ""

    def names(self, *kinds: Kind) -> list[str]:
        return [name for name, field in self.fields.items() if field.kind in kinds]

    @property
    def can_be_stale(self) -> bool:
        return self.shows_stored_values and bool(self.names(*EDITABLE))

    def is_same_form(self, action: str, fields: Mapping[str, Field]) -> bool:
        """Forms with one action differ in their fields' names, or in a hidden `…_id` field."""
        visible = {name for name, field in fields.items() if field.kind is not Kind.HIDDEN}
        ids = [name for name in self.names(Kind.HIDDEN) if name.endswith("_id") and name in fields]
        return (
            action == self.action
            and not visible.isdisjoint(self.fields)
            and all(digest(fields[name].values) == self.fields[name].digest for name in ids)
        )


class Ticket(msgspec.Struct, frozen=True, array_like=True):
    # Random for each form shown. The receipt is found and encrypted with it. It is never stored.
    key: str
    owner: Owner
    issued_at: datetime
    form: ShownForm
    # The id of the `UnsentForm` that this form was filled from, if any.
    unsent_id: str | None

    @property
    def has_expired(self) -> bool:
        return self.issued_at + LIFETIME < now()


def current_owner() -> Owner:
    if viewer := g.get("viewer"):
        return Owner(viewer.organization_id, viewer.id)
    return Owner(None, session.setdefault("browser", secrets.token_urlsafe(16)))


def issue(form: ShownForm, unsent_id: str | None = None) -> str:
    ticket = Ticket(Fernet.generate_key().decode(), current_owner(), now(), form, unsent_id)
    return _signer().dumps(msgspec.to_builtins(ticket))


def sent_ticket() -> Ticket | None:
    """The ticket in this request, if it has one that this server signed."""
    if FIELD not in request.form:
        return None
    try:
        return msgspec.convert(_signer().loads(request.form[FIELD]), Ticket)
    except (BadData, msgspec.ValidationError):
        return None


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="form ticket")
