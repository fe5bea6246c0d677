import unicodedata

import pytest

from tests.exchange.reading import keys, only, read, reason, texts


@pytest.mark.parametrize(
    "aiken",
    [
        "Largest?\nA. Pacific\nB. Indian\nANSWER: A",
        "Largest?\r\n\r\n a) Pacific \r\n\r\n b)Indian\r\n\r\nAnswer:a\r\n",
        "Largest?\nA. Pacific\tB. Indian\nĐáp án: A.",
        unicodedata.normalize("NFD", "Largest?\n(A) Pacific\n(B) Indian\nĐÁP ÁN: A"),
        "Largest?\nA. Pacific\nB. Indian\nANSWER: A) Pacific",
    ],
)
def test_ways_of_typing_one_question(aiken):
    question = only(aiken, "aiken")
    assert (question["text"], texts(question)) == ("Largest?", ["Pacific", "Indian"])
    assert (question["type"], keys(question)) == ("single_choice", ["Pacific"])


def test_several_letters_make_a_multiple_choice_and_an_explanation_is_feedback():
    question = only("Primes?\nA. 2\nB. 4\nC. 5\nANSWER: A, C\nExplanation: 4 is even.", "aiken")
    assert (question["type"], keys(question)) == ("multiple_choice", ["2", "5"])
    assert question["feedback"] == "4 is even."


@pytest.mark.parametrize(
    "stem", ["A. Lincoln was what?", "Which hold?\na. one\nb. two", "See:\nI. one"]
)
def test_a_question_may_look_like_options(stem):
    question = only(f"{stem}\nA. this\nB. that\nANSWER: B", "aiken")
    assert question["text"] == stem.replace("\n", "  \n")
    assert texts(question) == ["this", "that"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_question_without_a_key_never_takes_the_next_ones(gap):
    bank = read(f"One?\nA. a\nB. b{gap}Two?\nA. c\nB. d\nANSWER: B", "aiken")
    assert [(q["text"], keys(q)) for q in bank.questions] == [("Two?", ["d"])]
    assert [skipped.where for skipped in bank.skipped] == ["line 1"]


@pytest.mark.parametrize(
    ("aiken", "cause"),
    [
        ("Q?\nA. a\nB. b\nANSWER: C", "not the letter"),
        ("Q?\nA. a\nB. b\nANSWER: a bit of both", "not the letter"),
        ("Q?\nA. a\nC. b\nANSWER: A", "lettered"),
        ("Q?\nANSWER: A", "not followed by options"),
    ],
)
def test_what_cannot_be_read_is_listed_with_its_cause(aiken, cause):
    assert cause in reason(aiken, "aiken")
