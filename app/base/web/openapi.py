"""The OpenAPI document, made from the routes' own schemas."""

import inspect
import re
from http import HTTPStatus
from typing import Any

from apispec import APISpec
from flask import Flask
from marshmallow import Schema, fields
from werkzeug.routing import Rule

from app.base.web.api import Api, Operation
from app.base.web.json_schemas import SchemaPlugin

ERROR_STATUSES = (400, 401, 403, 404, 409, 413, 422, 429, 500, 503)
PATH_ID = {"type": "string", "minLength": 1, "maxLength": 128}


class MessageSchema(Schema):
    message = fields.String(required=True)
    message_code = fields.String(required=True)
    parameters = fields.Dict(required=True)


class FieldProblemSchema(MessageSchema):
    path = fields.String(required=True)


class ProblemSchema(MessageSchema):
    code = fields.String(required=True)
    details = fields.Dict(required=True)
    problems = fields.List(fields.Nested(FieldProblemSchema), required=True)


class ErrorSchema(Schema):
    error = fields.Nested(ProblemSchema, required=True)


def operations(web: Flask) -> list[tuple[str, Rule, Operation]]:
    return [
        (method, rule, view)
        for rule in web.url_map.iter_rules()
        if isinstance(view := web.view_functions[rule.endpoint], Operation)
        for method in (rule.methods or set()) - {"HEAD", "OPTIONS"}
    ]


def document(web: Flask) -> dict[str, Any]:
    schemas: Any = SchemaPlugin()
    spec = APISpec("quizloop", "1", "3.1.0", [schemas], security=[{"token": []}])
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for method, rule, operation in operations(web):
        path = re.sub(r"<(\w+)>", r"{\1}", rule.rule)
        spec.path(path, operations={method.lower(): _describe(rule, operation)})
    webhooks = {
        event: _describe_webhook(schemas.converter.resolve_nested_schema(body))
        for api in web.blueprints.values()
        if isinstance(api, Api)
        for event, body in api.webhooks.items()
    }
    return spec.to_dict() | {"webhooks": webhooks}


def describe_body(schema: Schema) -> dict[str, Any]:
    is_needed = any(field.required for field in schema.fields.values())
    return {"required": is_needed, "content": {"application/json": {"schema": schema}}}


def _describe_webhook(body: dict[str, Any]) -> dict[str, Any]:
    request = {"required": True, "content": {"application/json": {"schema": body}}}
    taken = {"2XX": {"description": "Received"}}
    return {"post": {"security": [], "requestBody": request, "responses": taken}}


def _describe(rule: Rule, operation: Operation) -> dict[str, Any]:
    summary, _, detail = (inspect.getdoc(operation.view) or "").partition("\n")
    parameters: list[dict[str, Any]] = [
        {"in": "path", "name": name, "required": True, "schema": PATH_ID}
        for name in sorted(rule.arguments)
    ]
    if operation.query:
        parameters.append({"in": "query", "schema": operation.query})
    responses = {status: describe_response(status, ErrorSchema) for status in ERROR_STATUSES}
    if operation.reply:
        or_null = {"oneOf": [operation.reply, {"type": "null"}]}
        reply = or_null if operation.may_be_null else operation.reply
        for status in filter(None, (operation.status, operation.also)):
            responses[status] = describe_response(status, reply)
    elif 200 not in operation.doc.get("responses", {}):
        responses[204] = {"description": "Done"}
    described: dict[str, Any] = {
        "operationId": operation.view.__name__,
        "tags": [rule.endpoint.partition(".")[0]],
        "summary": summary,
        "description": f"{detail}\n\nRoles: {', '.join(operation.roles)}.".strip(),
    }
    if operation.body:
        described["requestBody"] = describe_body(operation.body)
    return {
        **described,
        **operation.doc,
        "parameters": parameters + operation.doc.get("parameters", []),
        "responses": responses | operation.doc.get("responses", {}),
    }


def describe_response(status: int, schema: Any) -> dict[str, Any]:
    content = {"application/json": {"schema": schema}}
    return {"description": HTTPStatus(status).phrase, "content": content}
