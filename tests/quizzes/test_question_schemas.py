import json

import pytest
import yaml
from marshmallow import ValidationError

from app.core.errors import Invalid
from app.courses.quizzes.question_schemas import SCHEMAS, load_question
from engines.grading import TYPES
from tests.engines.grading.asking import form, options, statements


def test_every_type_that_loads_can_be_graded():
    assert SCHEMAS.keys() == TYPES.keys()


@pytest.mark.parametrize("type", SCHEMAS)
def test_the_canonical_form_is_json_that_loads_to_itself(type):
    loaded = load_question(form(type, points="0.10", skill_id=None, tags=[]))
    assert load_question(json.loads(json.dumps(loaded))) == loaded
    assert loaded == load_question(form(type, points=0.1))


def test_unquoted_yaml_is_read_as_it_was_meant():
    written = "{id: 7, type: short_text, text: 12, answers: [{text: 1945-09-02}, {text: True}]}"
    loaded = load_question(yaml.safe_load(written))
    assert (loaded["id"], loaded["text"]) == ("7", "12")
    assert loaded["answers"] == [{"text": "1945-09-02"}, {"text": "True"}]


@pytest.mark.parametrize(
    ("value", "kept"),
    [(2.75, "2.75"), (0, "0"), (3e-20, "3e-20"), ("1e3", "1000"), ("−.5", "-0.5")],
)
def test_a_numeric_key_is_kept_as_a_decimal_string(value, kept):
    assert load_question(form("numeric", answers=[{"value": value}]))["answers"] == [
        {"value": kept}
    ]


def numeric(**answer):
    return form("numeric", answers=[answer])


@pytest.mark.parametrize(
    ("question", "field"),
    [
        ([], "body"),
        ({"type": ["essay"]}, "type"),
        (form("essay", text=" "), "text"),
        (form("essay", text="a\0"), "text"),
        (form("essay", points=0), "points"),
        (form("essay", points="1e400"), "points"),
        (form("essay", points=True), "points"),
        (form("essay", options=options("A")), "options"),
        (form("single_choice", options=options("")), "options"),
        (form("single_choice", options=options("A", "ABA")), "options.2.id"),
        (form("single_choice", options=[None] * 101), "options"),
        (form("single_choice", options=["a", "b"]), "options.0"),
        (form("true_false", options=options("A")), "options"),
        (form("multiple_choice", options=[o | {"credit": 0.5} for o in options("AB")]), "scheme"),
        (form("numeric", answers=[]), "answers"),
        (numeric(value=1, credit=0.5), "answers"),
        (numeric(value=float("nan")), "answers.0.value"),
        (numeric(value="1e999999999"), "answers.0.value"),
        (numeric(value="2,75"), "answers.0.value"),
        (numeric(value=1, tolerance=-1), "answers.0.tolerance"),
        (numeric(value=1, tolerance=1, tolerance_percent=1), "answers.0.value"),
        (numeric(min=1), "answers.0.value"),
        (numeric(min=10, max=9), "answers.0.max"),
        (form("short_text", answers=[{"text": ""}]), "answers.0.text"),
        (form("matching", pairs=[{"prompt": "a", "match": m} for m in "xy"]), "pairs.1.prompt"),
        (form("ordering", items=["a"]), "items"),
        (
            form("statements", statements=statements([True]), scheme="vietnam_national"),
            "statements",
        ),
    ],
)
def test_a_faulty_question_is_refused_by_field(question, field):
    with pytest.raises(ValidationError) as refusal:
        load_question(question)
    assert field in Invalid.fields(refusal.value.messages).details
