import pytest

from app.features.exchange.banks.formats import read_bank
from tests.exchange.reading import SAMPLES, keys, only, read, reason, texts


def test_a_bank_keeps_its_feedback_credit_tolerance_and_category():
    bank = read_bank((SAMPLES / "fractions.gift").read_bytes())
    choice, word, number, verdict = bank.questions
    assert (choice["title"], choice["text"]) == ("Adding", "What is $1/2 + 1/4$?")
    assert choice["feedback"] == "Write both in quarters."
    assert [(o["text"], o["correct"], o.get("credit")) for o in choice["options"]] == [
        ("3/4", True, None),
        ("6/8", False, 0.5),
        ("2/6", False, None),
    ]
    assert word["text"] == "The top number is the _____ of a fraction."
    assert word["answers"][1] == {"text": "top", "credit": 0.5, "feedback": "Use its name."}
    assert number["answers"] == [{"value": "2.75", "tolerance": "0.01"}]
    assert number["tags"] == ["decimals"]
    assert keys(verdict) == ["True"]
    assert bank.skills == [{"id": choice["skill_id"], "name": "Phân số"}]


def test_an_escaped_equals_sign_is_text():
    question = only(r"::e1:: 3*4\=12 {TRUE}", "gift")
    assert (question["type"], question["text"]) == ("true_false", "3*4=12")


@pytest.mark.parametrize("key", ["T", "false"])
def test_the_first_feedback_of_true_or_false_is_for_the_wrong_answer(key):
    options = only(f"Is it? {{{key}#No.#Yes.}}", "gift")["options"]
    assert {o["correct"]: o["feedback"] for o in options} == {False: "No.", True: "Yes."}


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("-5..5", [{"min": "-5", "max": "5"}]),
        ("2,75:0,05", [{"value": "2.75", "tolerance": "0.05"}]),
        ("3e-20:1%", [{"value": "3e-20", "tolerance_percent": "1"}]),
        ("=4:0 =%50%4:1", [{"value": "4"}, {"value": "4", "tolerance": "1", "credit": 0.5}]),
        (
            "4~#No",
            [{"value": "4"}, {"min": "-1e+300", "max": "1e+300", "credit": 0, "feedback": "No"}],
        ),
    ],
)
def test_numeric_keys(answers, expected):
    assert only(f"How many? {{#{answers}}}", "gift")["answers"] == expected


def test_weights_without_a_single_key_make_a_multiple_choice():
    question = only("Pick. {~%50%a ~%50%b ~%-100%c}", "gift")
    assert (question["type"], question["scheme"]) == ("multiple_choice", "weighted")
    assert [option["credit"] for option in question["options"]] == [0.5, 0.5, -1]


def test_a_match_without_a_prompt_is_a_distractor():
    question = only("Match. {=C# -> .NET =Java -> JVM = -> BEAM}", "gift")
    assert question["pairs"][0] == {"prompt": "C#", "match": ".NET"}
    assert question["distractors"] == ["BEAM"]


@pytest.mark.parametrize(
    ("gift", "text", "options"),
    [
        ("Solve. {\n=x = 2\n~x = 3\n}", "Solve.", ["x = 2", "x = 3"]),
        ("Solve. {=x=2 ~x=3}", "Solve.", ["x=2", "x=3"]),
        ("Pick.{~a~b=c}", "Pick.", ["a", "b", "c"]),
        ("::t::\n\nPick.\n\n{\n=a\n\n// why not\n~b\n\n}", "Pick.", ["a", "b"]),
        (
            r"Is $\frac{1}{2} \neq 1$? {=$\sqrt{4}$ ~no}",
            r"Is $\frac{1}{2} \neq 1$?",
            [r"$\sqrt{4}$", "no"],
        ),
        (
            r"[html]<p>Is \\(x^\{2\}\\) odd?</p>{=<p>yes<br></p>~<p>no</p>}",
            "Is $x^{2}$ odd?",
            ["yes", "no"],
        ),
        ("Which tag breaks a line? {=<br> ~<b>}", "Which tag breaks a line?", ["<br>", "<b>"]),
    ],
)
def test_questions_read_as_their_typist_meant(gift, text, options):
    question = only(gift, "gift")
    assert (question["text"], texts(question)) == (text, options)


def test_titles_and_categories_need_no_blank_line_before_them():
    bank = read("$CATEGORY: A\n::1:: One {T}\n::2:: Two {F}\n$CATEGORY: B\nThree {}", "gift")
    assert [question["text"] for question in bank.questions] == ["One", "Two", "Three"]
    assert [skill["name"] for skill in bank.skills] == ["A", "B"]


@pytest.mark.parametrize(
    ("gift", "cause"),
    [
        ("Pick. {~a ~b}", "no key"),
        ("Type. {=%50%a}", "no key"),
        ("Read this first.", "description"),
        ("One {T}\nTwo {F}", "blank line"),
        ("Pick. {=a ~b", "never closed"),
        ("Pick. {a ~b =c}", "needs = or ~"),
        ("How many? {#two}", "not a number"),
        ("How many? {#25,000}", "Write 25000 or 25,0000"),
        ("Match. {=a -> b =c}", "no ->"),
        (r'[html]<img src\="@@PLUGINFILE@@/map.png">{T}', "map.png"),
    ],
)
def test_what_cannot_be_read_is_listed_with_its_cause(gift, cause):
    assert cause in reason(gift, "gift")


def test_a_broken_question_does_not_take_its_neighbours_with_it():
    bank = read("One {T}\n\n// note\nTwo {=a ~b\n\nThree {F}", "gift")
    assert [question["text"] for question in bank.questions] == ["One", "Three"]
    assert [skipped.where for skipped in bank.skipped] == ["line 4"]
