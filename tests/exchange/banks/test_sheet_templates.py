"""Question sheets that were laid out for other programs, or for Vietnam's exams."""

import pytest

from app.features.exchange.banks.formats import read_bank
from tests.exchange.reading import keys, only, reason, texts
from tests.support.spreadsheets import Merged, as_xlsx


@pytest.mark.parametrize(
    "sheet",
    [
        "question,First,Second,Third,answer\nQ?,x,y,z,2",
        'question,First,Second,Third,answer\nQ?,x,y,z,"1,3"',
        "question,First,Second,Third,answer\nQ?,x,y,z,b",
        "question,First,Second,Third,answer\nQ?,x,y,z,y",
        "question,options,answer\nQ?,x|y|z,2",
    ],
)
def test_an_answer_that_names_an_option_in_unknown_columns_is_refused(sheet):
    assert "not recognised" in reason(sheet, "csv")


def test_a_number_beside_columns_that_hold_no_options_is_a_number():
    question = only("STT,question,answer,difficulty,author\n1,1 + 1?,2,easy,Lan", "csv")
    assert question["answers"] == [{"value": "2"}]


def test_kahoots_template_imports_as_it_is():
    header = ["", "Question - max 120 characters"]
    header += [f"Answer {place} - max 75 characters" for place in (1, 2, 3, 4)]
    header += ["Time limit (sec) – 5, 10, 20 or 30 secs", "Correct answer(s) - choose at least one"]
    rows = [[1, "1 + 2?", 2, 3, 4, 5, 20, 2], [2, "Even?", 2, 3, 4, 5, 20, 1.3], [3], [4]]
    bank = read_bank(as_xlsx([[], ["", "Quiz template"], [], header, *rows]))
    assert [keys(question) for question in bank.questions] == [["3"], ["2", "4"]]
    assert not bank.skipped


def test_quizizzs_template_imports_as_it_is():
    header = ["Question Text", "Question Type", "Option 1", "Option 2", "Option 3"]
    header += ["Correct Answer", "Time in seconds", "Image Link", "Answer explanation"]
    rows = [
        ["Text of the question\n\n(required)", "Question Type", "Text for option 1"],
        ["1 + 2?", "Multiple Choice", 2, 3, 4, 2, 30, "https://example.org/sum.png", "Count on."],
        ["Even?", "Checkbox", 2, 3, 4, "1,3", 30],
        ["Red is a …", "Fill-in-the-Blank", "colour", "color", "", "", 30],
        ["Why?", "Open-Ended"],
    ]
    bank = read_bank(as_xlsx([header, *rows]))
    single, several, blank, essay = bank.questions
    assert (keys(single), single["feedback"], keys(several)) == (["3"], "Count on.", ["2", "4"])
    assert (texts(blank, "answers"), essay["type"]) == (["colour", "color"], "essay")
    assert not bank.skipped
    assert "https://example.org/sum.png" in dict(bank.notes)["row 3"]


def test_options_may_be_headed_in_a_second_row():
    header = [["Câu hỏi", Merged("Các phương án", 2), "Đáp án"], ["", "A", "B"]]
    (question,) = read_bank(as_xlsx([*header, ["Q?", "x", "y", "B"]])).questions
    assert keys(question) == ["y"]


@pytest.mark.parametrize("type", ["", "Đúng sai"])
@pytest.mark.parametrize("key", ["ĐSĐS", "Đ-S-Đ-S", "Đúng, Sai, Đúng, Sai", "a) Đ b) S c) Đ d) S"])
def test_four_vietnamese_statements_are_marked_on_the_national_scale(type, key):
    question = only(f"Loại;Câu hỏi;A;B;C;D;Đáp án\n{type};Xét;m;n;p;q;{key}", "csv")
    assert [each["correct"] for each in question["statements"]] == [True, False, True, False]
    assert question["scheme"] == "vietnam_national"


@pytest.mark.parametrize(
    "sheet",
    [
        "question;A;B;C;D;answer\nJudge;m;n;p;q;TFTF",
        "Câu hỏi;A;B;C;Đáp án\nXét;m;n;p;ĐSĐ",
        "Câu hỏi;A;B;C;D;Đáp án;Cách chấm\nXét;m;n;p;q;ĐSĐS;proportional",
    ],
)
def test_other_statements_are_marked_in_proportion(sheet):
    question = only(sheet, "csv")
    assert (question["type"], question["scheme"]) == ("statements", "proportional")
