"""Rosters without ids: nobody is merged with a namesake, and nobody is made twice."""

from datetime import date

import pytest

from tests.exchange.reading import workbook
from tests.exchange.uploads import upload

BORN = "STT,Họ và tên,Ngày sinh\n"
MAILED = "Last Name,First Name,Email Address\n"


@pytest.fixture
def teacher(sqlite_school):
    return with_two_classes(sqlite_school)


def with_two_classes(school):
    teacher, _ = school.open_class({"title": "Maths"}, students=0)
    teacher.put("/api/classes/second", {"name": "Second", "course_id": "course"})
    return teacher


def send(teacher, listed, to="class"):
    return teacher.post(f"/api/classes/{to}/roster", **upload("roster", listed))


def ids(reply, status):
    assert ({each["status"] for each in reply["students"]}, reply["skipped"]) == ({status}, [])
    return [each["id"] for each in reply["students"]]


@pytest.mark.parametrize(
    "listed",
    [
        MAILED + "Lee,Ann,ann@example.org\nLee,Ann,ann2@example.org",
        BORN + "1,Lê An,01/02/2012\n2,Lê An,03/04/2012",
        "name\nLê An\nLê An",
    ],
)
def test_namesakes_in_one_class_are_two_students_however_often_they_are_listed(teacher, listed):
    made = ids(send(teacher, listed), "created")
    assert len(set(made)) == 2
    assert ids(send(teacher, listed), "unchanged") == made


@pytest.mark.parametrize("listed", [BORN + "1,Lê An,01/02/2012", "name\nLê An"])
def test_namesakes_in_two_classes_are_two_students(teacher, listed):
    assert ids(send(teacher, listed), "created") != ids(send(teacher, listed, "second"), "created")


def test_a_students_own_address_finds_them_in_another_class(school):
    teacher = with_two_classes(school)
    made = ids(send(teacher, MAILED + "Lee,Ann,Ann@example.org"), "created")
    assert ids(send(teacher, MAILED + "Lee,Ann,ann@example.org", "second"), "enrolled") == made


def test_a_shared_address_finds_nobody_in_another_class(teacher):
    send(teacher, MAILED + "Lee,Ann,office@example.org\nRay,Bo,office@example.org")
    assert send(teacher, MAILED + "Lee,Ann,office@example.org", "second")["created"] == 1


def test_namesakes_keep_their_ids_in_another_order_and_another_format(teacher):
    older, younger = ids(send(teacher, BORN + "1,Lê An,1/2/12\n2,Lê An,3/4/12"), "created")
    rows = [["Họ tên", "Ngày sinh"], ["LÊ AN", date(2012, 4, 3)], ["Lê An", date(2012, 2, 1)]]
    assert ids(send(teacher, workbook(rows)), "unchanged") == [younger, older]


@pytest.mark.parametrize("first", ["name\nLê An", "id,name\n007,Lê An"])
@pytest.mark.parametrize(
    "second", [BORN + "1,Lê An,1/2/12", "name,email\nLê An,an@example.org", "id,name\n007,Lê An"]
)
def test_a_list_with_other_columns_makes_nobody_twice(teacher, first, second):
    made = ids(send(teacher, first), "created")
    assert ids(send(teacher, second), "unchanged") == made


@pytest.mark.parametrize("changed", ["1,Lê Hoa,5/6/12", "1,Lê Hoà,1/2/12", "1,Hoa Lê,1/2/12"])
def test_a_correction_or_a_newcomer_is_not_guessed_at_until_both_are_listed(teacher, changed):
    [made] = ids(send(teacher, BORN + "1,Lê Hoa,1/2/12"), "created")
    doubted = send(teacher, BORN + changed)
    assert (doubted["students"], made in doubted["skipped"][0]["reason"]) == ([], True)
    both = send(teacher, f"{BORN}{changed}\n2,Lê Hoa,1/2/12")
    assert [each["status"] for each in both["students"]] == ["created", "unchanged"]


def test_a_newcomer_does_not_get_the_account_of_a_namesake_who_left(sqlite_school, teacher):
    [made] = ids(send(teacher, "name\nLê An"), "created")
    teacher.put("/api/classes/class", {"name": "First", "course_id": "course", "student_ids": []})
    reply = send(sqlite_school.admin, "name\nLê An")
    assert (reply["students"], made in reply["skipped"][0]["reason"]) == ([], True)


EXTERNAL = "name,External ID\n"


def holders(admin, external_id):
    return [each["id"] for each in admin.get(f"/api/users?external_id={external_id}")["items"]]


def test_external_ids_tell_namesakes_apart_and_find_them_again(school):
    with_two_classes(school)
    admin = school.admin
    first, second = ids(send(admin, EXTERNAL + "Lê An,a\nLê An,b"), "created")
    assert (holders(admin, "a"), holders(admin, "b")) == ([first], [second])
    assert ids(send(admin, EXTERNAL + "Lê An,b\nLê An,a"), "unchanged") == [second, first]
    [doubt] = send(admin, EXTERNAL + "Lê An,c")["skipped"]
    assert "the details differ" in doubt["reason"]
    ids(send(admin, "name\nLê An", "second"), "created")
    assert ids(send(admin, EXTERNAL + "Lê An,b", "second"), "enrolled") == [second]


def test_a_roster_neither_moves_an_external_id_nor_gives_one_to_an_existing_user(teacher):
    admin, header = teacher.school.admin, "id,name,external_id\n"
    send(admin, header + "an,An,a\nbinh,Binh,")
    reply = send(admin, header + "chi,Chi,a\nbinh,Binh,b\ndung,Dung,d\nem,Em,d")
    assert [each["id"] for each in reply["students"]] == ["binh", "dung"]
    taken, twice = (each["reason"] for each in reply["skipped"])
    assert ("the user an" in taken, "same external id" in twice) == (True, True)
    assert ["was not set" in each["reason"] for each in reply["notes"]] == [True]
    assert [holders(admin, each) for each in "abd"] == [["an"], [], ["dung"]]


def test_a_teachers_roster_sets_no_external_id(teacher):
    reply = send(teacher, "id,name,external id\nan,An,a")
    assert ids(reply, "created") == ["an"]
    assert ["Only an admin" in each["reason"] for each in reply["notes"]] == [True]
    assert holders(teacher.school.admin, "a") == []
