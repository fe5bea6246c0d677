import pytest

from app.courses.quizzes.question_schemas import load_question
from engines.checking.checker import Checker

# Each question with a right key and a wrong one.
KEYS = [
    ("What is 7 × 8?", "56", "54"),
    (r"Calculate $\frac{1}{2} + \frac{1}{3}$.", "5/6", "2/5"),
    ("What is 15% of 80?", "12", "15"),
    ("What is 50% + 25%?", "75", "70"),
    ("Find the product of 6 and 7.", "42", "13"),
    ("Subtract 3 from 10.", "7", "-7"),
    ("What is the reciprocal of 2/3?", "3/2", "-2/3"),
    ("Find the greatest common factor of 12 and 18.", "6", "3"),
    ("Find the greatest common factor of $12x^2$ and $18x^3$.", "6x^2", "6x^3"),
    ("Round 3.14159 to two decimal places.", "3.14", "3.15"),
    ("Write 1/4 as a percent.", "25", "14"),
    ("Solve $x^2 = 2$. Round to the nearest tenth.", "1.4", "1.5"),
    ("Evaluate $2x^2 - 1$ when $x = -3$.", "17", "-19"),
    ("Factor $8m^2 - 32$.", "8(m-2)(m+2)", "8(m-2)^2"),
    ("Expand $(x + 3)^2$.", "x^2+6x+9", "x^2+9"),
    ("Factor $x^2 - 5x + 6$ by grouping.", "(x-2)(x-3)", "(x+2)(x+3)"),
    (r"Simplify the folowing: $\frac{x^7}{x^3}$", "x^4", "x^10"),
    ("Solve for x: 2x + 3 = 11", "4", "7"),
    ("$x + 24 = 35$", "x=11", "x=59"),
    ("Solve $x^2 = 9$.", "x=3 or x=-3", "x=3 or x=-9"),
    ("Solve $-2x > 6$.", "x<-3", "x>-3"),
    ("Solve the system: $x + y = 3$, $x - y = 1$", "(2, 1)", "(1, 2)"),
    ("Solve the formula $9x + y = 13$ for $y$.", "y=13-9x", "y=13+9x"),
    ("Solve $ab = c$ for $b$ in terms of $a$ and $c$.", "b=c/a", "b=a/c"),
    ("Solve $c^2 + 4c = 5$ by completing the square.", "(c+2)^2=9", "(c+2)^2=5"),
    ("Use the formula $d = rt$. Solve for $t$ when $d = 510$ and $r = 60$.", "8.5", "7.5"),
    ("Tính: 3/4 + 1/8", "7/8", "4/12"),
    ("Giải phương trình 3x - 5 = 10", "x=5", "x=3"),
]
NOT_UNDERSTOOD = [
    ("What is twice 3 + 4?", "14"),
    ("What is the perimeter of a 3 × 4 rectangle?", "14"),
    ("What is the exponent in 2^3?", "3"),
    ("What is the numerator of 3/4?", "3"),
    ("Which is a factor of 3 × 4?", "2"),
    ("The quotient of $y$ and $-4$ is $68$.", "-272"),
    ("Find the sum of the solutions of $x^2 - 5x + 6 = 0$.", "5"),
    ("What is the common denominator for 1/2 + 1/3?", "6"),
    ("What do you add to solve x - 3 = 7?", "3"),
    ("Solve $9 ± y = 13$.", "4"),
    ("What is 1/2 + 1/4? Give your answer as a percentage.", "75"),
    ("Calculate 1.5 × 2. Give your answer in cents.", "300"),
    ("What is 2 m + 50 cm?", "250"),
    ("What is 3:45 + 0:30?", "4:15"),
    ("Estimate 49 × 21.", "1000"),
    ("What is the quotient of 17 and 5?", "3"),
    ("What is 1 + 1 in binary?", "10"),
]


def found(locale="en", **form):
    return Checker(locale).question(load_question({"id": "q", **form}))


def rules(**form):
    return [(each.rule, each.path) for each in found(**form)]


def choice(text, key, *wrong):
    options = [{"id": f"o{n}", "text": it, "correct": not n} for n, it in enumerate((key, *wrong))]
    return {"type": "single_choice", "text": text, "options": options}


@pytest.mark.parametrize(("text", "right", "wrong"), KEYS)
def test_a_key_is_computed_again(text, right, wrong):
    assert rules(type="expression", text=text, answers=[{"value": right}]) == []
    assert rules(**choice(text, f"${right}$", f"${wrong}$")) == []
    in_key = rules(type="expression", text=text, answers=[{"value": wrong}])
    assert in_key == [("wrong_key", ("answers", 0))]
    assert rules(**choice(text, f"${wrong}$", f"${right}$")) == [("wrong_key", ("options", 0))]


