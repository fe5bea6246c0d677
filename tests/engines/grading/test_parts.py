"""Matching, ordering and statements: the types that are answered in several parts."""

from collections import Counter

import pytest

from engines.grading import InvalidResponse, Response
from tests.engines.grading.asking import SHAPES, ask, score

PAIRS = SHAPES["matching"]["pairs"]


def match(question, **pairs):
    view = question.for_student()
    ids = {card["text"]: card["id"] for card in view["prompts"] + view["choices"]}
    return score(question, matches={ids[prompt]: ids[choice] for prompt, choice in pairs.items()})


def arrange(question, texts):
    pile = question.for_student()["items"]
    order = []
    for text in texts:
        order.append(next(c["id"] for c in pile if c["text"] == text and c["id"] not in order))
    return score(question, order=order)


def test_each_match_earns_its_share():
    given = {"dog": "mammal", "whale": "mammal", "frog": "bird"}
    assert match(ask("matching"), **given) == 0.5
    assert match(ask("matching", scheme="all_or_nothing"), **given) == 0


def test_a_choice_that_serves_two_prompts_is_offered_once():
    assert len(ask("matching").for_student()["choices"]) == 4


def test_what_a_student_is_sent_is_the_same_whatever_the_key():
    other = [pair | {"match": m} for pair, m in zip(PAIRS, ["fish", "bird"] * 2, strict=True)]
    rekeyed = ask("matching", pairs=other[::-1], distractors=["amphibian", "mammal"])
    assert rekeyed.for_student() == ask("matching").for_student()
    one, another = (ask("ordering", items=list(items)) for items in ("abcab", "bbaac"))
    assert one.for_student() == another.for_student()


def test_items_are_dealt_in_every_order_alike():
    questions = [ask("ordering", id=f"q{n}", items=list("abc")) for n in range(300)]
    deals = Counter("".join(c["text"] for c in each.for_student()["items"]) for each in questions)
    assert len(deals) == 6
    assert max(deals.values()) < 75


@pytest.mark.parametrize(
    ("order", "share"),
    [("abcde", 1), ("eabcd", 0.75), ("bacde", 0.75), ("edcba", 0), ("abc", 0.5), ("a", 0)],
)
def test_one_misplaced_item_costs_one_share(order, share):
    assert arrange(ask("ordering"), order) == share
    assert arrange(ask("ordering", scheme="all_or_nothing"), order) == (share == 1)


def test_equal_items_may_change_places():
    question = ask("ordering", items=["the", "cat", "saw", "the", "dog"])
    first, cat, saw, second, dog = question.key()["order"]
    assert score(question, order=[second, cat, saw, first, dog]) == 1
    assert score(question, order=[first, second, cat, saw, dog]) == 0.75


def test_an_item_cannot_be_listed_twice():
    question = ask("ordering")
    with pytest.raises(InvalidResponse, match="twice"):
        question.check(Response(order=question.key()["order"] * 2))


@pytest.mark.parametrize(
    ("scheme", "shares"),
    [
        ("vietnam_national", [0, 0.1, 0.25, 0.5, 1]),
        ("proportional", [0, 0.25, 0.5, 0.75, 1]),
        ("all_or_nothing", [0, 0, 0, 0, 1]),
    ],
)
def test_four_statements_are_scored_on_the_chosen_scale(scheme, shares):
    question = ask("statements", scheme=scheme)
    key = list(question.key()["verdicts"].items())
    for right, share in enumerate(shares):
        verdicts = {id: truth == (n < right) for n, (id, truth) in enumerate(key)}
        assert float(score(question, verdicts=verdicts)) == share
        assert float(score(question, verdicts=dict(key[:right]))) == share
