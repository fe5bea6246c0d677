"""An imported question means what it means in Moodle."""

import pytest

from app.core.errors import Invalid
from app.features.exchange.banks.formats import read_bank
from engines.grading import build_question
from engines.grading.question import Response
from tests.exchange.banks.test_moodle_xml import answer, xml
from tests.exchange.reading import keys, only, read, reason, texts


def score(question, typed):
    return float(build_question(question).grade(Response(answer_text=typed), "en").score)


@pytest.mark.parametrize(
    "answers",
    ["~=purr~bark", "~bark ~=purr", "\n~=purr\n~bark\n", "~%25%bark~= purr", "=purr ~bark ~"],
)
def test_a_tilde_with_no_text_is_no_option(answers):
    question = only(f"Cats {{{answers}}} often.", "gift")
    assert (sorted(texts(question)), keys(question)) == (["bark", "purr"], ["purr"])


def test_signs_of_comparison_are_still_options():
    assert texts(only("Which? {=< ~= ~==}", "gift")) == ["<", "=", "=="]


def test_an_empty_typed_answer_is_no_key():
    assert only("Say it. {=yes =}", "gift")["answers"] == [{"text": "yes"}]


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        ("#=%0%3:0#too rough =3.14:0.2", {"3": 0, "3.14": 1, "2.95": 1, "3.001": 1}),
        ("#=%50%2..3 =2.5..4", {"2.75": 0.5, "3.5": 1}),
        ("=%0%*not* =oxygen* =not nitrogen", {"not nitrogen": 0, "oxygen gas": 1}),
        ("=%50%*gas =oxygen*", {"oxygen gas": 0.5, "oxygen": 1}),
        ("=%50%O2 =o2 =oxygen", {"o2": 0.5, "oxygen": 1}),
    ],
)
def test_the_first_key_that_fits_counts(answers, scores):
    question = only(f"Well? {{{answers}}}", "gift")
    assert {typed: score(question, typed) for typed in scores} == scores


def test_the_first_key_that_fits_counts_in_xml_too():
    body = answer("3", 0) + answer("3.14", 100, "<tolerance>0.2</tolerance>")
    question = only(xml("numerical", body), "xml")
    assert (score(question, "3"), score(question, "3.1")) == (0, 1)


def test_a_key_that_an_earlier_one_hides_is_noted():
    [note] = read("Well? {#=%50%2..3 =2.75}", "gift").notes
    assert "2.75" in note.reason


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<code>f(</code><code>1</code><code>)</code>", "`f(1)`"),
        ('<span><code class="a">x </code></span><span><kbd>= `1`</kbd></span>', "`` x = `1` ``"),
        ("<b><code>a</code></b><strong><code>b</code></strong> <code>c</code>", "**`ab`** `c`"),
        ("<b>ox</b><strong>ygen</strong>", "**oxygen**"),
        ("<span><i>ox</i></span><span><em>ygen</em></span>", "*oxygen*"),
        ("<s>ox</s><del>ygen</del>", "~~oxygen~~"),
    ],
)
def test_a_run_that_an_editor_split_is_one_run(html, expected):
    assert only(xml("essay", "", html), "xml")["text"] == expected


@pytest.mark.parametrize(
    ("stem", "written", "key"),
    [
        ("Which gas?", "<b>oxygen</b>", "oxygen"),
        ("Which?", '<p dir="ltr">salt&nbsp;&amp; H<sub>2</sub>O<br></p>', "salt & H2O"),
        ("How many?", "10<sup>2</sup>", "10^2"),
        ("Which tag breaks a line?", "<br>", "<br>"),
        ("Which type?", "List<String>", "List<String>"),
        ("Write it in bold, in HTML.", "<b>oxygen</b>", "<b>oxygen</b>"),
    ],
)
def test_a_typed_key_loses_an_editors_formatting(stem, written, key):
    question = only(xml("shortanswer", answer(f"<![CDATA[{written}]]>", 100), stem), "xml")
    assert question["answers"] == [{"text": key}]
    escaped = written.replace("=", r"\=")
    assert only(f"[html]{stem} {{={escaped}}}", "gift")["answers"] == [{"text": key}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r", "\r\n", "\n"])
def test_xml_is_reported_by_the_line_that_an_editor_shows(end, encoding):
    lines = ["", '<?xml version="1.0"?>', "<quiz>", '<question type="cloze"/>']
    bank = read_bank(end.join([*lines, "</quiz>"]).encode(encoding), "bank.xml")
    assert bank.skipped[0].where == "line 4"
    with pytest.raises(Invalid, match="line 5") as refused:
        read_bank(end.join([*lines, "</quit>"]).encode(encoding), "bank.xml")
    assert refused.value.details == {"line": 5}


@pytest.mark.parametrize(
    "typed",
    [
        "Which?\nA. one B. two C. three D. four\nANSWER: D",
        "Which?\na) one b) two\nc) three d) four\nANSWER: D",
        "Which?\n(A) one (B) two (C) three\n(D) four\nANSWER: D",
        "Which? A. one B. two C. three D. four\nANSWER: D",
        "Which? A. one B. two C. three D. four ANSWER: D",
    ],
)
def test_aiken_options_may_share_a_line(typed):
    question = only(typed, "aiken")
    assert (question["text"], texts(question)) == ("Which?", ["one", "two", "three", "four"])
    assert keys(question) == ["four"]


def test_a_letter_inside_an_aiken_option_starts_no_other():
    question = only("Was A. Bell or B. Pascal first?\nA. Plan B. Or not\nB. No\nANSWER: A", "aiken")
    assert texts(question) == ["Plan B. Or not", "No"]
    bank = read("Which?\nA. Iron\tB. Vitamin C. Or not\nANSWER: A", "aiken")
    assert texts(bank.questions[0]) == ["Iron", "Vitamin C. Or not"]
    assert "own line" in bank.notes[0].reason
    assert "own line" in reason("Which?\nA. Vitamin B. B. Iron\nANSWER: A", "aiken")
