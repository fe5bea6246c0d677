"""How an API route is declared. It cannot be declared without saying which roles may call it."""

from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import msgspec
from flask import Blueprint, Response, current_app, g, request
from marshmallow import Schema

from app.base.identity.actor import Actor, Role
from app.base.identity.tokens import authenticator
from app.base.web.allowance import write_allowance
from app.core.errors import Forbidden, Invalid, RequestError, Unauthenticated
from app.core.fields import Lookup, load
from app.core.runtime import Db, Runtime
from engines.messages import Message

View = TypeVar("View", bound=Callable[..., Any])

MEGABYTE = 1024 * 1024
READING_METHODS = ("GET", "HEAD")
READ_ONLY_TOKEN = Message("token_read_only", "This token is read-only, so it can change nothing.")
# The hook writes a `Message` as its English text.
_ENCODER = msgspec.json.Encoder(enc_hook=str)

UNKNOWN_PARAMETER = Message("parameter_unknown", "Unknown parameter. This route takes: {known}.")
NO_PARAMETERS = Message("parameter_not_taken", "Unknown parameter. This route takes none.")
PARAMETER_REPEATED = Message("parameter_repeated", "Give this parameter only once.")


def runtime() -> Runtime:
    return cast(Runtime, current_app.extensions["runtime"])


def bearer_token() -> str:
    scheme, _, secret = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated(
            Message("bearer_token_missing", "Send a token, as `Authorization: Bearer TOKEN`.")
        )
    return str(secret.strip())


def authorize(roles: Collection[Role], *, is_limited: bool = True) -> Actor:
    current = runtime()
    g.actor = actor = authenticator(current)(bearer_token())
    if actor.role not in roles:
        raise Forbidden(
            Message("route_for_other_roles", "This is for: {roles}.", roles=", ".join(roles))
        )
    if request.method not in READING_METHODS:
        if actor.read_only:
            raise Forbidden(READ_ONLY_TOKEN, code="read_only_token")
        if is_limited:
            write_allowance(current).spend(actor)
    return actor


class Call(ExitStack):
    """One request: who makes it, what they sent, and a session in their organisation."""

    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.actor = actor
        self.body: dict[str, Any] = {}
        self.query: dict[str, Any] = {}

    @cached_property
    def db(self) -> Db:
        """Read-only for GET. Otherwise it commits when the view returns, unless that raises."""
        open_session = runtime().reading if request.method in READING_METHODS else runtime().writing
        return self.enter_context(open_session(self.actor.organization_id))


@dataclass
class Operation:
    view: Callable[..., Any]
    roles: Collection[Role]
    body: Schema | None
    query: Schema | None
    reply: Schema | None
    status: int
    max_bytes: int
    # Parts of the OpenAPI operation that the schemas cannot tell, such as an upload or a download.
    doc: dict[str, Any] = field(default_factory=dict)
    # For a body that need not be JSON.
    parse: Callable[[], Any] | None = None
    # Another status that has the same reply.
    also: int | None = None
    # Whether it counts towards the limit on a student's writes.
    is_limited: bool = True
    # Whether the view may return None, which is sent as `null`.
    may_be_null: bool = False
    # Whether the view waits for nothing but batchers. It then needs no thread of its own.
    only_batched: bool = False

    def __call__(self, **path: str) -> Response:
        with Call(authorize(self.roles, is_limited=self.is_limited)) as call:
            request.max_content_length = self.max_bytes
            if request.query_string:
                self._refuse_ignored_parameters()
            if self.query:
                call.query = load(self.query, _filled_in(self.query))
            if self.body:
                call.body = load(self.body, (self.parse or json_body)())
            return self._respond(self.view(call, **path))

    @cached_property
    def _parameter_names(self) -> list[str]:
        """An upload loads its own options, so only its description names them."""
        described = [p["schema"]() for p in self.doc.get("parameters", ()) if p["in"] == "query"]
        schemas = filter(None, (self.query, *described))
        return sorted(name for schema in schemas for name in schema.fields)

    def _refuse_ignored_parameters(self) -> None:
        """A filter that had no effect would make the whole list look like its matches."""
        known = self._parameter_names
        for name, values in request.args.lists():
            if name not in known:
                problem = UNKNOWN_PARAMETER.format(known=", ".join(known))
                raise Invalid.field(name, problem if known else NO_PARAMETERS)
            if len(values) > 1:
                raise Invalid.field(name, PARAMETER_REPEATED)

    def _respond(self, result: Any) -> Response:
        if isinstance(result, Response):
            return result
        if self.reply is None:
            return Response(status=204)
        if result is None and self.may_be_null:
            return json_response(None, self.status)
        return json_response(self.reply.dump(result), self.status)


def _filled_in(query: Schema) -> dict[str, str]:
    given = request.args.items()
    return {name: value for name, value in given if value or isinstance(query.fields[name], Lookup)}


class Api(Blueprint):
    def __init__(self, name: str, webhooks: Mapping[str, type[Schema]] | None = None) -> None:
        """`webhooks` has the body of each event that is sent out, for the OpenAPI document."""
        super().__init__(name, __name__, url_prefix="/api")
        self.webhooks = webhooks or {}

    def operation(
        self,
        route: str,
        roles: Collection[Role],
        *,
        body: type[Schema] | None = None,
        query: type[Schema] | None = None,
        reply: type[Schema] | None = None,
        status: int = 200,
        max_bytes: int = MEGABYTE,
        **more: Any,
    ) -> Callable[[View], View]:
        """`route` is like "GET /users/<user_id>". The view takes a `Call` and the path's ids."""
        method, path = route.split()

        def declare(view: View) -> View:
            schemas = (
                body() if body else None,
                query() if query else None,
                reply() if reply else None,
            )
            operation = Operation(view, roles, *schemas, status, max_bytes, **more)
            self.add_url_rule(path, view.__name__, operation, methods=[method])
            return view

        return declare


def json_body() -> Any:
    """An empty body is `{}`. msgspec refuses NaN and lone surrogates, which no database takes."""
    data = request.get_data(cache=False)
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8) or b"{}")
    except (ValueError, RecursionError) as error:
        message = Message("body_not_json", "The body is not JSON: {cause}", cause=str(error))
        raise RequestError(message, code="malformed_body") from None


def json_response(data: Any, status: int) -> Response:
    """A JSON response whose body the server sends in one piece."""
    body = _ENCODER.encode(data)
    return Response(body, status, content_type="application/json", direct_passthrough=True)
