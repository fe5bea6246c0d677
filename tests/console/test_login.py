from concurrent.futures import ThreadPoolExecutor
from unicodedata import normalize
from uuid import uuid4

import pytest

from tests.console.browser import HOSTILE, PHONE
from tests.console.reader import PASSWORD, Reader, credentials
from tests.support.school import link_for


def enrol(school, id=None, password=PASSWORD, **fields):
    """Tries are counted by login across schools, so each test has logins of its own."""
    user = {"id": id or uuid4().hex, "name": "Lan", "role": "student", "password": password}
    school.admin.post("/api/users", {"users": [user | fields]})
    return {"login": user["id"], "password": password}


def is_signed_in(reader):
    return reader.get("/account").request.path == "/account"


def test_an_email_is_a_login_in_any_case(school):
    email = f"Lan.{uuid4().hex}@example.org"
    reader = Reader(school.site)
    reader.post("/login", enrol(school, email=email) | {"login": f" {email.upper()} "})
    assert is_signed_in(reader)


def test_a_wrong_password_and_an_unknown_login_read_alike(sqlite_school):
    reader, known = Reader(sqlite_school.site), enrol(sqlite_school)
    wrong = reader.post("/login", known | {"password": "guess"}, 422)
    unknown = reader.post("/login", known | {"login": "nobody"}, 422)
    assert wrong.words == unknown.words
    assert not is_signed_in(reader)


def test_namesakes_at_two_schools_never_meet(site):
    first, second, third = (site.new_school(name) for name in ("First", "Second", "Third"))
    login = enrol(first)
    enrol(second, login["login"])
    own = enrol(third, login["login"], "another password")

    def school_of(reader, fields):
        return reader.post("/login?next=/account", fields).words

    assert "Third" in school_of(Reader(site), own)
    reader = Reader(site)
    assert "more than one account" in reader.post("/login", login, 422).words
    assert "Second" in school_of(reader, login | {"school": second.id})
    reader.post("/logout")
    assert "Second" in school_of(reader, login)


def test_guessing_is_throttled_and_classmates_still_get_in(school):
    victim, classmate = enrol(school), enrol(school)
    reader = Reader(school.site)
    for _ in range(10):
        reader.post("/login", victim | {"password": "guess", "school": school.id}, 422)
    assert 0 < int(reader.post("/login", victim, 429).headers["Retry-After"]) <= 300
    reader.post("/login", classmate)
    Reader(school.site).post("/login", victim, environ_base={"REMOTE_ADDR": "192.0.2.7"})


def test_one_password_tried_on_many_logins_is_throttled_and_the_school_still_gets_in(school):
    weak = uuid4().hex
    victim, classmate = enrol(school, password=weak), enrol(school)
    reader = Reader(school.site)
    for _ in range(30):
        reader.post("/login", {"login": uuid4().hex, "password": weak, "school": school.id}, 422)
    assert 0 < int(reader.post("/login", victim, 429).headers["Retry-After"]) <= 300
    reader.post("/login", classmate)
    Reader(school.site).post("/login", victim, environ_base={"REMOTE_ADDR": "192.0.2.7"})


def test_a_class_that_shares_a_password_gets_in_together(new_site):
    site = new_site(QUIZLOOP_LOGIN_TRIES_PER_PASSWORD=1)
    school = site.new_school(in_process=True)
    with ThreadPoolExecutor(4) as pool:
        readers = list(pool.map(Reader.signed_in, school.users("student", 4)))
    assert all(map(is_signed_in, readers))


def test_a_password_fits_however_the_keyboard_composes_its_accents(sqlite_school):
    for chosen, typed in (("NFC", "NFD"), ("NFD", "NFC")):
        login = enrol(sqlite_school, password=normalize(chosen, "mật khẩu dài"))
        reader = Reader(sqlite_school.site)
        reader.post("/login", login | {"password": normalize(typed, "mật khẩu dài")})
        assert is_signed_in(reader)


def test_guesses_sent_at_once_get_no_more_tries(school):
    guess = enrol(school) | {"password": "hunch", "school": school.id}

    def status(_):
        reader = Reader(school.site)
        token = reader.get("/login").page.forms[0].fields["csrf_token"]
        return reader.http.post("/login", data=guess | {"csrf_token": token}).status_code

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(status, range(16)))
    assert set(statuses) == {422, 429}
    assert statuses.count(422) <= 10


@pytest.mark.parametrize("wanted", ["//example.org", "/\\example.org", "/\t/example.org", "http:x"])
def test_signing_in_never_leads_to_another_site(sqlite_school, wanted):
    options = {"query_string": {"next": wanted}, "follow_redirects": False}
    reply = Reader(sqlite_school.site).post("/login", enrol(sqlite_school), 303, **options)
    assert reply.location == "/"


def test_a_copied_cookie_is_worthless_after_signing_out(sqlite_school):
    reader, thief = Reader.signed_in(sqlite_school.admin), Reader(sqlite_school.site)
    cookie = reader.http.get_cookie("quizloop")
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    thief.http.set_cookie("quizloop", cookie.value)
    assert is_signed_in(thief)
    reader.post("/logout")
    assert not is_signed_in(thief)


def test_the_cookie_is_secure_over_https(sqlite_site):
    reply = Reader(sqlite_site).get("/login", base_url="https://localhost")
    assert "Secure" in reply.headers["Set-Cookie"]


def test_a_new_password_needs_the_old_and_ends_other_sessions(school):
    login, here, there = enrol(school), Reader(school.site), Reader(school.site)
    for reader in (here, there):
        reader.post("/login", login)
    here.post("/account", {"current": "guess", "password": "a new password"}, 422)
    here.post("/account", {"current": PASSWORD, "password": "a new password"})
    assert (is_signed_in(here), is_signed_in(there)) == (True, False)
    there.post("/login", login | {"password": "a new password"})


def test_a_link_is_spent_only_by_setting_a_password(school):
    [student] = school.users("student")
    link, reader = link_for(school, student.id), Reader(school.site)
    reader.get(link)
    reader.post(link, {"password": "short"}, 422)
    reader.post(link, {"password": PASSWORD})
    assert is_signed_in(reader)
    Reader(school.site).post(link, {"password": "someone else's"}, 410)
    Reader(school.site).get(f"/login/link/{student.token}", 410)


def test_a_new_user_gets_in_from_a_phone(sqlite_school, visit):
    [user] = sqlite_school.users("volunteer", name=HOSTILE)
    visitor = visit(sqlite_school.site.url, PHONE)
    page = visitor.page
    page.goto(link_for(sqlite_school, user.id))
    visitor.check("login-link")
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    page.get_by_role("link", name="Volunteer").click()
    visitor.check("account")
    page.get_by_role("link", name="Tiếng Việt").click()
    page.get_by_role("button", name="Đăng xuất").click()
    page.get_by_label("Mã hoặc e-mail").fill(credentials(user)["login"])
    visitor.check("login")
