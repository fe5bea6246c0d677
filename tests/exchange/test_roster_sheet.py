import pytest

from app.base.files.basics import ImportLimits
from app.features.exchange.roster_sheet import read_roster
from tests.exchange.reading import SAMPLES
from tests.support.spreadsheets import WITH_FORMATTING, Merged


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


def names(data):
    roster = read_roster(data if isinstance(data, bytes) else data.encode(), ImportLimits())
    return [each.name for each in roster.students], dict(roster.skipped)


def test_a_given_name_is_added_even_if_the_rest_of_the_name_holds_it():
    listed = "Mã,Họ và tên,Tên\n1,Ví Dụ Hoàng,Hoà\n2,Lê An,An\n3,Lê Minh Thị,Minh"
    assert names(listed) == (["Ví Dụ Hoàng Hoà", "Lê An An", "Lê Minh Thị Minh"], {})


@pytest.mark.parametrize("save", WITH_FORMATTING.values(), ids=WITH_FORMATTING)
def test_the_last_heading_may_be_merged_over_two_columns(save):
    data = save([["Mã", Merged("Họ và tên", 2)], ["1", "Học Sinh", "Một"]])
    assert names(data) == (["Học Sinh Một"], {})


def test_the_parts_of_a_name_may_be_headed_in_a_second_row():
    assert names("STT,Họ và tên,\n,Họ đệm,Tên\n1,Học Sinh,Một") == (["Học Sinh Một"], {})


def test_a_title_is_not_taken_for_the_header():
    assert names("Name:,Class 6A\nid,name\n1,Ann Lee") == (["Ann Lee"], {})


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        ("id,name,role\n2,Bo Ray,teacher\n1,Ann Lee,student", "role is “teacher”"),
        ("id,name,role\n2,Bo Ray,guardian\n1,Ann Lee,", "role is “guardian”"),
        ("id,name,status\n2,Bo Ray,tobedeleted\n1,Ann Lee,active", "status is “tobedeleted”"),
        ("Mã,Họ tên,Trạng thái\n2,Bo Ray,Chuyển đi\n1,Ann Lee,Đang học", "status"),
        ("STT,Mã,Họ tên\n(1),(2),(3)\n1,1,Ann Lee", "numbers the columns"),
        ('Student,ID\n"Student, Test",2\nAnn Lee,1', "test student"),
    ],
)
def test_a_row_that_is_no_student_of_the_class_is_left_out_with_the_reason(listed, cause):
    kept, skipped = names(listed)
    assert kept == ["Ann Lee"]
    assert cause in skipped["row 2"]


@pytest.mark.parametrize(
    "listed",
    [
        "STT,Mã,Họ tên\n1,HS1,Tống Nam\n,Tổng số,1\n,Giỏi,1 (100%)\n1,Khá,Không có",
        "Mã,Họ tên\nHS1,Tống Nam\nNam,1\nNữ,0 học sinh",
        'STT,Họ tên\n1,Tống Nam\n,"Huế, ngày 5 tháng 9"\n,Cô Giáo Một',
        "Họ tên\nTống Nam\nSĩ số: 1\nTrung bình\nCô Giáo Một",
    ],
)
def test_a_footer_is_left_out(listed):
    kept, skipped = names(listed)
    assert (kept, len(skipped)) == (["Tống Nam"], listed.count("\n") - 1)


def test_a_list_may_go_on_after_the_total_of_a_group():
    assert names("id,name\n1,Ann Lee\nTotal,1\n2,Bo Ray")[0] == ["Ann Lee", "Bo Ray"]


def test_a_date_of_birth_is_the_same_however_it_is_written():
    dates = ["2012-02-01", "1/2/12", "1 February 2012", "01-Feb-12", "40940"]
    kept, skipped = names("name,dob\n" + "\n".join(f"Ann Lee,{date}" for date in dates))
    assert (kept, len(skipped)) == (["Ann Lee"], 4)


def test_a_list_with_only_a_header_gets_a_note():
    assert "no rows" in read_roster(b"id,name\n", ImportLimits()).notes[0].reason
