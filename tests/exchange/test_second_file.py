"""A file that shares questions with a quiz is not, for that alone, the quiz's own file."""

import pytest

from tests.exchange.test_bank_import import IMPORT, bring, counts
from tests.exchange.uploads import upload

EXAM = {"opens_at": "2090-01-01T00:00:00Z", "max_attempts": 1}


def sums(count, first_key=0):
    keys = [first_key, *range(1, count)]
    return "".join(f"What is {n} + 0? {{#{key}}}\n\n" for n, key in enumerate(keys))


def quizzes(client):
    return client.get("/api/courses/course")["quizzes"]


def first_key(quiz):
    return quiz["questions"][0]["answers"][0]["value"]


@pytest.fixture
def teacher(school):
    return school.open_class({"title": "Maths"})[0]


@pytest.mark.parametrize(("count", "rules"), [(2, EXAM), (2, {}), (5, EXAM)])
def test_a_second_file_makes_a_second_quiz_with_its_own_copies(teacher, count, rules):
    bring(teacher, sums(5))
    [before] = quizzes(teacher)
    assert counts(bring(teacher, sums(count), "test.gift", **rules)) == (count, 0, 0)
    assert counts(bring(teacher, sums(count), "test (1).gift", **rules)) == (0, 0, count)
    bank, test = quizzes(teacher)
    assert bank == before
    assert (test["title"], test.get("max_attempts")) == ("test", rules.get("max_attempts"))


def test_part_of_a_bank_under_the_same_name_cannot_change_its_rules(teacher):
    bring(teacher, sums(5))
    before = quizzes(teacher)
    refusal = teacher.refused(409, "POST", IMPORT, params=EXAM, **upload("bank.gift", sums(2)))
    assert "title" in refusal["message"]
    assert quizzes(teacher) == before


@pytest.mark.parametrize(("name", "count"), [("old.gift", 5), ("old.gift", 2), ("bank.gift", 2)])
def test_another_file_never_puts_back_a_key_that_was_fixed(teacher, name, count):
    bring(teacher, sums(5, first_key=9))
    assert counts(bring(teacher, sums(5), "bank (1).gift")) == (0, 1, 4)
    bring(teacher, sums(count, first_key=9), name)
    assert first_key(quizzes(teacher)[0]) == "0"


def test_naming_the_quiz_puts_back_an_earlier_key(teacher):
    for key in (9, 0, 9):
        bring(teacher, sums(2, first_key=key), f"{key}.gift", title="Sums")
    assert [first_key(quiz) for quiz in quizzes(teacher)] == ["9"]
