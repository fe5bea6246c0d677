"""A teacher's roster may give a student any address, such as one of the teacher's own."""

from urllib.parse import urlsplit

import pytest

from tests.console.reader import PASSWORD, Reader
from tests.sign_on.test_openid_connect import AN, Browser, refusal, signed_in_as
from tests.support.identity_provider import fields_for

USER = "/api/users/an"
SHEET = {"file": ("roster.csv", "id,name,email\nan,An,an@school.example\n")}


@pytest.fixture
def teacher(school, provider):
    school.admin.put("/api/sign-on", fields_for(provider))
    school.admin.put("/api/courses/course", {"title": "Course"})
    return school.open_class()[0]


@pytest.fixture
def login_url(teacher):
    """That of the student "an", whom the teacher's roster has made."""
    return teacher.post("/api/classes/class/roster", files=SHEET)["students"][0]["login_url"]


def asked_for_password(school, provider):
    browser = Browser(school, provider)
    page = browser.sign_in(**AN).location
    assert browser.user_id() is None
    return browser, page


def test_a_student_with_a_password_gives_it_once(school, provider, login_url):
    Reader(school.site).post(urlsplit(login_url).path, {"password": PASSWORD})
    browser, page = asked_for_password(school, provider)
    assert AN["email"] in browser.get(page).words
    browser.post(page, {"password": "a guess"}, 422)
    Browser(school, provider).post(page, {"password": PASSWORD}, 410)
    assert (browser.user_id(), school.count("iam_linked_accounts")) == (None, 0)
    browser.post(page, {"password": PASSWORD})
    assert browser.user_id() == signed_in_as(school, provider, **AN) == "an"
    browser.get(page, 410)


def test_a_link_from_before_the_password_needs_it_too(school, provider, login_url):
    assert signed_in_as(school, provider, **AN) == "an"
    for password in ("the first password", "after a reset"):
        school.admin.patch(USER, {"password": password})
        browser, page = asked_for_password(school, provider)
        browser.post(page, {"password": password})
        assert signed_in_as(school, provider, **AN) == "an"


def test_it_opens_no_account_of_the_staff(school, provider, login_url):
    school.admin.patch(USER, {"role": "admin", "email": "an@school.example"})
    assert "a teacher's roster" in refusal(school, provider, **AN)
    school.admin.patch(USER, {"email": "an.le@school.example"})
    assert signed_in_as(school, provider, **AN | {"email": "an.le@school.example"}) == "an"


def test_a_link_and_a_session_do_not_follow_a_promotion(school, provider, login_url):
    browser = Browser(school, provider)
    browser.sign_in(**AN)
    school.admin.patch(USER, {"role": "admin", "email": "an.le@school.example"})
    assert browser.user_id() is None
    assert "a teacher's roster" in refusal(school, provider, **AN)


def test_an_admins_roster_is_trusted(school, provider, teacher):
    school.admin.post("/api/classes/class/roster", files=SHEET)
    school.admin.patch(USER, {"password": PASSWORD, "role": "teacher"})
    assert signed_in_as(school, provider, **AN) == "an"