@pytest.mark.parametrize(("text", "key"), NOT_UNDERSTOOD)
def test_a_question_that_may_ask_something_else_is_left_alone(text, key):
    assert rules(**choice(text, key, "999")) == []


def test_a_numeric_key_may_be_off_by_its_tolerance_and_a_foreseen_mistake_is_no_key():
    question = {"type": "numeric", "text": "What is 22 ÷ 7?"}
    assert not found(
        **question, answers=[{"value": 3, "tolerance": 0.2}, {"value": 9, "credit": 0}]
    )
    [wrong] = found(**question, answers=[{"value": 4, "tolerance": 0.2}])
    assert wrong.message == "The key “4” is wrong. Computed: 22/7"


def test_a_vietnamese_course_has_decimal_commas():
    assert not found("vi", **choice("Tính 1,5 + 2,25", "3,75", "3,3"))
    assert found("vi", **choice("Tính 1,5 + 2,25", "3,3", "3,75"))[0].value == "3,75"


@pytest.mark.parametrize(
    ("text", "key", "option", "rule"),
    [
        ("What is 1/4 + 1/4?", "1/2", "2/4", "equal_option"),
        ("Lan eats half of a cake. How much is left?", "1/2", "0.5", "equal_option"),
        ("Lan has 2 bags of x + 1 sweets. How many is that?", "2x+2", "2(x+1)", "similar_option"),
        ("Write 4/8 in lowest terms.", "1/2", "2/4", None),
        ("Factor $2x + 2$.", "2(x+1)", "2x+2", None),
        ("How long is 1 side?", "5 cm", "5 m", None),
    ],
)
def test_an_option_may_equal_the_key_only_if_a_form_is_asked_for(text, key, option, rule):
    assert rules(**choice(text, key, option)) == ([(rule, ("options", 1))] if rule else [])


def test_what_is_marked_true_or_false_is_computed():
    assert not found(**choice("Which of these is true?", "2 + 2 = 4", "2 + 2 = 5"))
    assert not found(**choice("Which of these is false?", "2 + 2 = 5", "2 + 2 = 4"))
    assert rules(**choice("Which of these is true?", "2 + 2 = 5", "2 + 2 = 4")) == [
        ("false_statement", ("options", 0)),
        ("true_statement", ("options", 1)),
    ]
    assert not found(**choice("True or false: 3² = 6", "False", "True"))
    assert found(**choice("True or false: 3² = 6", "True", "False"))
    assert not found(**choice("Compare: 1/3 __ 1/4", ">", "<"))
    assert found(**choice("Compare: 1/3 __ 1/4", "<", ">"))
    statements = [{"id": "a", "text": "2 + 2 = 4", "correct": True}]
    statements += [{"id": "b", "text": "1/3 < 1/4", "correct": True}]
    assert rules(type="statements", text="True or false?", statements=statements) == [
        ("false_statement", ("statements", 1))
    ]


def test_hints_and_explanations_are_checked_but_a_wrong_options_feedback_may_repeat_its_mistake():
    question = choice("Lan has 7 bags of 8. How many?", "56", "15")
    question["options"][1]["feedback"] = "You did 7 × 8 = 15."
    assert rules(**question, hints=["7 × 4 = 28", "28 × 2 = 54"], feedback="7 × 8 = 65") == [
        ("false_statement", ("feedback",)),
        ("false_statement", ("hints", 1)),
    ]


def test_the_key_of_a_gap_and_of_a_short_text_is_checked():
    for key, count in ((56, 0), (54, 1)):
        gaps = [{"id": "1", "type": "numeric", "answers": [{"value": key}]}]
        assert len(found(type="cloze", text="7 × 8 = [[1]]", gaps=gaps)) == count
        assert len(found(type="short_text", text="7 × 8?", answers=[{"text": str(key)}])) == count


def test_a_template_is_checked_in_its_instances():
    template = {"type": "numeric", "text": "What is <<a>> × <<b>>?"}
    template["variables"] = [{"name": name, "min": 3, "max": 9} for name in "ab"]
    assert not found(**template, answers=[{"value": "<<a * b>>"}])
    [wrong] = found(**template, answers=[{"value": "<<a + b>>"}])
    a, b = (int(each) for each in wrong.instance if each.isdigit())
    assert (wrong.quoted, wrong.value) == (str(a + b), str(a * b))


def test_a_passage_may_give_the_signs_another_meaning():
    assert not found(**choice("What is 2 * 3?", "8", "6"), passage="Here a * b means a to the b.")


@pytest.mark.parametrize("equation", ["2^x = 1", r"\sqrt{x + 9} = x + 3"])
def test_a_solution_at_zero_is_found(equation):
    assert found(**choice(f"Solve ${equation}$.", "7", "0"))[0].value == "x = 0"
