from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.files.basics import ImportLimits, Unreadable
from app.features.exchange.banks.escaping import PARSER
from app.features.exchange.banks.markup import Markup


def markdown(text, style):
    return Markup(ImportLimits()).markdown(text, style)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<p dir="ltr">One<br>two</p><p><br></p><p>three&nbsp;</p>', "One  \ntwo\n\nthree"),
        (r"<p>\( a_1 * b_2 &lt; c \) and \[x\]</p>", "$a_1 * b_2 < c$ and $$x$$"),
        (r"<b>If</b> \(a<b\) and $c_1>d_1$", "**If** $a<b$ and $c_1>d_1$"),
        ("<p>a<b and c>d in List<String></p>", "a<b and c>d in List<String>"),
        ("10<sup>-2</sup> g of H<sub>2</sub>O, 2<sup>q</sup>", "10⁻² g of H₂O, 2^(q)"),
        (
            'b<u>oo</u>k, f<span style="text-decoration: underline;">oo</span>d',
            "b**oo**k, f**oo**d",
        ),
        ("<b>Note:</b>read <b>a</b><b>ll</b>", "**Note**:read **all**"),
        ('<ol start="²"><li>one</li></ol>', "1. one"),
        pytest.param("&#" + "9" * 5000, "&#" + "9" * 5000, id="no such character"),
        ("2*<i>x</i>*4", r"2\**x*\*4"),
        ("<pre>if a:\n    $b = \\(c\\)</pre>", "```\nif a:\n    $b = \\(c\\)\n```"),
        ("<table><tr><td>x</td><td>|y|</td></tr></table>", "| x | \\|y\\| |\n| --- | --- |"),
        ('<ol type="a"><li>one</li><li>two</li></ol>', "a. one  \nb. two"),
        ('<a href="javascript:go()">here</a><script>go()</script>', "here"),
        (
            "<math><mfrac><mn>1</mn><msqrt><mi>x</mi></msqrt></mfrac></math>",
            r"$\frac{1}{\sqrt{x}}$",
        ),
    ],
)
def test_html_becomes_markdown_that_means_the_same(html, expected):
    assert markdown(html, "html") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3*4=12 in snake_case, for $5 or $10", "3*4=12 in snake_case, for $5 or $10"),
        ("2*3*4 and $a*b*c$", r"2\*3\*4 and $a*b*c$"),
        ("Vie\u0323\u0302t\xa0Nam", "Việt Nam"),
        (r"$ \pi $ is not 5$ or 6$", r"$\pi$ is not 5$ or 6$"),
        (r"2\(x\) and \(a\)\(b\)", r"2\(x\) and \(a\)\(b\)"),
        ("> 5", r"\> 5"),
        ("1945.", r"1945\."),
        ("if a:\n  b", "if a:  \n\xa0\xa0b"),
    ],
)
def test_plain_text_is_escaped_only_where_markdown_would_change_it(text, expected):
    assert markdown(text, "plain") == expected


@given(st.text("ab1 *_`~[]()<>&;#-+=.:!|", min_size=1).map(str.strip).filter(bool))
def test_plain_text_renders_as_it_was_typed(text):
    assert unescape(PARSER.render(markdown(text, "plain"))) == f"<p>{text}</p>\n"


def test_an_embedded_image_is_kept_once():
    markup = Markup(ImportLimits())
    text = markup.markdown('<img src="data:image/png;base64,R0lGODlhAQABAAAAACw=">' * 2, "html")
    ((name, image),) = markup.image_store.images.items()
    assert (text, image["media_type"]) == (f"![](image:{name})" * 2, "image/gif")


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<b>" * 200 + "x</b>", "nested"),
        ('<audio src="a.mp3"></audio>', "audio"),
        ("<math><mmultiscripts></mmultiscripts></math>", "mmultiscripts"),
        ('<img src="data:image/png;base64,aGVsbG8=">', "not a PNG"),
    ],
)
def test_html_whose_meaning_would_be_lost_is_refused(html, cause):
    with pytest.raises(Unreadable, match=cause):
        markdown(html, "html")
