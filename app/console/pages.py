"""How a page is declared. It cannot be declared without saying which roles may open it.

    area = Area("users")

    @area.page("GET /users/new", ADMINS)
    def new(call: Call) -> str: ...

    @area.page("POST /users/new", ADMINS, form=new)
    def create(call: Call) -> Response: ...

A view takes the same `Call` as an API route. When a POST fails, nothing is stored, and its `form`
page is shown again with the error, what was typed, and each field's problem. A button with no
fields needs no `form`: it returns to its page with the error. `forms/` protects every POST.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Blueprint, Response, flash, g, make_response, redirect, request, url_for
from flask_babel import gettext

from app.base.identity.actor import Role
from app.base.web.allowance import write_allowance
from app.base.web.api import MEGABYTE, Call, runtime
from app.console import sessions
from app.console.errors import in_words, problems_of
from app.console.forms import receipts, sending, tickets, unsent
from app.console.forms.refill import Refill
from app.console.forms.tickets import Ticket
from app.core.errors import Conflict, Forbidden, NotFound, RequestError
from app.core.fields import NOT_STORABLE, UNSTORABLE
from app.core.runtime import Db
from engines.messages import Message

View = TypeVar("View", bound=Callable[..., Any])

# A number of bytes, or a function that reads it from the settings.
Size = int | Callable[[], int]

# Given instead of roles, for the pages that sign a user in or out. Their views take no `Call`.
PUBLIC = None

WRONG_ROLE = Message("page_for_another_role", "This page is for another role.")
GONE = Message("form_target_gone", "That is no longer there. It may have been removed already.")

PathValues = dict[str, Any]


@dataclass
class ConsolePage:
    view: Callable[..., Any]
    roles: Collection[Role] | None
    max_bytes: Size
    form: Callable[..., Any] | None = None
    # Whether the form may come from a page that someone else opened.
    any_owner: bool = False
    # Whether it counts towards the limit on a student's writes.
    is_limited: bool = True
    # Whether another site posts to it. It then has no ticket, and must check its sender itself.
    is_cross_site: bool = False

    def __call__(self, **path: str) -> Response:
        size = self.max_bytes() if callable(self.max_bytes) else self.max_bytes
        request.max_content_length = request.max_form_memory_size = size
        # A large upload's preview has many fields.
        request.max_form_parts = max(size // 4096, 1000)
        g.page_address = self._address(path)
        if self.roles is not PUBLIC:
            g.viewer = sessions.viewer()
            if not g.viewer:
                return self._without_a_session()
            if g.viewer.role not in self.roles:
                raise Forbidden(WRONG_ROLE)
        return self._post(path) if request.method == "POST" else self._get(path)

    def _get(self, path: PathValues) -> Response:
        _require_storable_text()
        if self.roles is not PUBLIC and (unsent_id := request.args.get(unsent.PARAMETER)):
            g.refill = unsent.restore(g.viewer, unsent_id)
            if g.refill:
                request.form = g.refill.values()
        return self._show(self.view, path)

    def _post(self, path: PathValues) -> Response:
        ticket = None
        try:
            ticket = None if self.is_cross_site else sending.check_sender(self.any_owner)
            _require_storable_text()
            return self._send(ticket, path)
        except Exception as error:
            # Even an error page shows what was typed.
            g.refill = Refill.from_request(ticket) if ticket else None
            if not isinstance(error, RequestError) or isinstance(error, Forbidden):
                raise
            return self._explain(error, ticket, path)

    def _send(self, ticket: Ticket | None, path: PathValues) -> Response:
        if self.roles is PUBLIC:
            return make_response(self.view(**path))

        def act(db: Db) -> Response:
            if self.is_limited:
                write_allowance(runtime()).spend(g.viewer)
            return _call(self.view, db, path)

        if ticket:
            return sending.send_once(
                ticket, act, self.form and partial(self._show, self.form, path)
            )
        with runtime().writing(g.viewer.organization_id) as db:
            return act(db)

    def _explain(self, error: RequestError, ticket: Ticket | None, path: PathValues) -> Response:
        """Return to the form's page, and show the error there."""
        if isinstance(error, NotFound):
            if not ticket:
                raise error
            error = Conflict(GONE)
        if self.form:
            g.error, g.problems = error, problems_of(error)
            try:
                shown = self._show(self.form, path)
            finally:
                del g.error  # If that page fails too, the error page shows the new error.
            # If the page now leads to another, the error is shown there.
            if not shown.location:
                return with_error_status(shown, error)
        if not ticket:
            raise error
        flash(in_words(error), "bad")
        return go(ticket.form.page)

    def _show(self, view: Callable[..., Any], path: PathValues) -> Response:
        if self.roles is PUBLIC:
            return make_response(view(**path))
        with runtime().reading(g.viewer.organization_id) as db:
            return _call(view, db, path)

    def _address(self, path: PathValues) -> str:
        """The address of this page or, for a POST, of the page that its form is on."""
        page = self.form if request.method == "POST" else self.view
        if page is None:
            return f"{request.script_root}/"
        query = [pair for pair in request.args.items(multi=True) if pair[0] != unsent.PARAMETER]
        return url_for(f".{page.__name__}", **path) + (f"?{urlencode(query)}" if query else "")

    def _without_a_session(self) -> Response:
        ticket = tickets.sent_ticket() if request.method == "POST" else None
        if not (ticket and ticket.owner.organization_id):
            return _to_login(g.page_address)
        page = g.page_address if self.form else ticket.form.page
        if (receipt := receipts.find(ticket)) and receipt.has_same_content(ticket):
            if receipt.session_token:
                return receipt.repeat()
            flash(gettext("That was already saved. Your session has ended since then."), "info")
            return _to_login(page)
        unsent.keep(ticket, page)
        said = gettext("Not saved yet: your session has ended. Sign in to get back what you typed.")
        flash(said, "warn")
        return _to_login(None)


