"""An admin registers an LMS, and replaces the key that signs for the school."""

from urllib.parse import urlencode, urlsplit

import pytest

from app.features.lti.models import Platform
from app.features.lti.platforms import framing_origins
from app.features.lti.registration import PLATFORM
from tests.console.reader import Reader
from tests.lti.launching import Course, user_of
from tests.support.lms import GRADE_SCOPE, ROSTER_SCOPE, TOOL

CANVAS = "https://canvas.instructure.com"


@pytest.fixture
def invitation(school):
    return urlsplit(school.admin.post("/api/lti/invitations")["url"]).path


def register(lms, invitation, status=200, token="welcome"):
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": token}
    return Reader(lms.school.site).get(f"{invitation}?{urlencode(query)}", status)


def configure(lms, **changes):
    usual = lms.app.view_functions["_configuration"]
    lms.app.view_functions["_configuration"] = lambda: usual() | changes


def test_dynamic_registration_works_once(database, lms, invitation):
    assert "Paste this address" in Reader(lms.school.site).get(invitation).words
    page = register(lms, invitation)
    assert page.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert lms.registration["redirect_uris"] == ["http://localhost/lti/launch"]
    assert lms.registration["scope"].split() == [f"{GRADE_SCOPE}score", ROSTER_SCOPE]
    assert "email" not in lms.registration[TOOL]["claims"]
    assert user_of(Course(lms).open("t"))
    register(lms, invitation, 410)


def test_a_failed_registration_can_be_tried_again(lms, invitation):
    assert "status 401" in register(lms, invitation, 502, token="wrong").words
    register(lms, invitation)


def test_a_newer_invitation_ends_the_older(lms, invitation):
    lms.school.admin.post("/api/lti/invitations")
    register(lms, invitation, 410)
    assert lms.paths_called == []


def test_an_lms_cannot_register_under_another_sites_issuer(lms, invitation):
    configure(lms, issuer="https://other.example")
    assert "names another site" in register(lms, invitation, 502).words
    assert lms.registration is None


def test_canvas_gets_its_placements_and_keeps_its_shared_issuer(lms, invitation):
    configure(lms, issuer=CANVAS, **{PLATFORM: {"product_family_code": "canvas"}})
    register(lms, invitation)
    assert "assignment_selection" in lms.registration[TOOL]["messages"][0]["placements"]
    [stored] = lms.school.admin.get("/api/lti/platforms")["items"]
    named = {name: stored[name] for name in ("issuer", "authorization_url", "frame_origins")}
    assert (stored["issuer"], framing_origins(Platform(**named))) == (CANVAS, [lms.url])


def test_the_first_launch_names_a_deployment_that_registration_left_out(lms, invitation):
    lms.app.view_functions["_registrations"] = lambda: {"client_id": lms.client_id}
    register(lms, invitation)
    course = Course(lms)
    course.open("t")
    lms.deployment_id = "2"
    course.open("t", status=401)


def test_calls_out_have_the_guards_of_webhooks(lms, invitation):
    """This site allows the test's LMS as `localhost`, and not by its address."""
    private = lms.url.replace("localhost", "127.0.0.1")
    for field in ("token_url", "jwks_url"):
        given = lms.details() | {field: private}
        error = lms.school.admin.refused(422, "POST", "/api/lti/platforms", given)
        assert "private address" in error["details"][field][0]
    lms.url = private
    assert "private address" in register(lms, invitation, 422).words
    assert lms.paths_called == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"authorization_url": "javascript:alert(1)"},
        {"frame_origins": ["https://*.example"]},
        {"frame_origins": ["https://a.example; script-src *"]},
        {"deployment_ids": []},
    ],
)
def test_a_wrong_field_is_named(lms, wrong):
    error = lms.school.admin.refused(422, "POST", "/api/lti/platforms", lms.details() | wrong)
    assert error["message"].startswith(*wrong)


def test_an_admin_registers_changes_and_removes_an_lms_in_the_console(database, lms):
    admin, fields = Reader.signed_in(lms.school.admin), lms.details() | {"deployment_ids": "1\n2"}
    ticked = {"enabled": "yes", "offers_school_courses": "yes"}
    page = admin.post("/admin/new-lms", fields | ticked)
    [address] = page.page.xpath("//a[. = 'Our LMS']/@href")
    course = Course(lms).link(course_id="course")
    student = user_of(course.open("s"))
    assert "Turned off" in admin.post(address, fields).words
    admin.post(f"{address}/remove")
    assert lms.school.admin.get("/api/lti/platforms")["items"] == []
    lms.register()
    assert user_of(course.open("s")) == student


def test_an_old_key_stays_published_until_it_is_withdrawn(database, course):
    def published():
        keys = Reader(course.school.site).get("/lti/jwks").json["keys"]
        assert all(key.keys() == {"kty", "n", "e", "kid", "alg", "use"} for key in keys)
        return {key["kid"] for key in keys}

    new, old = course.admin.post("/api/lti/keys", {})["keys"]
    assert (new["expires_at"], bool(old["expires_at"])) == (None, True)
    assert {new["id"], old["id"]} <= published()
    Reader.signed_in(course.admin).post("/admin/lms/keys", {"overlap_seconds": 0})
    assert not {new["id"], old["id"]} & published()
    assert course.read_roster()["roster_error"] is None
