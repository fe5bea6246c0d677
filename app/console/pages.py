"""How a page is declared. It cannot be declared without saying which roles may open it.

    area = Area("users")

    @area.page("GET /users/new", ADMINS)
    def new(call: Call) -> str: ...

    @area.page("POST /users/new", ADMINS, form=new)
    def create(call: Call) -> Response: ...

A view takes the API's `Call`. When a POST is refused nothing is stored, and its `form` is shown
again with the cause, what was typed, and each field's problem.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import (
    Blueprint,
    Response,
    current_app,
    flash,
    g,
    make_response,
    redirect,
    request,
    url_for,
)
from flask_babel import gettext
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from app.console import sessions
from app.console.refusals import problems_of
from app.core.errors import Forbidden, NotFound, Refusal
from app.core.fields import UNSTORABLE
from app.identity.actor import Role
from app.web.api import MEGABYTE, Call, runtime

View = TypeVar("View", bound=Callable[..., Any])

# A function, where it depends on a setting.
Size = int | Callable[[], int]

# In place of roles, for the pages by which one signs in. Their views take no `Call`.
PUBLIC = None


@dataclass
class ConsolePage:
    view: Callable[..., Any]
    roles: Collection[Role] | None
    form: Callable[..., Any] | None
    max_bytes: Size

    def __call__(self, **path: str) -> Response:
        size = self.max_bytes() if callable(self.max_bytes) else self.max_bytes
        request.max_content_length = request.max_form_memory_size = size
        if self.roles is not PUBLIC:
            g.viewer = sessions.viewer()
            if not g.viewer:
                return self._to_login(path)
            if g.viewer.role not in self.roles:
                raise Forbidden(gettext("This page is for another role."))
        try:
            _check_request()
            # Nobody at a shared computer may be kept from signing out.
            if request.method == "POST" and self.roles and request.blueprint != "console.login":
                current_app.extensions["allowance"].spend(g.viewer)
            return self._run(self.view, path)
        except (Forbidden, NotFound):
            raise
        except Refusal as refusal:
            if not self.form:
                raise
            g.refusal, g.problems = refusal, problems_of(refusal)
            return refused(self._run(self.form, path, read_only=True), refusal)

    def _run(
        self, view: Callable[..., Any], path: dict[str, str], read_only: bool = False
    ) -> Response:
        if self.roles is PUBLIC:
            return make_response(view(**path))
        with Call(g.viewer) as call:
            if read_only:
                call.db = call.enter_context(runtime().reading(call.actor.organization_id))
            return make_response(view(call, **path))

    def _to_login(self, path: dict[str, Any]) -> Response:
        """It leads back to this page, or to the form that was being sent."""
        page = self.form if request.method == "POST" else self.view
        back = url_for(f".{page.__name__}", **path) if page else "/"
        if page and request.args:
            back += "?" + urlencode(request.args)
        return go(url_for("console.login.form", next=back if back != "/" else None))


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
    ) -> Callable[[View], View]:
        method, path = route.split()

        def declare(view: View) -> View:
            page = ConsolePage(view, roles, form, max_bytes)
            self.add_url_rule(path, view.__name__, page, methods=[method])
            return view

        return declare


def go(url: str, message: str | None = None) -> Response:
    """Ends a POST that worked."""
    if message:
        flash(message)
    return make_response(redirect(url, 303))


def refused(response: Response, refusal: Refusal) -> Response:
    response.status_code = refusal.status
    if refusal.retry_after is not None:
        response.headers["Retry-After"] = str(refusal.retry_after)
    return response


def _check_request() -> None:
    if request.method == "POST":
        try:
            validate_csrf(request.form.get("csrf_token"))
        except ValidationError:
            raise Refusal(gettext("This form was out of date. Please send it again.")) from None
    if any(UNSTORABLE.search(text) for texts in request.values.listvalues() for text in texts):
        raise Refusal(gettext("The text holds a character that cannot be stored."))
