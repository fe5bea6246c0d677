"""What a school's own app uses: console links, external ids and read-only tokens."""

import re
from urllib.parse import urlsplit

from app.base.web.openapi import operations
from tests.console.reader import Reader
from tests.exchange.uploads import upload
from tests.support.courses import ladder
from tests.support.school import Client


def link_for(user, **fields):
    url = urlsplit(user.school.admin.post(f"/api/users/{user.id}/console-link", fields)["url"])
    return f"{url.path}?{url.query}"


def test_a_console_link_signs_in_once_and_does_nothing_else(school):
    [student] = school.users("student")
    link, browser = link_for(student, next="/account?a=b"), Reader(school.site)
    secret = urlsplit(link).path.rpartition("/")[2]
    Client(school, student.id, secret).refused(401, "GET", "/api/me")
    browser.get(f"/login/link/{secret}", 410)
    browser.open("HEAD", link, 200)
    landed = browser.get(link)
    assert (landed.request.full_path, student.id in landed.words) == ("/account?a=b", True)
    Reader(school.site).get(link, 410)


def test_a_console_link_expires_and_never_leads_to_another_site(sqlite_school):
    school, [student] = sqlite_school, sqlite_school.users("student")
    route = f"/api/users/{student.id}/console-link"
    for page in ("https://other.example", "//other.example", "/\\other.example", "/\t/x", "/a\n"):
        school.admin.refused(422, "POST", route, {"next": page})
    edited = Reader(school.site).get(
        f"{link_for(student)}next=//other.example", 303, follow_redirects=False
    )
    assert edited.location == "/"
    link = link_for(student)
    school.site.sql(
        "UPDATE iam_tokens SET expires_at = '2020-01-01' WHERE purpose = 'console_link'"
    )
    Reader(school.site).get(link, 410)
    link = link_for(student)
    school.admin.delete(f"/api/users/{student.id}")
    Reader(school.site).get(link, 410)
    school.admin.refused(409, "POST", route)


def test_no_link_gives_its_holder_a_higher_role(sqlite_school):
    school = sqlite_school
    teacher, [pupil] = school.open_class({"title": "Maths"})
    for user in (teacher, pupil):
        user.refused(403, "POST", f"/api/users/{pupil.id}/console-link")
    roster = teacher.post("/api/classes/class/roster", **upload("roster", "id,name\nan,An"))
    links = urlsplit(roster["students"][0]["login_url"]).path, link_for(pupil)
    for user_id, link in zip(("an", pupil.id), links, strict=True):
        school.admin.patch(f"/api/users/{user_id}", {"role": "admin"})
        Reader(school.site).get(link, 410)


def test_a_console_link_cannot_be_used_to_set_a_password(sqlite_school):
    [student], browser = sqlite_school.users("student"), Reader(sqlite_school.site)
    browser.get(link_for(student))
    browser.post("/account", {"current": "", "password": "a new password"}, 422)


def test_an_external_id_is_unique_in_its_school_and_can_move(school):
    def save(**ids):
        return {"users": [user | {"id": id, "external_id": ids[id]} for id in ids]}

    def holders(external_id):
        page = admin.get(f"/api/users?external_id={external_id}")
        return [user["id"] for user in page["items"]]

    admin, user = school.admin, {"name": "Name", "role": "student"}
    school.site.new_school(in_process=True).users("student", external_id="1")
    admin.post("/api/users", save(a="1", b="2", c=None, d=None))
    for taken in (save(e="1"), save(e="3", f="3"), save(a="1", c="1")):
        assert admin.refused(409, "POST", "/api/users", taken)["code"] == "external_id_taken"
    admin.post("/api/users", save(a="2", b="1"))
    admin.patch("/api/users/a", {"name": "Renamed"})
    assert (holders("1"), holders("2"), holders("3")) == (["b"], ["a"], [])
    assert admin.get("/api/learners/a/export")["tables"]["iam_users"][0]["external_id"] == "2"
    admin.post("/api/learners/a/erase", {"confirm": "a"})
    assert holders("2") == []


def test_a_read_only_token_is_refused_by_every_route_that_is_not_a_get(sqlite_school):
    school = sqlite_school
    ids = {role: school.users(role)[0].id for role in ("admin", "teacher", "student", "volunteer")}
    issued = school.admin.post("/api/tokens", {"user_ids": list(ids.values()), "read_only": True})
    readers = {
        role: Client(school, one["user_id"], one["token"])
        for role, one in zip(ids, issued["tokens"], strict=True)
    }
    assert readers["admin"].get("/api/tokens?limit=1")["items"][0]["read_only"] is True
    for method, rule, operation in operations(school.site.app):
        if method != "GET":
            reader, path = readers[next(iter(operation.roles))], re.sub("<.*?>", "x", rule.rule)
            assert reader.refused(403, method, path)["code"] == "read_only_token", path


def test_a_read_only_token_gets_a_recommendation_without_storing_it(school):
    _, [student] = school.open_class(ladder())
    [issued] = school.admin.post("/api/tokens", {"user_ids": ["admin"], "read_only": True})[
        "tokens"
    ]
    reader, path = Client(school, "admin", issued["token"]), f"/api/learners/{student.id}"
    before = reader.get(f"{path}/export")["tables"]
    unsaved = reader.get(f"{path}/recommendation")
    assert reader.get(f"{path}/export")["tables"] == before
    given = student.get(f"{path}/recommendation")
    assert unsaved | {"id": given["id"], "as_of": given["as_of"]} == given
    assert reader.get(f"{path}/recommendation") == given


def test_the_console_issues_a_read_only_token(school):
    page = Reader.signed_in(school.admin).post("/admin/users/admin/tokens", {"read_only": "yes"})
    reader = Client(school, "admin", page.page.xpath("//input[@name='secret']/@value")[0])
    assert reader.get("/api/me")["id"] == "admin"
    reader.refused(403, "POST", "/api/tokens", {"user_ids": ["admin"]})
