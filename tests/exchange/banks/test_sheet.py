from datetime import date

import pytest

from app.base.files.tables.writing import write_table
from app.features.exchange.banks.entries import BANK_TYPES
from app.features.exchange.banks.formats import read_bank
from app.features.exchange.banks.sheet_layout import TEMPLATE
from tests.exchange.reading import SAMPLES, keys, only, read, reason, texts, workbook

CHOICES = "question,A,B,C,answer\n"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_template_imports_with_one_question_of_each_type(format):
    bank = read_bank(write_table(format, "Questions", *TEMPLATE))
    assert [question["type"] for question in bank.questions] == [row[0] for row in TEMPLATE[1]]
    assert {question["type"] for question in bank.questions} == BANK_TYPES
    assert not bank.skipped + bank.notes


def test_without_a_type_column_the_row_shows_its_type():
    single, several, number, word = read_bank((SAMPLES / "questions.csv").read_bytes()).questions
    assert (single["type"], keys(single)) == ("single_choice", ["Pacific"])
    assert (several["type"], keys(several)) == ("multiple_choice", ["2", "5"])
    assert (number["answers"], number["points"]) == ([{"value": "2.75", "tolerance": "0.01"}], 1.5)
    assert word["answers"] == [{"text": "Hà Nội"}]


def test_a_row_without_a_key_is_refused_by_number():
    bank = read("question,option_a,option_b,correct\nLargest ocean?,Pacific,Indian,", "csv")
    assert not bank.questions
    assert bank.skipped == [("row 2", "The answer cell is empty, so the question has no key.")]


@pytest.mark.parametrize(
    ("row", "expected"),
    [("x,y,z,b", ["y"]), ("x,y,z,Z", ["z"]), ("x,y,z,AC", ["x", "z"]), ("AB,AC,BC,AC", ["AC"])],
)
def test_a_key_is_a_letter_or_an_options_text(row, expected):
    assert keys(only(f"{CHOICES}Q?,{row}", "csv")) == expected


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (CHOICES + "Q?,x,y,,C", "not one of the row's options"),
        (CHOICES + "Q?,,,,B", "no column headed A"),
        (CHOICES + "One, or two?,x,y,z,A", "quotation marks"),
        ("question,option 1,option 2,answer\nQ?,2,3,2", "label of one option and the text"),
        ("Câu hỏi;Đáp án\nBao nhiêu?;25.000", "Write 25000 or 25.0000"),
        ("question,type,answer\nQ?,hotspot,1", "not a question type"),
    ],
)
def test_a_row_that_is_wrong_or_ambiguous_is_not_guessed_at(sheet, cause):
    assert cause in reason(sheet, "csv")


def test_vietnamese_statements_on_the_national_scale():
    question = only(
        "Loại;Câu hỏi;A;B;C;D;Đáp án;Cách chấm\nĐúng sai;Xét;a;b;c;d;ĐSSĐ;vietnam_national", "csv"
    )
    assert [each["correct"] for each in question["statements"]] == [True, False, False, True]
    assert question["scheme"] == "vietnam_national"


@pytest.mark.parametrize(
    ("key", "accepted"),
    [
        ("a | b", ["a", "b"]),
        ("P(A|B)", ["P(A|B)"]),
        ("007", ["007"]),
        ("a*b", [r"a\*b"]),
        ('"100, 200"', ["100, 200"]),
    ],
)
def test_typed_answers(key, accepted):
    assert texts(only(f"question,answer\nQ?,{key}", "csv"), "answers") == accepted


def test_an_option_keeps_its_credit_and_feedback():
    question = only("question,A,B,answer,credit B,feedback B\nQ?,x,y,A,50%,Nearly.", "csv")
    assert (question["options"][1]["credit"], question["options"][1]["feedback"]) == (
        0.5,
        "Nearly.",
    )


def test_a_workbooks_cells_read_as_they_are_shown():
    rows = [
        ["Câu hỏi", "A", "B", "Đáp án"],
        ["Half?", 0.5, 0.75, "A"],
        ["Pi?", None, None, 3.142],
        ["Half again?", date(2026, 1, 2), "1/3", "A"],
    ]
    bank = read_bank(workbook(rows, {"B2": "0%", "C2": "# ?/?"}))
    assert texts(bank.questions[0]) == ["50%", "3/4"]
    assert bank.questions[1]["answers"] == [{"value": "3.142"}]
    assert bank.skipped[0].where == "row 4"
    assert "into a date" in bank.skipped[0].reason
