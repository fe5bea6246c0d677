import json
import re

from app.base.identity.actor import Role
from app.base.web.openapi import operations
from app.core import paging


def test_a_json_file_saved_with_a_byte_order_mark_reads_like_a_clean_one(sqlite_school):
    saved = json.dumps({"title": "Đại số"}, ensure_ascii=False).encode("utf-8-sig")
    headers = {"Content-Type": "application/json"}
    assert (
        sqlite_school.admin.put("/api/courses/c", data=saved, headers=headers)["title"] == "Đại số"
    )


def test_a_filter_that_is_left_empty_filters_nothing(sqlite_school):
    get = sqlite_school.admin.get
    assert get("/api/users?role=&cursor=&limit=")["total"] == 1
    assert get("/api/workflows?status=&type=") == get("/api/workflows")


def test_the_docs_are_at_their_own_address(sqlite_school):
    reply = sqlite_school.admin.call("GET", "/api/docs", allow_redirects=False)
    assert (reply.status_code, "swagger-ui" in reply.text) == (200, True)


def test_every_route_refuses_an_unknown_parameter_and_names_the_known_ones(sqlite_site, document):
    school = sqlite_site.new_school(in_process=True)
    people = {role: school.users(role)[0] for role in Role}
    for method, rule, operation in operations(sqlite_site.app):
        path = re.sub(r"<\w+>", "x", rule.rule)
        error = people[operation.roles[0]].refused(422, method, f"{path}?colour=")
        described = document().operations[operation.view.__name__]["parameters"]
        known = sorted(one["name"] for one in described if one["in"] == "query")
        assert error["message"].startswith("colour: Unknown parameter.")
        assert error["message"].endswith(f" {', '.join(known) or 'none'}.")


def test_every_list_takes_a_limit_and_a_cursor(sqlite_site):
    for _, rule, operation in operations(sqlite_site.app):
        if type(operation.reply).__name__.endswith("Page"):
            assert operation.query, rule
            assert {"limit", "cursor"} <= operation.query.fields.keys(), rule


def test_a_short_list_comes_whole_or_in_pages(sqlite_school):
    teacher, _ = sqlite_school.open_class({"title": "Course"})
    path = "/api/classes/class/terms"
    teacher.post(path, {"name": "Second", "starts_on": "2030-01-01"})
    first = teacher.get(f"{path}?limit=1")
    second = teacher.get(f"{path}?limit=1&cursor={first['next']}")
    assert [[term] for term in teacher.get(path)["items"]] == [first["items"], second["items"]]


def test_a_long_list_stops_counting_unless_it_is_asked_for_an_exact_total(site, monkeypatch):
    monkeypatch.setattr(paging, "MOST_COUNTED", 3)
    school = site.new_school(in_process=True)
    school.users("student", 3)

    def counted(query):
        page = school.admin.get(f"/api/users?{query}")
        return len(page["items"]), page["total"], page["total_is_exact"]

    assert counted("limit=2") == counted("limit=2&since=1970-01-01T00:00:00Z") == (2, 3, False)
    assert counted("limit=2&exact_total=true") == (2, 4, True)
    assert counted("limit=2&role=student") == (2, 3, True)
    assert counted("limit=4") == (4, 4, True)


def test_a_filter_that_is_given_twice_is_refused(sqlite_school):
    error = sqlite_school.admin.refused(422, "GET", "/api/users?role=admin&role=student")
    assert error["message"] == "role: Give this parameter only once."
