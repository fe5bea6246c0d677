from concurrent.futures import ThreadPoolExecutor

from app.base.identity import tokens
from tests.exchange.reading import workbook
from tests.exchange.uploads import upload

ROSTER = "/api/classes/class/roster"
COURSE = {"title": "Maths"}
ONE = upload("lớp 6A.csv", "Họ tên;Mã\nHọc Sinh Một;007")


def statuses(reply):
    return [(one["id"], one["status"], bool(one["login_url"])) for one in reply["students"]]


def test_a_new_student_is_enrolled_with_a_login_link(school):
    teacher, _ = school.open_class(COURSE, students=0)
    [student] = teacher.post(ROSTER, **ONE)["students"]
    assert teacher.get("/api/classes/class")["student_ids"] == ["007"]
    start, _, secret = student["login_url"].rpartition("/")
    assert start == f"{school.site.url}/login/link"
    [holder] = tokens.find_actors(school.site.runtime, [secret], tokens.Purpose.LOGIN_LINK)
    assert (holder.id, holder.name, holder.role) == ("007", "Học Sinh Một", "student")


def test_two_uploads_at_once_make_one_student_and_one_link(school):
    teacher, _ = school.open_class(COURSE, students=0)
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda _: statuses(teacher.post(ROSTER, **ONE)), range(2))
    assert sorted(replies) == [[("007", "created", True)], [("007", "unchanged", False)]]


def test_a_preview_stores_nothing(sqlite_school):
    teacher, _ = sqlite_school.open_class(COURSE, students=0)
    file = upload("6A.xlsx", workbook([["id", "name"], ["007", "One"]]))
    assert statuses(teacher.post(ROSTER, params={"preview": 1}, **file)) == [
        ("007", "created", False)
    ]
    assert sqlite_school.count("iam_users", "id = '007'") == 0


def test_a_roster_gives_a_teacher_no_hold_on_other_users(school):
    teacher, _ = school.open_class(COURSE, students=0)
    _, [stranger] = school.open_class(id="other")
    users = school.admin.get("/api/users")
    rows = f"id,name\nadmin,Administrator\n{stranger.id},Wrong Name\n{teacher.id},{teacher.id}"
    reply = teacher.post(ROSTER, **upload("r.csv", rows))
    assert [skipped["where"] for skipped in reply["skipped"]] == ["row 2", "row 3", "row 4"]
    assert teacher.get("/api/classes/class")["student_ids"] == []
    assert school.admin.get("/api/users") == users
    assert school.count("iam_tokens", "purpose = 'login_link'") == 0
    teacher.refused(404, "POST", "/api/classes/other/roster", **ONE)
    stranger.refused(403, "POST", "/api/classes/other/roster", **ONE)


def test_a_teachers_own_student_joins_a_second_class_unless_the_name_is_anothers(sqlite_school):
    teacher, _ = sqlite_school.open_class(COURSE, students=0)
    teacher.post(ROSTER, **ONE)
    teacher.put("/api/classes/second", {"name": "Second", "course_id": "course"})
    path = "/api/classes/second/roster"
    other = teacher.post(path, **upload("r.csv", "id,name\n007,Học Sinh Hai"))
    assert "Học Sinh Một" in other["skipped"][0]["reason"]
    same = teacher.post(path, **upload("r.csv", "id,name\n007,Mot Hoc Sinh"))
    assert statuses(same) == [("007", "enrolled", False)]


def test_an_address_that_someone_else_has_gets_a_note(school):
    teacher, _ = school.open_class(COURSE, students=0)
    teacher.post(ROSTER, **upload("r.csv", "id,name,email\n1,Ann,Home@example.org"))
    rows = "id,name,email\n2,Bo,home@example.org\n3,Cy,cy@example.org"
    reply = teacher.post(ROSTER, **upload("r.csv", rows))
    assert (reply["created"], [note["where"] for note in reply["notes"]]) == (2, ["row 2"])


def test_a_row_with_an_id_is_matched_with_a_student_whom_an_lms_has_made(sqlite_school):
    teacher, _ = sqlite_school.open_class(COURSE, students=0)
    made = {"id": "lms_0123456789ab", "name": "Học Sinh Một", "role": "student"}
    sqlite_school.admin.post("/api/users", {"users": [made]})
    members = {"name": "class", "course_id": "course", "student_ids": [made["id"]]}
    sqlite_school.admin.put("/api/classes/class", members)
    assert "keeps the id" in teacher.post(ROSTER, **ONE)["notes"][0]["reason"]
    assert teacher.get("/api/classes/class")["student_ids"] == [made["id"]]
