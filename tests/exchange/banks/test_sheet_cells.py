"""Cells read as their authors see them, in every format."""

import pytest

from app.features.exchange.banks.formats import read_bank
from tests.exchange.reading import keys, texts, workbook
from tests.support.spreadsheets import ALL, WITH_FORMATTING, WORKBOOKS, Marked, Number, as_xlsx


def in_each(formats):
    return pytest.mark.parametrize("save", formats.values(), ids=formats)


def question(data):
    bank = read_bank(data, "questions.xls")
    assert not bank.skipped
    (only,) = bank.questions
    return only


@in_each(ALL)
def test_every_format_is_read_whatever_the_file_is_called(save):
    read = question(
        save([["Đề 1"], ["Câu hỏi", "A", "B", "Đáp án"], ["1 < 2?", "Có", "Không", "A"]])
    )
    assert (texts(read), keys(read)) == (["Có", "Không"], ["Có"])


@in_each(WITH_FORMATTING)
def test_raised_and_lowered_text_keeps_its_meaning(save):
    row = [Marked("What is 10", "sup", "2", "?"), Marked("H", "sub", "2", "O")]
    read = question(save([["question", "answer"], row]))
    assert (read["text"], texts(read, "answers")) == ("What is 10²?", ["H₂O"])


@in_each(WITH_FORMATTING)
def test_an_underlined_part_still_stands_out(save):
    row = ["Which differs?", Marked("b", "u", "oo", "k"), Marked("f", "u", "oo", "d"), "A"]
    assert texts(question(save([["question", "A", "B", "answer"], row]))) == [
        "b**oo**k",
        "f**oo**d",
    ]


@in_each(WORKBOOKS)
def test_options_are_numbers_as_shown(save):
    row = [
        "Which?",
        Number(5, '"$"0.00', "$5.00"),
        Number(1.75, "# ?/?", "1 3/4"),
        Number(5, "0", "5"),
    ]
    read = question(save([["question", "A", "B", "answer"], row]))
    assert [text.replace("\\", "") for text in texts(read)] == ["$5.00", "1 3/4"]
    assert [option["correct"] for option in read["options"]] == [True, False]


@in_each(WORKBOOKS)
@pytest.mark.parametrize(
    ("cell", "key"),
    [
        (Number(22 / 7, "0.00", "3.14"), "3.14"),
        (Number(-1200.5, '"$"#,##0.00', "-$1,200.50"), "-1200.50"),
        (Number(25000, '#,##0" đ"', "25.000 đ"), "25000"),
        (Number(1.75, "# ?/?", "1 3/4"), "1.75"),
    ],
)
def test_a_key_is_the_number_that_is_shown(save, cell, key):
    (answer,) = question(save([["question", "answer"], ["How much?", cell]]))["answers"]
    assert float(answer["value"]) == float(key)


def test_a_rounded_key_gets_a_note_and_a_tolerance_is_not_rounded():
    row = ["Pi?", Number(22 / 7, "0.00", ""), Number(0.004, "0.00", "")]
    bank = read_bank(as_xlsx([["question", "answer", "tolerance"], row]))
    assert bank.questions[0]["answers"] == [{"value": "3.14", "tolerance": "0.004"}]
    assert "holds 3.14285714285714" in bank.notes[0].reason


def test_thousands_in_a_vietnamese_sheet_cannot_be_taken_for_decimals():
    row = ["Giá?", Number(25000, "#,##0", ""), Number(25, "#,##0", ""), "A"]
    assert texts(question(as_xlsx([["Câu hỏi", "A", "B", "Đáp án"], row]))) == ["25 000", "25"]


def test_a_formula_that_was_never_worked_out_is_not_an_empty_cell():
    bank = read_bank(workbook([["question", "A", "B", "C", "answer"], ["Q?", 1, 2, "=1+2", "A"]]))
    assert "formula with no result" in bank.skipped[0].reason