class BatchedPost(ConsolePage):
    """A POST from a page's script. Its view waits for nothing but batchers, and has no `db`."""

    only_batched = True

    def _post(self, path: PathValues) -> Response:
        sending.check_script()
        _require_storable_text()
        return make_response(self.view(Call(g.viewer), **path))

    def _without_a_session(self) -> Response:
        return _to_login(g.page_address)


class Area(Blueprint):
    """Pages that belong together. Their endpoints are `console.NAME.VIEW`."""

    def __init__(self, name: str) -> None:
        super().__init__(name, __name__)

    def page(
        self,
        route: str,
        roles: Collection[Role] | None,
        *,
        form: Callable[..., Any] | None = None,
        max_bytes: Size = MEGABYTE,
        any_owner: bool = False,
        is_limited: bool = True,
        is_cross_site: bool = False,
    ) -> Callable[[View], View]:
        method, path = route.split()

        def declare(view: View) -> View:
            page = ConsolePage(view, roles, max_bytes, form, any_owner, is_limited, is_cross_site)
            self.add_url_rule(path, view.__name__, page, methods=[method])
            return view

        return declare

    def batched_post(
        self, path: str, roles: Collection[Role], *, max_bytes: Size
    ) -> Callable[[View], View]:
        """See `BatchedPost`. It does not count towards the limit on a student's writes."""

        def declare(view: View) -> View:
            self.add_url_rule(
                path, view.__name__, BatchedPost(view, roles, max_bytes), methods=["POST"]
            )
            return view

        return declare


def go(url: str, message: str | None = None) -> Response:
    """Redirect after a POST that worked, with a message to show on the next page."""
    if message:
        flash(message, "good")
    return make_response(redirect(url, 303))


def with_error_status(response: Response, error: RequestError) -> Response:
    response.status_code = error.status
    if error.retry_after is not None:
        response.headers["Retry-After"] = str(error.retry_after)
    return response


def _call(view: Callable[..., Any], db: Db, path: PathValues) -> Response:
    with Call(g.viewer) as call:
        call.db = db
        return make_response(view(call, **path))


def _to_login(back: str | None) -> Response:
    return go(url_for("console.login.form", next=back if back != "/" else None))


def _require_storable_text() -> None:
    if any(UNSTORABLE.search(text) for texts in request.values.listvalues() for text in texts):
        raise RequestError(NOT_STORABLE)
