"""Accepts a form only from its owner, only once, and only if it undoes nobody else's change."""

from collections.abc import Callable
from copy import deepcopy

from flask import Response, g, request, session
from flask_wtf.csrf import validate_csrf
from sqlalchemy.exc import IntegrityError
from werkzeug.datastructures import ImmutableMultiDict, MultiDict
from wtforms import ValidationError

from app.base.web.api import runtime
from app.console.forms import receipts, tickets, unsent
from app.console.forms.fields import EDITABLE, digest
from app.console.forms.refill import Refill
from app.console.forms.tickets import Ticket
from app.core.errors import Conflict, Forbidden, RequestError
from app.core.runtime import Db
from engines.messages import Message

WRONG_USER = Message(
    "form_of_another_user",
    "That page was opened by someone else, who is no longer signed in here. Nothing was saved.",
)
OUT_OF_DATE = Message("form_out_of_date", "This form was out of date. Please send it again.")
SENT_BEFORE = Message(
    "form_sent_before",
    "This form was already sent once. What you changed after that is not saved yet. "
    "Check it, then send it again.",
)
CHANGED_MEANWHILE = Message(
    "form_changed_meanwhile", "Not saved: this was changed after you opened the page."
)


def check_sender(any_owner: bool) -> Ticket | None:
    """A POST needs its sender's own ticket. A script sends the session's CSRF token instead."""
    if not (ticket := tickets.sent_ticket()):
        check_script()
        return None
    if any_owner or ticket.owner == tickets.current_owner():
        return ticket
    request.form = ImmutableMultiDict()  # It may be someone else's, so no page may show it.
    raise Forbidden(WRONG_USER) if g.get("viewer") else RequestError(OUT_OF_DATE)


def check_script() -> None:
    """A POST with no ticket needs the session's CSRF token."""
    if not _has_csrf_token():
        request.form = ImmutableMultiDict()
        raise RequestError(OUT_OF_DATE)


def send_once(
    ticket: Ticket, act: Callable[[Db], Response], render_page: Callable[[], object] | None
) -> Response:
    """Runs `act` in one transaction with the form's receipt, or repeats the first reply.

    `render_page` renders the form's page from what is committed.
    """
    if (receipt := receipts.find(ticket)) and receipt.has_same_content(ticket):
        return receipt.repeat()
    if ticket.has_expired:
        raise RequestError(OUT_OF_DATE)
    session_before = deepcopy(dict(session))
    try:
        return _commit(ticket, act, render_page)
    except Exception as error:
        session.clear()
        session.update(session_before)
        # Whatever went wrong, the cause may be that a second click has just finished first.
        if (receipt := receipts.find(ticket)) and receipt.has_same_content(ticket):
            return receipt.repeat()
        if receipt and isinstance(error, IntegrityError):
            raise Conflict(SENT_BEFORE) from None
        raise


def require_unchanged(stored: "MultiDict[str, str]") -> None:
    """The check for a stale form, for a view that commits by itself and so must make it first."""
    if not (ticket := tickets.sent_ticket()):
        return
    for name in ticket.form.names(*EDITABLE):
        known = ticket.form.shown_digest(name), digest(request.form.getlist(name))
        if digest(stored.getlist(name)) not in known:
            raise Conflict(CHANGED_MEANWHILE)


def _commit(
    ticket: Ticket, act: Callable[[Db], Response], render_page: Callable[[], object] | None
) -> Response:
    """Run the view, then check that the form is not stale, then commit.

    The check comes second so that the view's writes hold their locks until the commit, and so that
    a view can hash a password or submit a quiz before any transaction has begun.
    """
    token_before = session["token"]
    with runtime().writing(g.viewer.organization_id) as db:
        response = act(db)
        db.flush()
        if render_page and ticket.form.can_be_stale and db.in_transaction():
            _refuse_if_stale(ticket, render_page)
        new_token = session["token"] if session["token"] != token_before else None
        receipts.record(db, ticket, response, new_token)
        unsent.forget(db, ticket)
    return response


def _refuse_if_stale(ticket: Ticket, render_page: Callable[[], object]) -> None:
    refill = g.refill = Refill.from_request(ticket, only_compares=True)
    try:
        render_page()
    except RequestError:
        return  # The page can no longer be opened, and the view has accepted the form all the same.
    finally:
        g.refill = None
    if refill.changes():
        raise Conflict(CHANGED_MEANWHILE)


def _has_csrf_token() -> bool:
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        return False
    return True
