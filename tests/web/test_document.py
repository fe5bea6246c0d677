"""What a generator needs of the OpenAPI document."""

import warnings

import pytest

from app.base.web import openapi
from app.base.webhooks.models import EVENTS
from app.courses.quizzes.answer_schemas import KEYS
from engines.grading import TYPES

# These hold whatever an error, a workflow or a table has. Everything else has a type.
FREE_FORM = {
    "Export.tables",
    "FieldProblem.parameters",
    "Problem.details",
    "Problem.parameters",
    "WorkflowReport.output",
}


def is_typed(schema):
    if "$ref" in schema:
        return True
    if members := schema.get("oneOf") or schema.get("anyOf"):
        return all(map(is_typed, members))
    inner = (schema[key] for key in ("items", "additionalProperties") if key in schema)
    return "type" in schema and all(
        one is False or (one is not True and is_typed(one)) for one in inner
    )


def test_every_field_has_a_type(document):
    untyped = {
        f"{name}.{field}"
        for name, schema in document().json["components"]["schemas"].items()
        for field, described in schema.get("properties", {}).items()
        if not is_typed(described)
    }
    assert untyped == FREE_FORM


def test_no_two_schemas_or_operations_have_the_same_name(sqlite_site):
    with warnings.catch_warnings(action="error", category=UserWarning):
        paths = openapi.document(sqlite_site.app)["paths"]
    names = [operation["operationId"] for path in paths.values() for operation in path.values()]
    assert [name for name in names if names.count(name) > 1] == []


def test_every_type_of_question_and_every_event_is_described(document):
    assert set(KEYS) == set(TYPES)
    assert set(document().json["webhooks"]) == {*EVENTS, "webhook.ping"}


@pytest.mark.parametrize("change", [{"extra": 1}, {"options": None}, {"type": "essay"}])
def test_the_check_of_replies_notices_a_difference(document, change):
    schema = {"$ref": "#/components/schemas/ShownQuestion"}
    question = {"id": "q", "type": "true_false", "text": "?", "points": 1, "options": []}
    document().check(question, schema, "question")
    with pytest.raises(AssertionError):
        document().check(question | change, schema, "question")
