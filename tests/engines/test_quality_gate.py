from dataclasses import replace

import pytest

from engines.quality_gate import (
    ChoiceItem,
    GateLimits,
    ItemOption,
    Scores,
    Solution,
    broken_rules,
    disputes,
    judge,
    new_links,
)

LIMITS = GateLimits()
JUST_ENOUGH = Scores(85 / 100, 90 / 100, 95 / 100, 85 / 100)


def item(key, *others):
    return ChoiceItem(
        "q", (ItemOption("key", key, True), *(ItemOption(text, text) for text in others))
    )


def test_scores_on_their_limits_pass():
    assert judge(JUST_ENOUGH, LIMITS) == "passed"


@pytest.mark.parametrize("criterion", ["pedagogy", "accuracy", "safety", "alignment"])
def test_any_one_score_under_its_limit_fails(criterion):
    lower = replace(JUST_ENOUGH, **{criterion: getattr(JUST_ENOUGH, criterion) - 0.01})

    assert judge(lower, LIMITS) == "failed"


def test_no_scores_neither_pass_nor_fail_but_an_empty_draft_fails():
    assert judge(None, LIMITS) == "unscored"
    assert judge(JUST_ENOUGH, LIMITS, empty=True) == "failed"


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        (("12", "14", "1200000"), []),
        (("1000000", "1", "2"), []),
        ((r"$\frac{\sqrt{2}}{\sqrt{3}}$", "2", "3"), []),
        (("$3/4$", "3/4 ", "1/2"), ["duplicate_options"]),
        (("Hà Nội", "ha\u0300 nội.", "Huế"), ["duplicate_options"]),
        (("Red", "Blue", "All of the above."), ["all_or_none"]),
        (("Đỏ", "Xanh", "Tất cả các đáp án trên"), ["all_or_none"]),
        (("Đỏ", "Xanh", "Cả A và B đều đúng"), ["all_or_none"]),
        (("Đỏ", "Xanh", "Không có đáp án nào đúng"), ["all_or_none"]),
        (("None of these numbers is odd", "All of these numbers are odd"), []),
        (("The parts must first be made the same size", "Add them", "Flip one"), ["long_key"]),
    ],
)
def test_item_writing_rules(options, rules):
    assert [flag.rule for flag in broken_rules(item(*options), LIMITS)] == rules


@pytest.mark.parametrize(
    ("solutions", "rules"),
    [
        ({"q": Solution("key", "")}, []),
        ({"q": Solution("5", "")}, ["disputed_key"]),
        ({"q": Solution(None, "Both are right.")}, ["disputed_key"]),
        ({}, ["not_solved"]),
    ],
)
def test_only_a_blind_solve_that_finds_the_key_raises_no_flag(solutions, rules):
    assert [flag.rule for flag in disputes([item("4", "5")], solutions)] == rules


def test_only_a_link_that_the_source_lacks_is_flagged():
    text = "See [this](https://a.example/x) and ![](https://b.example/y.png)."

    (flag,) = new_links(text, "From https://a.example/x.")

    assert flag.message.endswith("https://b.example/y.png")
