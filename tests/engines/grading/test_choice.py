from collections import Counter
from decimal import Decimal

import pytest

from engines.grading import InvalidResponse, Response
from tests.engines.grading.asking import ask, options, score


def ticks(question, *each):
    return [float(score(question, selected_option_ids=list(ids))) for ids in each]


def shown(question):
    return [option["text"] for option in question.for_student()["options"]]


def test_an_option_brings_its_credit_and_feedback():
    half = {"id": "H", "text": "6/8", "credit": 0.5, "feedback": "Simplify."}
    question = ask("single_choice", options=[*options("B"), half], points=3, feedback="See 4.2.")
    assert [score(question, selected_option_id=id) for id in "ABH"] == [0, 3, Decimal("1.5")]
    assert question.grade(Response(selected_option_id="H"), "en").feedback == (
        "Simplify.\n\nSee 4.2."
    )


def test_a_single_choice_can_accept_either_of_two_options():
    assert ticks(ask("single_choice", options=options("BC")), "A", "B", "C") == [0, 1, 1]


def test_a_single_choice_takes_one_tick():
    question, both = ask("single_choice"), Response("B", ["A"])
    with pytest.raises(InvalidResponse, match="takes one option"):
        question.check(both)
    assert question.grade(both, "en").score == 0


def test_ticking_everything_never_pays():
    question = ask("multiple_choice")
    assert ticks(question, "", "ABCD", "A", "ABC", "AB", "CD", "AA") == [0, 0, 0.5, 0.5, 1, 0, 0.5]
    for key in ("A", "ABC", "ABCDEF"):
        assert ticks(ask("multiple_choice", options=options(key, "ABCDEFG")), "ABCDEFG") == [0]


def test_every_option_may_be_right():
    assert ticks(ask("multiple_choice", options=options("ABCD")), "ABCD", "A") == [1, 0.25]


def test_all_or_nothing_wants_exactly_the_key():
    assert ticks(ask("multiple_choice", scheme="all_or_nothing"), "BA", "A", "ABC") == [1, 0, 0]


def test_weights_are_summed_between_nothing_and_full_points():
    credits = [0.33333, 0.33333, 0.33333, -0.5]
    weighted = [each | {"credit": c} for each, c in zip(options("ABC"), credits, strict=True)]
    question = ask("multiple_choice", options=weighted, scheme="weighted")
    assert ticks(question, "ABC", "AB", "ABD", "AD") == [1, 0.66666, 0.16666, 0]


def test_one_tick_may_come_in_either_field():
    assert score(ask("multiple_choice"), selected_option_id="A") == Decimal("0.5")


def test_a_key_that_is_always_written_first_is_shown_anywhere():
    questions = [ask("single_choice", id=f"q{n}", options=options("A")) for n in range(200)]
    places = Counter(shown(question).index("Option A") for question in questions)
    assert all(30 < places[place] < 70 for place in range(4))


@pytest.mark.parametrize(
    ("last", "fields"),
    [
        ("None of the above", {}),
        ("Both A and B", {}),
        ("Cả A và B đều đúng", {}),
        ("Tất cả các đáp án trên", {}),
        ("Option E", {"shuffle": False}),
    ],
)
def test_the_authors_order_is_kept_where_it_matters(last, fields):
    written = [*options("A"), {"id": "E", "text": last}]
    assert shown(ask("single_choice", options=written, **fields)) == [o["text"] for o in written]
