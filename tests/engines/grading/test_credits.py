"""A key and its credits never disagree, in a question that is loaded or in one that is stored."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.courses.quizzes.question_schemas import load_question
from engines.grading import build_question
from tests.engines.grading.asking import form, options, score


def credited(type, key, credits):
    given = [
        option if credit is None else option | {"credit": credit}
        for option, credit in zip(options(key), credits, strict=True)
    ]
    return form(type, options=given, **({"scheme": "weighted"} if "multiple" in type else {}))


def credits_of(question):
    return [option.get("credit") for option in load_question(question)["options"]]


@pytest.mark.parametrize(
    ("key", "before", "after"),
    [
        ("AC", [0.5, 0.5, -0.5, -0.5], [0.5, -0.5, 0.5, -0.5]),
        ("AC", [0.7, 0.5, 0.3, -1], [0.7, -1, 0.3, -1]),
        ("AC", [0.5, 0.5, None, None], [0.5, 0, 0.5, None]),
        ("AB", [0.5, 0.5, 0.5, -1], [0.5, 0.5, -1, -1]),
        ("C", [0.5, 0.5, None, None], [0, 0, 1, None]),
        ("A", [0.5, 0.5, -0.5, -0.5], [1, -0.5, -0.5, -0.5]),
        ("ABC", [0.5, 0.5, None, None], [0.3333333, 0.3333333, 0.3333333, None]),
    ],
)
def test_credits_that_were_written_for_another_key_are_replaced(key, before, after):
    assert credits_of(credited("multiple_choice", key, before)) == after


@pytest.mark.parametrize(
    ("type", "key", "credits"),
    [
        ("multiple_choice", "AB", [0.7, 0.3, -1, 0]),
        ("multiple_choice", "AB", [0.7, None, None, None]),
        ("multiple_choice", "ABC", [0.5, 0.5, 0.5, -1]),
        ("multiple_choice", "A", [1, 0.25, -1, None]),
        ("multiple_choice", "AB", [None, None, 0.25, -1]),
        ("single_choice", "A", [1, 0.5, -0.25, None]),
    ],
)
def test_credits_that_agree_with_the_key_are_kept(type, key, credits):
    assert credits_of(credited(type, key, credits)) == credits


def test_a_single_choice_gives_full_points_only_for_its_key():
    stored = credited("single_choice", "B", [1, 0.5, 0.5, None])
    question = build_question(stored)
    assert [score(question, selected_option_id=id) for id in "ABCD"] == [0, 1, 0.5, 0]
    assert credits_of(stored) == [None, None, 0.5, None]


@given(
    st.sets(st.sampled_from("ABCD"), min_size=1),
    st.lists(st.sampled_from([None, -1, -0.5, 0, 0.25, 0.5, 1]), min_size=4, max_size=4),
)
def test_whatever_is_stored_a_right_tick_earns_more_than_all_wrong_ones(key, credits):
    stored = credited("multiple_choice", key, credits)
    loaded = load_question(stored)
    assert load_question(loaded) == loaded
    question = build_question(stored)

    def earned(ticks):
        return score(question, selected_option_ids=list(ticks))

    assert earned(key) == 1
    assert all(earned([id]) > earned(set("ABCD") - key) for id in key)
    credit_of = dict(zip("ABCD", credits_of(stored), strict=True))
    worthless = [id for id in set("ABCD") - key if (credit_of[id] or 0) <= 0]
    for ticks in (ticks for size in range(4) for ticks in combinations("ABCD", size)):
        assert earned(ticks) == score(build_question(loaded), selected_option_ids=list(ticks))
        assert all(earned({*ticks, wrong}) <= earned(ticks) for wrong in worthless)
