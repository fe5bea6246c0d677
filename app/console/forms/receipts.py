"""A receipt stores the reply to a form, so that a form sent twice takes effect only once.

A reply can hold secrets, such as login links. It is encrypted with the ticket's key, which only
the sender's page holds.
"""

import hashlib
import zlib

import msgspec
from cryptography.fernet import Fernet
from flask import Response, g, request, session
from flask.sessions import session_json_serializer
from sqlalchemy import bindparam, select

from app.base.web.api import runtime
from app.console.forms import tickets
from app.console.forms.fields import Kind
from app.console.forms.tickets import Ticket
from app.console.models import FormReceipt
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import Db

ENCRYPTED = Prepared(select(FormReceipt.encrypted).where(FormReceipt.id == bindparam("id")))


class StoredReply(msgspec.Struct, frozen=True):
    content_digest: str
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    # Serialised as in the session, which keeps markup apart from plain text.
    flashes: str
    # Set if the form replaced the sender's session, as a new password does.
    session_token: str | None

    def has_same_content(self, ticket: Ticket) -> bool:
        return self.content_digest == _content_digest(ticket)

    def repeat(self) -> Response:
        if flashes := session_json_serializer.loads(self.flashes):
            session["_flashes"] = flashes
        if self.session_token:
            session["token"] = self.session_token
        return Response(self.body, self.status, self.headers)


def skip() -> None:
    """Store no receipt. For a POST that is harmless to repeat, such as a preview."""
    g.skips_receipt = True


def record(db: Db, ticket: Ticket, response: Response, session_token: str | None) -> None:
    """Raises `IntegrityError` if the form has a receipt, even from a request still running."""
    if g.get("skips_receipt"):
        return
    response.direct_passthrough = False  # A download is read like any other reply.
    receipt = StoredReply(
        content_digest=_content_digest(ticket),
        status=response.status_code,
        headers=list(response.headers),
        body=response.get_data(),
        flashes=session_json_serializer.dumps(session.get("_flashes", [])),
        session_token=session_token,
    )
    packed = zlib.compress(msgspec.msgpack.encode(receipt), level=1)
    encrypted = Fernet(ticket.key).encrypt(packed).decode()
    row = {"id": _id(ticket), "user_id": ticket.owner.id, "encrypted": encrypted}
    db.insert_many(FormReceipt, [row], expires_at=now() + tickets.LIFETIME)


def find(ticket: Ticket) -> StoredReply | None:
    assert ticket.owner.organization_id
    with runtime().reading(ticket.owner.organization_id) as db:
        found = db.run(ENCRYPTED, id=_id(ticket))
    if not found:
        return None
    packed = Fernet(ticket.key).decrypt(found[0].encrypted)
    return msgspec.msgpack.decode(zlib.decompress(packed), type=StoredReply)


def _id(ticket: Ticket) -> str:
    """The path is part of the id, because each of a form's buttons can post to its own path."""
    return hashlib.sha256(f"{ticket.key}{request.path}".encode()).hexdigest()


def _content_digest(ticket: Ticket) -> str:
    """Hidden fields are left out, because a timer's value changes during a double click."""
    hidden = {"csrf_token", *ticket.form.names(Kind.HIDDEN)}
    fields = [(name, values) for name, values in request.form.lists() if name not in hidden]
    content = hashlib.sha256(msgspec.json.encode(sorted(fields)))
    for _, upload in request.files.items(multi=True):
        upload.stream.seek(0)
        content.update(upload.stream.read())
        upload.stream.seek(0)
    return content.hexdigest()
