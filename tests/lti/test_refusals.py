"""Launches that sign nobody in."""

import time
from contextlib import closing
from copy import deepcopy
from datetime import timedelta

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey
from joserfc.util import urlsafe_b64encode

from app.features.lti import logins
from tests.console.reader import Reader
from tests.lti.launching import QUIZ, Course, begin, finish, launch, user_of
from tests.support.courses import choice
from tests.support.lms import INSTRUCTOR, LTI, ROLES, ROSTER, Lms, key_named


@pytest.fixture
def reader(course):
    return Reader(course.school.site)


@pytest.fixture
def form(course, reader):
    """The LMS's answer to a student's launch, which is not posted yet."""
    return begin(course.lms, course.lms.resource_link("s", QUIZ), reader)


def assert_refused(course, reply, cause):
    assert cause in reply.words
    assert reply.reader.get("/study").request.path == "/login"
    assert course.names() == []


def test_a_replayed_nonce(database, course, reader, form):
    copy = Reader(course.school.site)
    copy.http._cookies = deepcopy(reader.http._cookies)
    assert user_of(finish(form, reader))
    assert "This launch was already used" in finish(form, copy, 401).words
    assert copy.get("/study").request.path == "/login"


def test_a_token_with_the_nonce_of_another_launch(course, reader, form):
    later = begin(course.lms, course.lms.resource_link("s", QUIZ), reader)
    reply = finish(later | {"id_token": form["id_token"]}, reader, 401)
    assert_refused(course, reply, "issued for another launch")


@pytest.mark.parametrize(
    ("claims", "status", "cause"),
    [
        ({"aud": "another-tool"}, 401, "audience is not the client"),
        ({"azp": "another-tool"}, 401, "audience is not the client"),
        ({"iss": "https://other.example"}, 401, "issuer is 'https://other.example'"),
        ({f"{LTI}deployment_id": "2"}, 401, "deployment '2' is not registered"),
        ({"exp": int(time.time()) - 120}, 401, "token has expired"),
        ({"nonce": None}, 401, "issued for another launch"),
        ({"sub": ""}, 400, "no valid “sub”"),
        ({f"{LTI}version": "1.1"}, 400, "no valid “version”"),
        ({f"{LTI}message_type": "LtiStartProctoring"}, 400, "no valid “message_type”"),
        ({f"{LTI}resource_link": []}, 400, "no valid “resource_link”"),
        ({f"{LTI}context": None}, 400, "from inside a course"),
        ({ROSTER: {"context_memberships_url": "roster"}}, 400, "“context_memberships_url”"),
        ({f"{LTI}roles": [f"{ROLES}membership#Mentor"]}, 403, "Only the teachers and the students"),
    ],
    ids=lambda value: next(iter(value)).rpartition("/")[2] if isinstance(value, dict) else "",
)
def test_a_wrong_claim(course, claims, status, cause):
    reply = launch(course.lms, course.lms.resource_link("s", QUIZ) | claims, status)
    assert_refused(course, reply, cause)


@pytest.mark.parametrize("algorithm", ["none", "HS256"])
def test_a_wrong_algorithm(course, reader, form, algorithm):
    key = course.lms.key
    if algorithm == "none":
        header = urlsafe_b64encode(b'{"alg": "none"}').decode()
        token = f"{header}.{form['id_token'].split('.')[1]}."
    else:
        public = OctKey.import_key(key.as_dict(private=False)["n"])
        claims = jwt.decode(form["id_token"], key).claims
        token = jwt.encode({"alg": algorithm, "kid": key.kid}, claims, public)
    reply = finish(form | {"id_token": token}, reader, 401)
    assert_refused(course, reply, f"algorithm '{algorithm}' is not allowed")


def test_a_wrong_signature(course, reader, form):
    claims = jwt.decode(form["id_token"], course.lms.key).claims
    other = RSAKey.import_key(key_named("second").as_pem(private=True))
    token = jwt.encode({"alg": "RS256", "kid": course.lms.key.kid}, claims, other)
    assert_refused(course, finish(form | {"id_token": token}, reader, 401), "not signed by any")


