"""No link can lead to the ids `.` and `..`, so nothing new may have them."""

import pytest

from app.courses.curriculum.models import Skill
from tests.exchange.uploads import upload

COURSE = "/api/courses/course"


@pytest.fixture
def admin(sqlite_site):
    school = sqlite_site.new_school()
    school.open_class({"title": "Maths"}, students=0)
    return school.admin


@pytest.mark.parametrize("id", [".", ".."])
def test_a_new_id_cannot_be_a_dot_or_two(admin, id):
    http = admin.school.site.app.test_client()
    for method, path, body in [
        ("POST", "/api/users", {"users": [{"id": id, "name": "Dot", "role": "student"}]}),
        ("PUT", COURSE, {"skills": [{"id": id, "name": "Dot"}]}),
        ("PUT", COURSE, {"quizzes": [{"id": id, "title": "Dot"}]}),
        ("PUT", f"/api/courses/{id}", {"title": "Dot"}),
        ("PUT", f"/api/classes/{id}", {"name": "Dot", "course_id": "course"}),
    ]:
        headers = {"Authorization": f"Bearer {admin.token}"}
        reply = http.open(path, method=method, json=body, headers=headers)
        assert reply.status_code == 422, (path, body)
        assert reply.json["error"]["problems"][0]["message_code"] == "id_only_dots"


def test_a_roster_leaves_out_an_id_of_dots(admin):
    reply = admin.post("/api/classes/class/roster", **upload("r.csv", "id,name\n..,Dot\n1,One"))
    assert [student["id"] for student in reply["students"]] == ["1"]
    assert len(reply["skipped"]) == 1


def test_a_stored_id_of_dots_can_still_be_read_and_saved(admin):
    with admin.school.writing() as db:
        db.add(Skill(id="..", course_id="course", name="Dots", position=0))
    course = admin.get(COURSE)
    course["skills"][0]["name"] = "Renamed"
    admin.put(COURSE, course)
    assert [(one["id"], one["name"]) for one in admin.get(COURSE)["skills"]] == [("..", "Renamed")]
