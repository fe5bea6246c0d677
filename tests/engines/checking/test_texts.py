from random import Random

import pytest

from engines.checking.checker import Checker
from tests.support.algebra import HOSTILE

# Each is true with its first value, and false with its second.
CLAIMS = [
    ("So 7 × 8 = §.", "56", "54"),
    ("We have 7 x 8 = § in all.", "56", "54"),
    ("7 times 8 equals §.", "56", "54"),
    ("3 × 4 is §.", "12", "13"),
    (r"$\frac{1}{2} + \frac{1}{3} = §$", r"\frac{5}{6}", r"\frac{2}{5}"),
    (r"\(\frac{3}{4} \div \frac{1}{2} = §\)", r"1\frac{1}{2}", r"\frac{3}{8}"),
    ("**Example:** 1/2 + 1/3 = 3/6 + 2/6 = §", "5/6", "5/12"),
    ("1. Add the numerators: 3 + 2 = §\n2. Keep the denominator.", "5", "6"),
    ("$$\\begin{aligned} 2(3 + 4) &= 2 \\cdot 7 \\\\ &= § \\end{aligned}$$", "14", "10"),
    ("| Sum | Result |\n| --- | --- |\n| First | 2 + 2 = § |", "4", "5"),
    ("25% of 80 = §", "20", "25"),
    ("It costs $4 + $3 = $§.", "7", "8"),
    ("1,200 + 300 = §", "1,500", "1,400"),
    ("2/3 = §", "0.67", "0.76"),
    ("√2 ≈ §", "1.41", "1.52"),
    ("So 1/3 § 1/4.", ">", "<"),
    ("17 ÷ 5 = 3 remainder §", "2", "3"),
    ("Don't forget to simplify: 4/8 = §.", "1/2", "1/3"),
    ("5 cm × 3 cm = § cm²", "15", "8"),
    ("The area is π × 5² = §.", "78.5", "31.4"),
    ("4500 = §", "4.5 × 10^3", "4.5 × 10^2"),
    ("15/60 × 100 = §%", "25", "40"),
    ("2.5 km = § m", "2500", "250"),
    ("3 apples + 2 apples = § apples", "5", "6"),
    ("$(a + b)^2 = §$", "a^2 + 2ab + b^2", "a^2 + b^2"),
    ("$3(x + 2) = §$", "3x + 6", "3x + 2"),
    (r"$x^2 \cdot x^3 = §$", "x^5", "x^6"),
    ("Factor: $6b^3 + 3b^2 = §$", "3b^2 (2b + 1)", "3b^2 (2b + 3)"),
    ("Multiply:\n\n$$q(q + 5) = §$$", "q^2 + 5q", "q^3 + 5q"),
    ("Simplify: $-(y + 5) = §$", "-y - 5", "-y + 5"),
    ("Simplify: $2{ab}^2 + ab^2 = §$", "3ab^2", "3a^2b^2"),
    ("When x = 3, 2x + 1 = §.", "7", "8"),
    ("2x + 3 = 11, so 2x = 8, so x = §.", "4", "5"),
    ("Solve $3x - 5 = 10$. Add 5 to both sides: $3x = §$.", "15", "5"),
    ("A common mistake is 1/2 + 1/3 = 2/5. In fact 1/2 + 1/3 = §.", "5/6", "1/6"),
    ("## Common mistakes\n\n- 2 + 3 × 4 = 20\n\n## Examples\n\n- 2 + 3 × 4 = §", "14", "20"),
    ("Ta có 1,5 + 2,25 = §.", "3,75", "3,3"),
    ("Vậy 12 : 4 = §.", "3", "4"),
    ("Ví dụ: 1.500 + 2.000 = §", "3.500", "3.600"),
    ("The value of 3 + 4 is §.", "7", "3"),
    ("2m^2 × 3m^2 = §", "6m^4", "5m^4"),
    ("Step 1: 4 × 5 = §", "20", "21"),
    ("Divide: 7 ÷ 2 = §.", "3", "4"),
    ("Ta có 1/3 = §", "0,(3)", "0,(4)"),
    ("Check: 3(6 - 2) = §", "12", "13"),
    ("Tom got 3 apples and 4 pears. So 3 + 4 = §.", "7", "8"),
    ("Ta tính 2 + 3 × 4 = §.", "14", "20"),
    ("(x - 1)(x - 2) = 0\nx - 1 = 0\nx - 2 = 0\nx = §", "1", "5"),
    ("Khai triển: (x + 1)² = §", "x² + 2x + 1", "x² + 1"),
]
NOT_CLAIMED = [
    "It is wrong to write 1/2 + 1/3 = 2/5.",
    "1/2 + 1/3 = 2/5. This is incorrect.",
    "Many students think that (a + b)² = a² + b².",
    "Students often write 2^3 = 6.",
    "Don't say 2 + 3 × 4 = 20.",
    "❌ 1/2 + 1/3 = 2/5",
    "~~2 + 2 = 5~~",
    "## Counter-examples\n\n- 1/2 + 1/3 = 2/5\n- 2/3 + 1/3 = 3/6",
    "**Common mistakes:**\n\n1. 1/2 + 1/3 = 2/5\n2. 3² = 6",
    "Spot the error:\n\n$$2 + 3 \\times 4 = 20$$",
    "| Wrong | Right |\n| --- | --- |\n| 3² = 6 | 3² = 9 |",
    "Is 7 × 8 = 54?",
    "Adding across gives 1/2 + 1/2 = 2/4, but two halves make a whole.",
    "Adding across gives 1/2 + 1/2 = 2/4. But that is a half.",
    "Nếu cộng cả mẫu số, ta được 1/2 + 1/2 = 2/4, chỉ bằng một nửa.",
    "Minh adds like this: 1/2 + 1/3 = 2/5. What did he do?",
    "Consider 3(x - 2) = 3x + 5.",
    "$$5(x - 2) = 3x - 10$$\n\n$$5x - 10 = 3x - 10$$\n\n$$x = 0$$",
    "Subtracting gives 0 = 5, so there is no solution.",
    "Try x = 2: 2(2) + 3 = 11. That is false.",
    "Nhiều bạn viết 1/2 + 1/3 = 2/5.",
    "Sai lầm thường gặp: 2³ = 6",
    "Solve 2(x + 3) = x + 10.",
    "2x + 3 = 11",
    "The area is A = πr², and y = 2x + 1 is a line.",
    "In a right triangle, $a^2 + b^2 = c^2$.",
    "If $\\frac{a}{b} = \\frac{c}{d}$, then $ad = bc$.",
    "f(x + 1) = f(x) + 2",
    "x² = 9, so x = 3 or x = -3.",
    "1. 2x = 8\n2. 3x = 9\n3. x = 7",
    "We get $5a = 2, 605$, so $a = 521$.",
    "In binary, 1 + 1 = 10.",
    "Half of 6 + 4 = 5.",
    "Row 2 = 3 + 4",
    "3 + __ = 10, and □ + 2 = 7",
    "6/2(1 + 2) = 1",
    "10:30 + 1:45 = 12:15",
    "1 inch = 2.5 cm, and 1 hour = 60 minutes",
    "The ratio 2:3 = 4:6",
    "sin 30 = 0.5",
    "10% = 8",
    "3:1 = 75%:25%",
    "Not: 3^2 = 6",
    "Nhân với 10 : 2,5 × 10 = 25",
    "The statement 2 + 2 = 5 has the truth value F.",
    "The divisor in 12 ÷ 4 is 4.",
    "The common denominator for $1/2 + 1/3$ is 6.",
    "Chữ số tận cùng của 7 × 8 là 6.",
    "Số bị trừ trong phép tính 9 - 4 là 9.",
    "Step 1 - 4 × 5 = 20",
    "Bài 1 : 3 + 4 = 7",
    "Question 3 (2 + 3) × 4 = 20",
    "The mean of 2, 4, 9 = 15 ÷ 3 = 5.",
    "Đặt tính: 9 : 2 = 4, viết 4; 4 × 2 = 8; 9 - 8 = 1.",
    "7 + 5 = 2, carry 1",
    "Tom got 2 + 3 × 4 = 20. He added first.",
    "Nam tính: $2 + 3 × 4 = 20$. Hãy giúp Nam.",
    "2 + 3 × 4 = 20. Em có đồng ý không?",
    "Which statement is true?\n\nA. 3 + 4 = 8\nB. 3 + 4 = 7",
    "Chọn đáp án đúng:\nA. 2 + 3 = 6\nB. 2 + 3 = 5",
    "Mệnh đề P: 2 + 3 = 6.",
    "Test the point (0, 0): 0 + 0 > 4. So shade the other side.",
    "Thay (0; 0) vào bất phương trình: 0 + 0 > 4.",
    "```\nx = x + 1\n7 / 2 = 3\n```",
]


