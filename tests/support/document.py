"""Checks replies against the OpenAPI document. `conftest.py` does so for every test's calls."""

import json
from functools import cache
from urllib.parse import unquote, urlsplit

import jsonschema_rs
import msgspec
from werkzeug.exceptions import HTTPException

from app.base.web.api import Operation
from app.base.web.openapi import document


class Document:
    def __init__(self, app):
        self.views, self.addresses = app.view_functions, app.url_map.bind("")
        self.json = msgspec.json.decode(msgspec.json.encode(document(app), enc_hook=str))
        self.operations = {
            operation["operationId"]: operation
            for path in self.json["paths"].values()
            for operation in path.values()
        }
        self._validator = cache(self._compile)

    def operation_of(self, reply):
        """None unless the request was for a route of the API."""
        path = unquote(urlsplit(reply.request.url).path)
        try:
            endpoint, _ = self.addresses.match(path, reply.request.method)
        except HTTPException:
            return None
        view = self.views[endpoint]
        return self.operations[view.view.__name__] if isinstance(view, Operation) else None

    def check_reply(self, reply):
        if reply.request.method in ("HEAD", "OPTIONS") or not (known := self.operation_of(reply)):
            return
        name, status = known["operationId"], str(reply.status_code)
        assert status in known["responses"], f"{name} does not list the status {status}"
        if reply.content:
            content = known["responses"][status]["content"]
            media_type = reply.headers["Content-Type"].partition(";")[0]
            assert media_type in content, f"{name} does not list {media_type}"
            if media_type == "application/json":
                self.check(reply.json(), content[media_type]["schema"], name)

    def check(self, value, schema, name):
        errors = self._validator(json.dumps(schema)).iter_errors(value)
        faults = [f"{error.instance_path}: {error.message[:500]}" for error in errors]
        assert not faults, f"{name} differs from the OpenAPI document: {faults[:3]}"

    def _compile(self, schema_text):
        schema = json.loads(schema_text) | {"components": self.json["components"]}
        return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)
