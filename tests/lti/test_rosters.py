"""A class follows its LMS course, and the students that it already had keep their accounts."""

import pytest
from flask import request

from app.features.lti.rosters import read_due_rosters
from tests.console.reader import Reader
from tests.lti.launching import launch, user_of
from tests.support.lms import INSTRUCTOR, LTI, ROLES
from tests.support.statements import statements

LAUNCHED_LONG_AGO = (
    "UPDATE lti_members SET launched_at = '2020-01-01 00:00:00' "
    "WHERE launched_at IS NOT NULL AND context_id = :id"
)


def test_the_roster_is_read_page_by_page(database, course):
    lms = course.lms
    lms.enrol("a", roles=["Learner"], given_name="An", family_name="Lê")
    lms.enrol("b", "Binh", status="Inactive")
    lms.enrol("c", "Chi", [f"{ROLES}membership#Mentor"])
    lms.enrol(7, "Uyen", [INSTRUCTOR])
    assert course.read_roster()["roster_read_at"]
    assert lms.paths_called.count("/members/c1") == 3
    assert course.names() == ["An Lê", "Student Son"]
    assert course.names("teacher") == ["Teacher Thu", "Uyen"]
    course.open("a")
    assert len(course.names()) == 2


def test_who_leaves_the_lms_course_leaves_the_class_and_can_come_back(database, course):
    page, [own] = course.open("s"), course.school.users("student")
    members = {"name": "Class", "course_id": "course", "student_ids": [user_of(page), own.id]}
    course.admin.put(f"/api/classes/{course.class_id}", members)
    del course.lms.members["s"]
    course.read_roster()
    assert course.names() == [own.id.title()]
    page.reader.get("/study/quizzes/quiz0", 404)
    course.lms.enrol("s", "Student Son")
    assert user_of(course.open("s")) == user_of(page)


def test_moodles_non_editing_teacher_is_a_teacher_though_listed_as_a_learner(database, course):
    def roles_of_nam():
        course.read_roster()
        return [role for role in ("student", "teacher") if "Nam" in course.names(role)]

    course.lms.enrol("n", "Nam", ["Learner"])
    assert roles_of_nam() == ["student"]
    launch(course.lms, course.lms.resource_link("n") | {f"{LTI}roles": [INSTRUCTOR]})
    assert roles_of_nam() == ["teacher"]
    course.school.site.sql(LAUNCHED_LONG_AGO, id=course.id)
    assert roles_of_nam() == ["teacher"]
    course.open("n")  # They have become a student.
    assert roles_of_nam() == ["student"]


def test_an_unlisted_teacher_stays_for_a_day_after_their_latest_launch(course):
    course.lms.enrol("a", "Admin Anh", [INSTRUCTOR])
    first, second = course.lms.resource_link("a"), course.lms.resource_link("a")
    del course.lms.members["a"]
    launch(course.lms, first)
    course.school.site.sql(LAUNCHED_LONG_AGO, id=course.id)
    launch(course.lms, second)
    course.read_roster()
    assert "Admin Anh" in course.names("teacher")
    course.school.site.sql(LAUNCHED_LONG_AGO, id=course.id)
    course.read_roster()
    assert course.names("teacher") == ["Teacher Thu"]


def test_a_due_roster_is_read_once_and_an_expired_token_is_replaced(course):
    runtime = course.school.site.runtime
    course.school.site.sql(
        "UPDATE lti_contexts SET roster_due_at = NULL WHERE id != :id", id=course.id
    )
    read_due_rosters(runtime)
    read_due_rosters(runtime)
    assert (course.names(), course.lms.paths_called.count("/members/c1")) == (["Student Son"], 1)
    course.lms.revoke_tokens()
    course.read_roster()
    assert course.lms.paths_called.count("/token") == 2


@pytest.mark.parametrize(
    ("second_page", "cause"),
    [
        (("", 500), "with the status 500"),
        ("<html>", "with JSON"),
        ({"members": None}, "no valid “members”"),
        (({"members": []}, {"Link": '<?from=2>; rel="next"'}), "no valid “Link”"),
        (({"members": []}, {"Link": '<ORIGIN/members/c1>; rel="next"'}), "no valid “Link”"),
    ],
)
def test_a_roster_that_breaks_off_changes_nothing(course, second_page, cause):
    lms = course.lms
    lms.enrol("a", "An")
    course.read_roster()
    whole = lms.app.view_functions["_members"]

    def broken(context):
        if "from" not in request.args:
            return whole(context)
        reply = lms.app.make_response(second_page)
        # The same server under another name, which is another site.
        other_site = lms.url.replace("localhost", "127.0.0.1")
        reply.headers["Link"] = reply.headers.get("Link", "").replace("ORIGIN", other_site)
        return reply

    lms.app.view_functions["_members"] = broken
    assert (
        cause
        in course.teacher.post(
            f"/classes/{course.class_id}/lms/{course.id}/roster", status=None
        ).words
    )
    assert course.names() == ["An", "Student Son"]
    assert cause in course.context()["roster_error"]
    assert cause in course.teacher.get(f"/classes/{course.class_id}/lms").words


def test_an_empty_roster_empties_no_class(course):
    course.read_roster()
    course.lms.members.clear()
    assert "listed nobody" in course.admin.refused(502, "POST", f"{course.url}/roster")["message"]
    assert course.names() == ["Student Son"]