def errors(text, locale="en"):
    return [each for each in Checker(locale).text(text) if each.is_error]


@pytest.mark.parametrize(("text", "right", "wrong"), CLAIMS)
def test_a_claim_is_an_error_only_when_it_is_false(text, right, wrong):
    assert errors(text.replace("§", right)) == []
    assert len(errors(text.replace("§", wrong))) == 1


@pytest.mark.parametrize("text", NOT_CLAIMED)
def test_what_is_not_claimed_to_be_true_is_no_error(text):
    assert errors(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("So 7 × 8 = 54.", "“7 × 8 = 54” is false. Computed: 7 × 8 = 56"),
        ("1/2 + 1/3 = 2/5", "“1/2 + 1/3 = 2/5” is false. Computed: 1/2 + 1/3 = 5/6"),
        ("2x = 8, so x = 5.", "The step “2x = 8 ⇒ x = 5” is wrong. Computed: x = 4"),
    ],
)
def test_an_error_quotes_the_claim_and_gives_the_value(text, message):
    assert [each.message for each in errors(text)] == [message]


def test_random_sums_are_judged_as_python_computes_them():
    random = Random(1)
    for _ in range(100):
        a, b, c = (random.randint(2, 999) for _ in range(3))
        assert not errors(f"So {a} + {b} × {c} = {a + b * c}.")
        assert errors(f"So {a} + {b} × {c} = {(a + b) * c}.")


