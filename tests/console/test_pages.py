"""What holds for every page, whoever adds it."""

import re

import pytest

from app.base.identity.actor import Role
from app.console.pages import PUBLIC, ConsolePage
from tests.console.reader import Reader
from tests.support.courses import ladder, picks
from tests.support.statements import statements


@pytest.fixture(scope="module")
def pages(sqlite_site):
    """(method, a path with ids that do not exist, the page)."""
    app = sqlite_site.app
    return [
        (method, re.sub("<[^>]+>", "unknown", rule.rule), app.view_functions[rule.endpoint])
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith("console.") and rule.endpoint != "console.static"
        for method in rule.methods & {"GET", "POST"}
    ]


def test_only_signing_in_and_out_are_public(sqlite_site, pages):
    assert all(isinstance(page, ConsolePage) for _, _, page in pages)
    public = {path for _, path, page in pages if page.roles is PUBLIC}
    sign_on = ("sign-on/unknown", "sign-on/unknown/callback", "sign-on/unknown/password")
    ways_in = ("link/unknown", "enter/unknown", *sign_on)
    from_lms = ("login", "authorize", "launch", "waiting", "register/unknown")
    assert public == {
        "/login",
        "/logout",
        *(f"/login/{way}" for way in ways_in),
        *(f"/lti/{step}" for step in from_lms),
    }
    for method, path, _ in pages:
        if path not in public:
            reply = Reader(sqlite_site).http.open(path, method=method)
            assert reply.location.startswith("/login"), path


@pytest.mark.parametrize("role", Role)
def test_each_page_checks_the_role_and_then_the_csrf_token(sqlite_school, pages, role):
    http = Reader.signed_in(sqlite_school.users(role)[0]).http
    for method, path, page in pages:
        status = http.open(path, method=method).status_code
        if page.roles is not PUBLIC and role not in page.roles:
            assert status == 403, path
        elif method == "POST":  # Its form is shown again, unless that does not exist.
            assert status in (400, 404, 410), path
        elif path in ("/lti/login", "/lti/authorize"):  # They name no LMS.
            assert status == 400, path
        else:
            assert status in (200, 303, 404, 410), path


@pytest.mark.parametrize("query", ["cursor=%00", "cursor=!&limit=x&status=x&role=x&type=é"])
def test_no_query_breaks_a_page(school, pages, query):
    teacher, [student] = school.open_class(ladder())
    for user in (school.admin, teacher, student):
        http = Reader.signed_in(user).http
        for path in [path for method, path, _ in pages if method == "GET"]:
            assert http.get(f"{path}?{query}").status_code < 500, path


def test_a_form_from_another_site_changes_nothing(sqlite_school):
    http = Reader.signed_in(sqlite_school.admin).http
    forged = {"name": "Forged", "role": "admin", "csrf_token": "guess"}
    assert http.post("/admin/users/admin", data=forged).status_code == 400
    assert sqlite_school.admin.get("/api/me")["name"] == "Administrator"


@pytest.mark.parametrize(("path", "status"), [("/login", 200), ("/nowhere", 404)])
def test_pages_allow_nothing_inline_or_from_outside(sqlite_site, path, status):
    headers = Reader(sqlite_site).get(path, status, headers={"Accept": "text/html"}).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["Cache-Control"] == "no-store"


def test_the_api_takes_no_cookie_and_keeps_to_json(sqlite_school):
    reader = Reader.signed_in(sqlite_school.admin)
    for path, status in (("/api/me", 401), ("/api/nowhere", 404)):
        reply = reader.get(path, status, headers={"Accept": "text/html"})
        assert reply.json["error"]
        assert not {"Set-Cookie", "Vary"} & set(reply.headers.keys())


def test_a_bigger_class_takes_no_more_statements(sqlite_site):
    def counts(size):
        school = sqlite_site.new_school()
        _, students = school.open_class(ladder(size), students=size)
        for number, student in enumerate(students):
            student.hand_in(f"quiz{number}", picks(number, "abbb"))
            last = students[0].hand_in(f"quiz{number}", picks(number, "abbb"))
        school.settle()
        learner, admin = Reader.signed_in(students[0]), Reader.signed_in(school.admin)
        study = ["", "/quizzes", "/quizzes/quiz0", "/results", "/skills", "/skills/k1"]
        return [
            *(count(learner, f"/study{path}") for path in study),
            count(learner, f"/study/results/{last['submission_id']}"),
            *(count(admin, f"/admin/{path}") for path in ("workflows", "users", "content")),
        ]

    def count(reader, path):
        reader.get(path)  # Fills the caches.
        with statements(sqlite_site) as sent:
            reader.get(path)
        return len(sent)

    assert counts(2) == counts(8)