def test_a_longer_roster_takes_no_more_statements(course):
    def count(people):
        for number in range(people):
            course.lms.enrol(f"{people}-{number}", f"Name {people} {number}")
        with statements(course.school.site) as sent:
            course.read_roster()
        return len(sent)

    course.lms.page_size = 100
    course.read_roster()
    assert count(2) == count(40)


def test_an_erased_student_is_gone_and_the_roster_does_not_bring_them_back(database, course):
    id = user_of(course.open("s"))
    [link] = course.admin.get(f"/api/learners/{id}/export")["tables"]["lti_user_links"]
    assert (link["issuer"], link["subject"]) == (course.lms.url, "s")
    course.admin.post(f"/api/learners/{id}/erase", {"confirm": id})
    course.read_roster()
    assert course.names() == []
    assert course.school.count("lti_user_links", "subject = 's'") == 0
    assert user_of(course.open("s")) != id


def test_unlinking_keeps_the_class_and_lets_nobody_in(database, course):
    course.open("s")
    course.teacher.post(f"/classes/{course.class_id}/lms/{course.id}/unlink")
    assert course.names() == ["Student Son"]
    assert course.school.count("lti_resource_links") == 0
    course.open("s", status=409)


def test_a_teacher_gets_no_login_link_for_a_student_of_the_lms(course):
    course.read_roster()
    links = f"/classes/{course.class_id}/login-links"
    assert "only for your own students" in course.teacher.post(links, status=409).words
    assert "/login/link/" in Reader.signed_in(course.admin).post(links).text


@pytest.fixture
def old_class(unlinked):
    """The class had "Sơn Student" before it was linked."""
    _, [student] = unlinked.school.open_class()
    unlinked.admin.patch(f"/api/users/{student.id}", {"name": "Sơn Student"})
    unlinked.student_id = student.id
    return unlinked.link(class_id="class")


def test_a_student_with_a_known_name_waits_for_the_teacher(database, old_class):
    course = old_class
    page = course.open("s", reader=course.open("t").reader)
    assert (page.request.path, user_of(page)) == ("/lti/waiting", None)
    assert page.reader.get("/classes").request.path == "/login"
    assert "until you confirm who they are" in course.open("t").words
    [form] = course.teacher.get("/classes/class/lms").page.xpath("//form[.//select]")
    assert form.fields["person/s"] == course.student_id
    course.teacher.post(form.action, dict(form.fields))
    assert user_of(course.open("s")) == course.student_id
    course.read_roster()
    assert course.names() == ["Sơn Student"]


def test_of_two_namesakes_only_one_gets_the_account(database, old_class):
    course, matches = old_class, f"{old_class.url}/matches"

    def decisions(**ids):
        return {"decisions": [{"subject": one, "student_id": id} for one, id in ids.items()]}

    course.lms.enrol("twin", "Student Son")
    course.read_roster()
    assert {one["subject"] for one in course.admin.get(matches)["items"]} == {"s", "twin"}
    course.admin.refused(409, "POST", matches, decisions(s="admin"))
    course.admin.refused(
        422, "POST", matches, decisions(s=course.student_id, twin=course.student_id)
    )
    course.admin.post(matches, decisions(twin=course.student_id))
    assert course.names() == ["Student Son", "Sơn Student"]
    assert user_of(course.open("twin")) == course.student_id != user_of(course.open("s"))


def test_only_an_admin_gives_away_a_student_who_came_from_another_class(old_class):
    course = old_class
    by_name = "UPDATE lrn_class_admissions SET by_name = true WHERE organization_id = :id"
    course.school.site.sql(by_name, id=course.school.id)
    course.open("s")
    decide, choice = f"/classes/class/lms/{course.id}/matches", {"person/s": course.student_id}
    assert "an admin must confirm" in course.teacher.post(decide, choice, 403).words
    Reader.signed_in(course.admin).post(decide, choice)
    assert user_of(course.open("s")) == course.student_id


def test_a_match_closes_when_the_person_gets_an_account_of_their_own(old_class):
    old_class.open("s")
    old_class.lms.enrol("s", "Another Name")
    assert user_of(old_class.open("s")).startswith("lms_")
    assert old_class.admin.get(f"{old_class.url}/matches")["items"] == []


def test_an_admin_moves_and_removes_a_link(database, course):
    [own], admin = course.school.users("student"), Reader.signed_in(course.admin)
    made = user_of(course.open("s"))
    admin.post(f"/admin/users/{made}/lms/move", {"owner": "admin"}, 422)
    page = admin.post(f"/admin/users/{made}/lms/move", {"owner": own.id})
    launched = course.open("s")
    assert (user_of(launched), course.names()) == (own.id, [own.id.title()])
    admin.post(page.page.xpath("string(//form[contains(@action, '/unlink')]/@action)"))
    assert launched.reader.get("/study").request.path == "/login"
    assert user_of(course.open("s")) != own.id


def test_a_link_does_not_move_away_from_work(course):
    page, [own] = course.open("s"), course.school.users("student")
    page.reader.post("/study/quizzes/quiz0/start", {"sitting_id": 1})
    link = {"platform_id": course.lms.id, "subject": "s", "user_id": own.id}
    assert "holds work" in course.admin.refused(409, "POST", "/api/lti/user-links", link)["message"]
    assert user_of(course.open("s")) == user_of(page)
