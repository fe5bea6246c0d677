"""An error gives a program its message's code and parameters, and can be translated."""

import pytest
from marshmallow import fields, validate

from app.core.catalogue import translate
from app.core.errors import Invalid, NotFound
from app.core.fields import BaseSchema, Text, count, load, one_of


class EverythingSchema(BaseSchema):
    name = Text(3, required=True)
    age = count(1, 9)
    share = fields.Float()
    ready = fields.Boolean()
    colour = one_of("red")
    tags = fields.List(fields.String(), validate=validate.Length(min=1))
    extras = fields.Dict()
    email = Text(validate=validate.Email())
    url = Text(validate=validate.URL())
    inner = fields.Nested(BaseSchema)


@pytest.mark.parametrize(
    ("given", "code", "parameters"),
    [
        ({"name": None}, "field_null", {}),
        ({"name": []}, "field_not_text", {}),
        ({"name": "long"}, "text_too_long", {"most": 3}),
        ({"age": 10}, "field_out_of_range", {"min": 1, "max": 9}),
        ({"age": "x"}, "field_not_whole_number", {}),
        ({"share": "nan"}, "field_not_number", {}),
        ({"ready": "maybe"}, "field_not_boolean", {}),
        ({"colour": "blue"}, "field_not_a_choice", {"choices": "red"}),
        ({"tags": []}, "field_too_few", {"min": 1}),
        ({"tags": 1}, "field_not_list", {}),
        ({"extras": 1}, "field_not_object", {}),
        ({"email": "x"}, "field_not_email", {}),
        ({"url": "x"}, "field_not_url", {}),
        ({"inner": 1}, "field_not_object", {}),
        ({"nmae": 1}, "field_unknown", {}),
    ],
)
def test_marshmallows_own_errors_are_messages_that_omit_the_refused_value(given, code, parameters):
    with pytest.raises(Invalid) as refused:
        load(EverythingSchema(), {"name": "a"} | given)
    [(_, problem)] = refused.value.problems()
    assert (problem.code, problem.parameters) == (code, parameters)
    assert translate(problem, "vi") != problem


def test_what_was_not_found_is_named_in_the_readers_language():
    message = NotFound("quiz", "q1").message
    assert message == "There is no quiz 'q1'."
    assert translate(message, "vi") == "Không tìm thấy bài kiểm tra 'q1'."


def test_an_error_gives_the_code_and_parameters_of_each_problem(sqlite_school):
    error = sqlite_school.admin.refused(422, "PUT", "/api/classes/c", {"name": "x" * 201})
    assert error["details"]["name"] == ["Longer than 200 characters."]
    assert (error["code"], error["message_code"]) == ("invalid", "field_problems")
    assert [(one["path"], one["message_code"], one["parameters"]) for one in error["problems"]] == [
        ("name", "text_too_long", {"most": 200}),
        ("course_id", "field_required", {}),
    ]


def test_a_parameter_that_is_a_message_has_its_own_code(sqlite_school):
    error = sqlite_school.admin.refused(404, "GET", "/api/classes/none")
    kind = {"message": "class", "message_code": "noun_class", "parameters": {}}
    assert error["message_code"] == "no_such_thing"
    assert error["parameters"] == {"kind": kind, "id": "none"}
