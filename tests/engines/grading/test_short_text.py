from decimal import Decimal
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.grading import Response
from tests.engines.grading.asking import ask, is_right, score


def keyed(text, **switches):
    return ask("short_text", answers=[{"text": text}], **switches)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("isn't", "isn’t"),
        ('"yes"', "“yes”"),
        ("1914-1918", "1914–1918"),
        ("wait...", "wait…"),
        ("New York", "  new\u00a0 YORK\n"),
        ("cat", "\ufeffｃａｔ\u200b"),
        ("Straße", "STRASSE"),
        ("Vi\u1ec7t", "Vie\u0323\u0302t"),
        ("Vi\u1ec7t", "Vie\u0302\u0323t"),
        ("hòa", "hoà"),
        ("Hòa Bình", "HOÀ BÌNH"),
        ("thủy, khỏe", "thuỷ, khoẻ"),
        ("Đà Nẵng", "Ðà Nẵng"),
    ],
)
def test_two_typings_of_the_same_words_are_equal(one, other):
    assert is_right(keyed(one), other)
    assert is_right(keyed(other), one)


@pytest.mark.parametrize(
    ("key", "typed"), [("má", "ma"), ("má", "mà"), ("hòa", "hoá"), ("đi", "di"), ("ma*", "má")]
)
def test_accents_matter_unless_turned_off(key, typed):
    assert not is_right(keyed(key), typed)
    assert is_right(keyed(key, accent_sensitive=False), typed)


@pytest.mark.parametrize(("key", "typed"), [("x²", "x2"), ("a ≠ b", "a = b"), ("a b", "ab")])
def test_folding_keeps_what_changes_the_meaning(key, typed):
    assert not is_right(keyed(key, accent_sensitive=False), typed)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Paris", "Paris."),
        ("Paris", "Paris !"),
        ("Hà Nội", "hà nội ."),
        ("How are you", "How are you?"),
        ("1945", "1945."),
        ("isn't", "isn`t"),
        ("Côte d’Ivoire", "Côte d`Ivoire."),
    ],
)
def test_a_closing_mark_or_a_backtick_for_an_apostrophe_does_not_matter(one, other):
    assert is_right(keyed(one), other)
    assert is_right(keyed(other), one)
    assert is_right(keyed(f"*{one}"), f"it is {other}")
    assert is_right(keyed(f"*{other}"), f"it is {one}")


@pytest.mark.parametrize(
    ("one", "other"),
    [("5", "5!"), ("n", "n!"), ("0.3", "0.3..."), (".", "?"), ("5", ".5"), ("Is it.", "Is it?")],
)
def test_a_mark_that_changes_the_meaning_matters(one, other):
    assert not is_right(keyed(one), other)
    assert not is_right(keyed(other), one)


def test_a_pattern_that_asks_for_a_mark_still_needs_it():
    assert [is_right(keyed("*."), typed) for typed in ("Yes.", "Yes")] == [True, False]


@pytest.mark.parametrize("first_match", [False, True])
def test_a_key_written_as_the_answer_counts_before_one_with_another_ending(first_match):
    answers = [{"text": "He ran."}, {"text": "He ran", "credit": 0.5}]
    for keys in (answers, answers[::-1]):
        question = ask("short_text", answers=keys, first_match=first_match)
        assert [score(question, answer_text=typed) for typed in ("He ran.", "He ran")] == [1, 0.5]


def test_with_first_match_a_pattern_counts_before_a_later_literal():
    answers = [{"text": "oxy*", "credit": 0.5}, {"text": "oxygen"}, {"text": "O2"}]
    question = ask("short_text", answers=answers, first_match=True)
    assert [score(question, answer_text=typed) for typed in ("oxygen", "o2.", "N")] == [0.5, 1, 0]


def test_case_can_be_made_to_matter():
    assert is_right(keyed("HÒA Co", case_sensitive=True), "HOÀ Co")
    assert not is_right(keyed("Co", case_sensitive=True), "CO")


@given(st.text("ab*", min_size=1, max_size=7), st.text("ab", min_size=1, max_size=7))
def test_a_star_stands_for_any_text(pattern, typed):
    assert is_right(keyed(pattern), typed) == fnmatchcase(typed, pattern)


def test_nothing_else_in_a_key_is_special():
    assert is_right(keyed(r"3\*4"), "3*4")
    assert not is_right(keyed(r"3\*4"), "3x4")
    assert not is_right(keyed("a.c?"), "abc")
    assert not is_right(keyed("cat"), "*")


def test_a_blank_does_not_fit_a_star():
    assert not is_right(keyed("*"), " \u200b ")


def test_many_stars_do_not_backtrack():
    assert not is_right(keyed("*a" * 200 + "*b*"), "a" * 1000)


def test_an_endless_answer_is_wrong_with_feedback():
    grade = keyed("a*").grade(Response(answer_text="a" + "\u0301\u0323" * 50_000), "en")
    assert grade.score == 0
    assert "too long" in grade.feedback


def test_a_literal_key_comes_first_then_the_best_pattern_not_barred():
    answers = [
        {"text": "*not*", "credit": 0},
        {"text": "*fraction*", "credit": 0.5},
        {"text": "improper fraction*"},
        {"text": "not proper"},
    ]
    question = ask("short_text", answers=answers)
    typings = ["not proper", "improper fractions", "a fraction", "not a fraction"]
    assert [score(question, answer_text=typed) for typed in typings] == [1, 1, Decimal("0.5"), 0]
