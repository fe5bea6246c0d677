"""An export holds only what Moodle reads as it is meant, and says what it could not keep."""

import re

import pytest

from app.courses.quizzes.question_schemas import load_question
from app.features.exchange.banks.bank import Destination
from app.features.exchange.banks.gift_writer import write_gift
from tests.exchange.banks.test_gift_writer import without_option_ids
from tests.exchange.reading import only, read


def exported(**fields):
    """The answers as Moodle sees them, and the notes. Read here, the question is as it was."""
    question = load_question({"id": "q", "text": "Well?", **fields})
    gift = write_gift([question], {}, {}).text
    read_back = read(gift, "gift", to=Destination(skills={"sk": "Skill"})).questions[0] | {
        "id": "q"
    }
    assert without_option_ids([read_back]) == without_option_ids([question])
    return re.findall(r"(?m)^\t(.*)", gift), " ".join(re.findall("(?m)^// Question 1.*", gift))


def options(*rows):
    return [{"id": f"o{n}", "text": f"t{n}", **row} for n, row in enumerate(rows)]


RIGHT = {"correct": True}


def test_an_arrow_does_not_turn_a_short_answer_into_matching():
    one = [{"text": "a->b", "feedback": "x -> y"}]
    assert exported(type="short_text", answers=one) == (["%100%a->b #x -> y"], "")
    two = [{"text": "a", "feedback": "x -> y"}, {"text": "b"}]
    assert exported(type="short_text", answers=two) == ([r"=a #x -\> y", "=b"], "")
    answers, notes = exported(type="short_text", answers=[{"text": "a->b"}, {"text": "c"}])
    assert answers == ["=a-*>b", "=c"]
    assert "->" in notes


@pytest.mark.parametrize(("credit", "weight"), [(0.35, "33.33333"), (0.99, "90"), (0.01, "5")])
def test_a_credit_that_moodle_refuses_becomes_the_nearest_that_it_takes(credit, weight):
    answers, notes = exported(type="single_choice", options=options(RIGHT, {"credit": credit}))
    assert answers == ["=t0", f"~%{weight}%t1"]
    assert f"{credit:.0%}" in notes


def test_eleven_right_options_get_weights_that_moodle_takes_and_that_add_up():
    answers, notes = exported(type="multiple_choice", options=options(*[RIGHT] * 11, {}))
    assert [answer.split("%")[1] for answer in answers] == ["10"] * 9 + ["5"] * 2 + ["-100"]
    assert notes


def test_keys_are_in_the_order_that_gives_the_same_marks():
    numbers = [{"min": "2", "max": "3", "credit": 0.5}, {"value": "2.75"}]
    assert exported(type="numeric", answers=numbers) == (["=2.75:0", "=%50%2..3"], "")
    as_given = (["=%50%2..3", "=2.75:0"], "")
    assert exported(type="numeric", answers=numbers, first_match=True) == as_given
    words = [{"text": "*", "credit": 0}, {"text": "oxygen"}]
    assert exported(type="short_text", answers=words) == (["=oxygen", "=%0%*"], "")


def test_a_choice_whose_options_are_all_right_stays_a_choice():
    answers, notes = exported(type="single_choice", options=options(RIGHT, RIGHT))
    assert (answers, notes) == (["=t0", "~%100%t1"], "")


def test_a_tag_cannot_break_out_of_its_comment():
    assert "tag" in exported(type="essay", tags=["a\r\rb {", "plain"], skill_id="sk")[1]


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"type": "essay", "points": 3}, "3 points"),
        ({"type": "ordering", "items": ["a", "b"]}, "matching"),
        ({"type": "short_text", "answers": [{"text": "Na"}], "case_sensitive": True}, "capital"),
        ({"type": "short_text", "answers": [{"text": "a", "feedback": "`p->x`"}] * 2}, "backslash"),
        ({"type": "essay", "text": "![](image:gone.png)"}, "image"),
    ],
)
def test_what_gift_cannot_say_is_listed(fields, word):
    assert word in exported(**fields)[1]


def test_a_weight_edited_in_the_file_holds():
    form = {"type": "single_choice", "options": options(RIGHT, {"credit": 0.35})}
    gift = write_gift([load_question({"id": "q", "text": "Well?", **form})], {}, {}).text
    assert only(gift.replace("%33.33333%", "%50%"), "gift")["options"][1]["credit"] == 0.5
