import pytest

from app.exchange.files import ImportLimits
from app.exchange.roster_sheet import read_roster
from tests.exchange.reading import SAMPLES


def students(text):
    return [(each.id, each.name) for each in read_roster(text.encode(), ImportLimits()).students]


@pytest.mark.parametrize(
    "text",
    [
        "Họ tên;Mã\nHọc Sinh Một;007",
        "STT,Ma HS,Ho va ten\n1,007,Học  Sinh Một",
        "MSSV,Họ đệm,Tên\n007,Học Sinh,Một",
        "Mã học sinh,Họ và tên,,Lớp\n007,Học Sinh,Một,6A",
        "Mã,Họ và tên,Tên\n007,Học Sinh Một,Một",
        "Mã,Họ và tên,Tên\n007,Học Sinh,Một",
        "ID,Student ID,Last name,First name\n1,007,Một,Học Sinh",
    ],
)
def test_headings_in_english_and_vietnamese(text):
    assert students(text) == [("007", "Học Sinh Một")]


def test_an_email_is_optional():
    roster = read_roster((SAMPLES / "roster.csv").read_bytes(), ImportLimits())
    assert [each.email for each in roster.students] == [
        "one@example.org",
        None,
        "three@example.org",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",B,", "no id"),
        ("1,B,", "same id, in row 2"),
        ("6/1,B,", "no /"),
        ("1.23457E+11,B,", "rounded"),
        ("2,B,nowhere", "email"),
    ],
)
def test_a_bad_row_is_listed_and_the_rest_are_kept(row, cause):
    roster = read_roster(f"id,name,email\n1,A,\n{row}".encode(), ImportLimits())
    assert [each.name for each in roster.students] == ["A"]
    assert [(where, cause in reason) for where, reason in roster.skipped] == [("row 3", True)]
