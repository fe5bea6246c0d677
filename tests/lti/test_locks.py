"""On PostgreSQL, what a launch waits for."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from joserfc import jwt

from app.base.identity.directory import lock_organization
from app.features.users.service import change_user
from tests.console.reader import Reader
from tests.lti.launching import QUIZ, begin, user_of
from tests.support.servers import until

pytestmark = pytest.mark.parametrize("database", ["postgres"])


def test_a_student_on_the_roster_waits_for_no_other_launch(database, course):
    course.read_roster()
    course.open("t")
    with course.school.writing() as db:
        lock_organization(db)
        assert course.open("s").request.path == "/study/quizzes/quiz0"


def test_a_launch_that_is_posted_twice_at_once_works_once(database, course):
    course.read_roster()
    reader = Reader(course.school.site)
    form = begin(course.lms, course.lms.resource_link("s", QUIZ), reader)
    nonce = jwt.decode(form["id_token"], course.lms.key).claims["nonce"]
    cookie = reader.http.get_cookie(f"lti_{nonce[:16]}", path="/lti")

    def post(_):
        http = course.school.site.app.test_client()
        http.set_cookie(cookie.key, cookie.value)
        return http.post("/lti/launch", data=form).status_code

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(post, range(3))) == [303, 401, 401]


def test_deactivating_a_student_does_not_deadlock_with_their_roster(database, course):
    student_id, site = user_of(course.open("s")), course.school.site
    waiting = (
        "SELECT pid FROM pg_stat_activity "
        "WHERE wait_event_type = 'Lock' AND datname = current_database()"
    )
    with ThreadPoolExecutor(1) as pool:
        with course.school.writing() as db:
            lock_organization(db)
            deactivated = pool.submit(course.admin.delete, f"/api/users/{student_id}")
            until(lambda: site.sql(waiting), "the admin's request to wait")
            change_user(db, student_id, {"name": "Renamed"})
        deactivated.result()
    user = course.admin.get(f"/api/users/{student_id}")
    assert (user["name"], user["retired"]) == ("Renamed", True)
