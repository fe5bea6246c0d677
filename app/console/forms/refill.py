"""Shows a form again: what is stored now, with the sender's own changes on top of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from flask import request
from flask_babel import gettext
from werkzeug.datastructures import ImmutableMultiDict

from app.console.forms import tickets
from app.console.forms.fields import EDITABLE, Field, Kind, digest
from app.console.forms.tickets import ShownForm


@dataclass
class Refill:
    """A form that was sent. While it is in `g.refill`, rendering a page fills that form in."""

    form: ShownForm
    # Only the fields that the sender changed.
    typed: dict[str, list[str]]
    unsent_id: str | None = None
    # Nobody will see the page: it is rendered only to find `changes`.
    only_compares: bool = False
    # The form's fields with what is stored now. Empty if the page no longer has the form.
    current: Mapping[str, Field] = field(default_factory=dict)

    @classmethod
    def from_request(cls, ticket: tickets.Ticket, only_compares: bool = False) -> "Refill":
        form = ticket.form
        sent = {name: request.form.getlist(name) for name in form.names(*EDITABLE, Kind.HIDDEN)}
        typed = {
            name: values
            for name, values in sent.items()
            if digest(values) != form.shown_digest(name)
        }
        return cls(form, typed, ticket.unsent_id, only_compares)

    def values(self) -> "ImmutableMultiDict[str, str]":
        """What templates read as `request.form`. It is never empty, which would mean "not sent"."""
        stored = {name: field.values for name, field in self.current.items()}
        return ImmutableMultiDict(stored | self.typed | {tickets.FIELD: [""]})

    def changes(self) -> list[tuple[str, str]]:
        """The label and the value of each field that was changed after the form was shown."""
        if not (self.current and self.form.can_be_stale):
            return []
        changed = [
            (field.label, field.in_words)
            for name, field in self.current.items()
            if field.kind in EDITABLE and digest(field.values) not in self._known_values(name)
        ]
        removed = set(self.form.names(*EDITABLE)) - set(self.current)
        if any(map(self.form.shown_digest, removed)):
            changed.append(("", gettext("A part was removed.")))
        return changed

    def texts_without_a_field(self) -> list[str]:
        names = [name for name in self.form.names(Kind.TEXT) if name not in self.current]
        return [text for name in names for text in self.typed.get(name, ()) if text.strip()]

    def _known_values(self, name: str) -> set[str]:
        """The digests that are no conflict: what the form showed, and what the sender typed."""
        shown = self.form.shown_digest(name)
        return {shown, digest(self.typed[name])} if name in self.typed else {shown}
