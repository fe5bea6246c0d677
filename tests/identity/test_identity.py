from datetime import timedelta
from unittest.mock import ANY

from sqlalchemy import update

from app.base.identity import tokens
from app.base.identity.models import Token
from app.core.clock import now
from tests.support.school import Client


def test_a_token_is_stored_hashed_and_stops_working_when_revoked(school):
    [student] = school.users("student")
    assert student.get("/api/me")["id"] == student.id
    assert student.token not in str(school.site.sql("SELECT * FROM iam_tokens"))
    [listed] = school.admin.get(f"/api/tokens?user_id={student.id}")["items"]
    assert "token" not in listed
    school.admin.delete(f"/api/tokens/{listed['id']}")
    student.refused(401, "GET", "/api/me")


def test_an_expired_token_a_retired_user_and_a_login_link_get_no_api(school):
    expired, retired, linked = school.users("student", 3)
    school.admin.delete(f"/api/users/{retired.id}")
    with school.writing() as db:
        db.execute(
            update(Token).filter_by(user_id=expired.id).values(expires_at=now() - timedelta(1))
        )
        [link] = tokens.issue(db, [linked.id], purpose=tokens.Purpose.LOGIN_LINK)
    for client in (expired, retired, Client(school, linked.id, link.token)):
        client.refused(401, "GET", "/api/me")


def test_updating_a_user_keeps_what_is_left_out(school):
    user = {"id": "007", "name": "Học Sinh", "role": "student"}
    school.admin.post("/api/users", {"users": [user | {"locale": "vi", "password": "long enough"}]})
    saved = school.admin.post("/api/users", {"users": [user | {"name": "Học Sinh Một"}]})
    assert saved == {"created": 0, "updated": 1}
    changed = {"name": "Học Sinh Một", "locale": "vi", "email": None, "retired": False}
    others = {"external_id": None, "updated_at": ANY}
    assert school.admin.get("/api/users/007") == user | changed | others
    assert school.count("iam_users", "password_hash LIKE '$argon2id%'") == 1


def test_the_last_admin_stays(sqlite_school):
    sqlite_school.admin.refused(409, "DELETE", "/api/users/admin")
    sqlite_school.admin.refused(409, "PATCH", "/api/users/admin", {"role": "student"})


def test_pages_hold_everyone_once(school):
    ids = sorted(student.id for student in school.users("student", 7))
    seen, cursor = [], ""
    while cursor is not None:
        page = school.admin.get(f"/api/users?role=student&limit=3&cursor={cursor}")
        seen, cursor = seen + [user["id"] for user in page["items"]], page["next"]
    assert (seen, page["total"]) == (ids, 7)
    for query in ("limit=1001", "cursor=AA", "cursor=é"):
        school.admin.refused(422, "GET", f"/api/users?{query}")


def test_the_real_program_hashes_passwords_as_owasp_recommends(new_site):
    site = new_site()
    school = site.new_school(in_process=True)
    [teacher] = school.users("teacher")
    site.cli("users", "password", teacher.id, "--password", "long-enough")
    assert school.count("iam_users", "password_hash LIKE '$argon2id$v=19$m=19456,t=2,p=1$%'") == 1
