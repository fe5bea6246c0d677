"""Keeps a form that was sent after its owner's session had ended, until they sign in again.

It is only shown to them, and not submitted, because anyone at their computer could have typed it.
"""

import hashlib
from datetime import timedelta
from urllib.parse import urlencode

import msgspec
from sqlalchemy import delete, select

from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.base.web.api import runtime
from app.console.forms.fields import EDITABLE
from app.console.forms.refill import Refill
from app.console.forms.tickets import ShownForm, Ticket
from app.console.models import UnsentForm
from app.core.clock import now
from app.core.runtime import Db

PARAMETER = "unsent"
KEPT_FOR = timedelta(days=7)


def keep(ticket: Ticket, page: str) -> None:
    assert ticket.owner.organization_id
    typed = Refill.from_request(ticket).typed
    row = {
        "id": hashlib.sha256(ticket.key.encode()).hexdigest(),
        "user_id": ticket.owner.id,
        "page": page,
        "form": msgspec.to_builtins(ticket.form),
        "typed": {name: typed[name] for name in ticket.form.names(*EDITABLE) if name in typed},
        "was_shown": False,
        "expires_at": now() + KEPT_FOR,
    }
    with runtime().writing(ticket.owner.organization_id) as db:
        if (user := db.find(User, ticket.owner.id)) and not user.retired:
            forget(db, ticket)
            db.upsert_many(UnsentForm, [row])


def waiting_page(db: Db, user_id: str) -> str | None:
    """The address that shows the user's latest unsent form, unless they have seen them all."""
    waiting = select(UnsentForm).filter_by(user_id=user_id, was_shown=False)
    if row := db.scalar(waiting.order_by(UnsentForm.expires_at.desc()).limit(1)):
        return row.page + ("&" if "?" in row.page else "?") + urlencode({PARAMETER: row.id})
    return None


def restore(viewer: Actor, id: str) -> Refill | None:
    with runtime().writing(viewer.organization_id) as db:
        row = db.scalar(select(UnsentForm).filter_by(id=id, user_id=viewer.id))
        if row is None:
            return None
        row.was_shown = True
    return Refill(msgspec.convert(row.form, ShownForm), row.typed, unsent_id=row.id)


def forget(db: Db, ticket: Ticket) -> None:
    """Deletes the unsent form that this ticket's form was filled from."""
    if ticket.unsent_id:
        db.execute(delete(UnsentForm).filter_by(id=ticket.unsent_id))