def test_a_launch_that_another_browser_started(course, form):
    other = Reader(course.school.site)
    [again] = finish(form, other).page.forms
    assert_refused(course, finish(dict(again.fields), other, 401), "not started in this browser")


def test_a_state_that_is_changed_or_old(course, reader, form, monkeypatch):
    changed = form | {"state": f"x{form['state']}"}
    assert_refused(course, finish(changed, reader, 401), "launch has expired")
    monkeypatch.setattr(logins, "LIFETIME", timedelta(seconds=-1))
    assert_refused(course, finish(form, reader, 401), "launch has expired")


def test_an_error_from_the_lms_is_shown(course, reader, form):
    reply = finish({"state": form["state"], "error": "access_denied"}, reader, 401)
    assert_refused(course, reply, "The LMS refused the launch: access_denied")


def test_another_organisations_platform(database, course, reader, form):
    other = course.school.site.new_school("Other", in_process=True)
    secret = {"id": "theirs", "title": "Theirs", "questions": [choice("q")]}
    other.admin.put("/api/courses/other", {"title": "Other", "quizzes": [secret]})
    with closing(Lms(other)) as lms:
        lms.key = key_named("second")
        theirs = Course(lms.register()).link(course_id="other")
        # Their token does not finish our launch, even with our claims in it.
        claims = jwt.decode(form["id_token"], course.lms.key).claims
        reply = finish(form | {"id_token": lms.signed(claims)}, reader, 401)
        assert_refused(course, reply, "not signed by any")
        # The same ids in their LMS reach neither our quiz, our class nor our teacher's launch.
        assert "not in the class's course" in theirs.open("s", QUIZ, 409).words
        theirs.teacher.get(f"/classes/{course.class_id}", 404)
        theirs.teacher.get(course.choosing, 404)
        other.admin.refused(404, "GET", f"/api/lti/platforms/{course.lms.id}")
        error = other.admin.refused(409, "POST", "/api/lti/platforms", course.lms.details())
        assert error["code"] == "client_id_taken"


def test_a_student_who_claims_a_teachers_link(course):
    reply = launch(course.lms, course.lms.deep_link("s"), 403)
    assert_refused(course, reply, "Only a teacher of the course can choose content")
    student = course.open("s", QUIZ | {"role": "teacher", "roles": INSTRUCTOR}).reader
    for path in (course.choosing, f"{course.choosing}/choice", "/quizzes/quiz0"):
        student.get(path, 403)
    student.post(f"{course.choosing}/class", {"course_id": "course"}, 403)


def test_a_teacher_who_claims_another_teachers_launch(course):
    course.lms.enrol("u", "Teacher Uyen", [INSTRUCTOR])
    course.open("u").reader.get(f"{course.choosing}/choice", 404)


def test_a_quiz_of_another_course(course):
    secret = {"id": "exam", "title": "Exam", "questions": [choice("q")]}
    course.admin.put("/api/courses/other", {"title": "Other", "quizzes": [secret]})
    reply = course.open("s", {"course_id": "other", "quiz_id": "exam"}, 409)
    assert_refused(course, reply, "not in the class's course")
    course.teacher.get(f"{course.choosing}/choice?quiz_id=exam", 404)


def test_a_deactivated_account_and_an_archived_class(course):
    course.admin.patch(f"/api/users/{user_of(course.open('s'))}", {"retired": True})
    assert "deactivated" in course.open("s", status=403).words
    archived = {"name": "Old", "course_id": "course", "retired": True}
    course.admin.put(f"/api/classes/{course.class_id}", archived)
    course.lms.enrol("new")
    assert "archived" in course.open("new", status=409).words


def test_an_lms_that_was_turned_off_meanwhile(course, reader, form):
    course.admin.patch(f"/api/lti/platforms/{course.lms.id}", {"enabled": False})
    assert_refused(course, finish(form, reader, 403), "turned off")
    assert course.teacher.get("/classes").request.path == "/login"


def test_nothing_is_on_until_an_lms_is_registered(new_site):
    site = new_site()
    site.new_school()
    reader = Reader(site)
    assert reader.get("/lti/jwks").json == {"keys": []}
    reply = reader.get("/lti/login?iss=https://lms.example&login_hint=1", 400)
    assert "No LMS is registered" in reply.words
    assert reply.headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