def test_a_packages_examples_must_be_true_and_its_counter_examples_should_be_false():
    package = {
        "examples": ["2 + 2 = 4", "2 + 2 = 5"],
        "counter_examples": ["3 + 3 = 7", "3 + 3 = 6"],
        "common_misconceptions": ["3² = 6"],
        "concepts": [{"title": "Sums", "description": "1 + 1 = 3"}],
    }
    assert [(each.rule, each.path) for each in Checker().package(package)] == [
        ("false_statement", ("examples", 1)),
        ("false_statement", ("concepts", 0, "description")),
        ("true_counter_example", ("counter_examples", 1)),
    ]


def test_when_its_steps_are_used_up_the_checker_says_so_and_keeps_what_it_found():
    checker = Checker(steps=2000)
    found = checker.text("So 1 + 1 = 3. " + "So 2 + 2 = 4. " * 100)
    assert [each.rule for each in found] == ["false_statement", "not_all_checked"]
    assert [each.rule for each in checker.text("1 + 1 = 3")] == ["not_all_checked"]


def test_maths_that_is_too_large_to_compute_raises_nothing():
    for maths in HOSTILE:
        assert Checker().text(f"So 1 + 1 = 3. Simplify: ${maths[:3000]} = 2x(x+1)$")[0].is_error
