"""Matching, ordering and statements: the types that are answered in several parts."""

from collections import Counter
from itertools import permutations
from statistics import fmean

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
    [
        *[("abcde", 1), ("bacde", 0.7), ("eabcd", 0.5), ("abcd", 0.5), ("badce", 0.4)],
        *[("edcba", 0), ("deabc", 0), ("abc", 0), ("a", 0)],
    ],
)
def test_only_an_order_that_is_nearly_right_earns_a_share(order, share):
    assert float(arrange(ask("ordering"), order)) == share
    assert arrange(ask("ordering", scheme="all_or_nothing"), order) == (share == 1)


@pytest.mark.parametrize(
    ("items", "most"), [("abc", 1 / 6), ("abcd", 0.11), ("abcde", 0.11), ("abcdef", 0.07)]
)
def test_a_random_order_earns_about_nothing(items, most):
    question = ask("ordering", items=list(items))
    every_order = permutations(question.key()["order"])
    assert fmean(score(question, order=order) for order in every_order) <= most


@pytest.mark.parametrize("step", [1, -1])
def test_an_ordering_handed_in_as_served_or_backwards_earns_about_nothing(step):
    def as_served(question):
        return score(
            question, order=[item["id"] for item in question.for_student()["items"]][::step]
        )

    questions = [
        ask("ordering", id=f"q{n}", items=list("abcdefg"[: 4 + n % 4])) for n in range(400)
    ]
    assert fmean(map(as_served, questions)) < 0.1


def test_matching_row_by_row_as_served_is_no_better_than_a_guess():
    def row_by_row(question):
        served = question.for_student()
        rows = zip(served["prompts"], served["choices"], strict=True)
        return score(question, matches={prompt["id"]: choice["id"] for prompt, choice in rows})

    pairs = [{"prompt": text, "match": text} for text in "abcde"]
    questions = [ask("matching", id=f"q{n}", pairs=pairs, distractors=[]) for n in range(400)]
    assert fmean(map(row_by_row, questions)) == pytest.approx(1 / 5, abs=0.03)


def test_equal_items_may_change_places():
    question = ask("ordering", items=["the", "cat", "saw", "the", "dog"])
    first, cat, saw, second, dog = question.key()["order"]
    assert score(question, order=[second, cat, saw, first, dog]) == 1
    assert score(question, order=[first, second, cat, saw, dog]) == 0.5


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
