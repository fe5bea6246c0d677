"""Hidden fields that a view can trust, because the form's ticket signs their values."""

from flask import request

from app.console.forms import tickets
from app.console.forms.fields import digest


def signed_value(name: str) -> str | None:
    """The field's value, if this server wrote it into this user's form for this address."""
    ticket, value = tickets.sent_ticket(), request.form.get(name, "")
    if not ticket or ticket.owner != tickets.current_owner():
        return None
    written = ticket.form.fields.get(name)
    is_this_form = ticket.form.action == request.script_root + request.path
    return value if is_this_form and written and written.digest == digest([value]) else None
