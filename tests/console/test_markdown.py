import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from app.console.markdown import render


def page(text, **options):
    return html.fragment_fromstring(render(text, **options), create_parent="div")


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$x$", ["x"]),
        ("the $n$th term, $2$ or $2x$.", ["n", "2", "2x"]),
        ("$$1$$ and $$2$$", ["1", "2"]),
        (r"$$10$$ $1, $$7$$ $5 and $$\$1.75$$", ["10", "7", "$1.75"]),
        ("$5 (see $x$)", ["x"]),
        (r"Moodle's \(a<b\)", ["a<b"]),
        ("$a*b$ and $c*d$", ["a*b", "c*d"]),
        ("$$\na\n- b\n$$", ["a−b"]),
        ("`$x$`", []),
        ("$$1 + ___$$ and $2 + ab + c$", ["1+___", "2+ab+c"]),
    ],
)
def test_formulas_are_found(text, formulas):
    assert [math.text_content() for math in page(text).iter("math")] == formulas


def test_only_a_formula_that_stands_alone_is_a_block():
    shown = page("So $$x$$ is\n\n$$y$$\n\n$z$")
    assert [math.get("display") for math in shown.iter("math")] == ["inline", "block", "inline"]
    assert page("$$y$$", inline=True).find(".//math").get("display") == "inline"


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "$5-$6, or 5$ and 6$",
        "$$ alone",
        "2*3*4 and (a)*(b)*c",
        "a<b and c>d",
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        r"$\frac{1}$",
        r"$\left( x$",
        r"$\nonsense{<b>}$",
        r"$\def\a{xx}\a$",
        "$" + "{" * 900 + "x" + "}" * 900 + "$",
        "$" + "x+" * 1500 + "x$",
    ],
    ids=lambda text: text[:30],
)
def test_what_is_no_markup_stays_as_it_was_typed(text):
    [paragraph] = page(text)
    assert (paragraph.text, len(paragraph)) == (text, 0)


@pytest.mark.parametrize("option", ["- 5", "> 3", "12.", "# 4"])
def test_an_option_is_never_a_list_or_a_heading(option):
    assert page(option, inline=True).text == option


PIECES = [
    *[
        r"\text{",
        r"\href{",
        r"\style{",
        r"\class{",
        r"\color{",
        r"\unicode{",
        r"\hspace{",
        r"\operatorname{",
        r"\mbox{",
    ],
    *["<script>", "</math>", "<img src=x onerror=a>", "&#x3C;b&#x3E;", "javascript:a", '"', "3C"],
    *["}", "}{x}", "{", "x", " "],
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_latex_makes_only_mathml(latex):
    for wrapped in (latex, rf"\text{{{latex}}}", rf"\href{{{latex}}}{{x}}", rf"\style{{{latex}}}x"):
        for element in page(f"$${wrapped}$$").iterdescendants():
            assert element.tag == "p" or element.tag.startswith("m")
            assert element.get("class") in (None, "function", "long")
            assert not {"href", "style", "src", "onerror"} & set(element.attrib)


def test_only_the_courses_own_images_are_shown():
    text = "![A pie](image:bánh%201.png) ![Far](https://example.org/a.png)"
    shown = page(text, course_id="toán 6")
    assert [dict(image.attrib) for image in shown.iter("img")] == [
        {"src": "/courses/to%C3%A1n%206/images/b%C3%A1nh%201.png", "alt": "A pie"}
    ]
    assert "Far" in shown.text_content()
    assert "/courses/other/" in render(text, course_id="other")


def test_headings_and_tables_fit_the_page():
    shown = page("# A\n### B\n\n|n|\n|-:|\n|1|")
    assert [element.tag for element in shown] == ["h2", "h3", "table"]
    assert dict(shown.find(".//td").attrib) == {"class": "align-right"}


def test_a_line_break_is_kept_unless_it_only_wraps_a_long_line():
    long = "word " * 14 + "end"
    breaks = [render(text).count("<br") for text in (f"{long}\nmore", f"{long}\na) one", "a\nb")]
    assert breaks == [0, 1, 1]


def test_struck_out_text_is_struck_out():
    assert page("~~wrong~~ right").xpath("//s/text()") == ["wrong"]
