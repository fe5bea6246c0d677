"""Who a launch signs in, and where it leads."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.features.lti.people import role_for
from app.operations import retention
from tests.console.browser import HOSTILE
from tests.console.reader import Reader
from tests.lti.launching import QUIZ, begin, finish, launch, user_of
from tests.support.lms import GRADES, INSTRUCTOR, LEARNER, LTI, ROLES, key_named

LMS_ADMIN = f"{ROLES}system/person#Administrator"
ASSISTANT = f"{ROLES}membership/Instructor#TeachingAssistant"


def test_a_launch_makes_the_student_once_and_opens_the_quiz(database, course):
    first, second = course.open("s"), course.open("s")
    assert first.request.path == "/study/quizzes/quiz0"
    assert user_of(first) == user_of(second)
    assert (course.names(), course.names("teacher")) == (["Student Son"], ["Teacher Thu"])
    assert course.admin.get(f"/api/classes/{course.class_id}")["name"] == "Maths c1"
    assert course.school.count("lti_resource_links", "quiz_id = 'quiz0'") == 1


@pytest.mark.parametrize(
    ("custom", "for_student", "for_teacher"),
    [
        (QUIZ, "/study/quizzes/quiz0", "/quizzes/quiz0"),
        ({"skill_id": "k1"}, "/study/skills/k1", "/classes/{}/skills/k1"),
        ([], "/study", "/classes/{}"),
    ],
)
def test_each_role_lands_on_its_own_page(course, custom, for_student, for_teacher):
    assert course.open("s", custom).request.path == for_student
    assert course.open("t", custom).request.path == for_teacher.format(course.class_id)


def test_first_launches_at_the_same_moment_make_one_account(database, course):
    readers = [Reader(course.school.site) for _ in range(4)]
    forms = [begin(course.lms, course.lms.resource_link("s", QUIZ), one) for one in readers]
    with ThreadPoolExecutor(4) as pool:
        assert len(set(map(user_of, pool.map(finish, forms, readers)))) == 1


def test_students_wait_until_a_teacher_has_chosen_the_class(unlinked):
    assert "not ready yet" in unlinked.open("s", status=409).words
    page = unlinked.open("t")
    chosen = page.reader.post(f"{page.request.path}/class", {"course_id": "course"})
    assert chosen.request.path == "/quizzes/quiz0"
    assert unlinked.open("s").request.path == "/study/quizzes/quiz0"


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([LEARNER], "student"),
        (["Learner"], "student"),
        (["Instructor"], "teacher"),
        ([INSTRUCTOR, LMS_ADMIN], "teacher"),
        ([LMS_ADMIN], "teacher"),
        ([ASSISTANT], "teacher"),
        ([LEARNER, ASSISTANT], "student"),
        ([LEARNER, LMS_ADMIN, f"{ROLES}institution/person#Instructor"], "student"),
        ([f"{ROLES}institution/person#Instructor"], None),
        ([f"{ROLES}membership#Mentor"], None),
        (["https://other.example/membership#Instructor"], None),
        ([], None),
    ],
)
def test_the_role_in_the_course_decides(roles, role):
    assert role_for(roles) == role


def test_an_administrator_of_the_lms_is_only_a_teacher(course):
    course.lms.enrol("root", "Root", [LMS_ADMIN, f"{ROLES}membership#Administrator"])
    page = course.open("root")
    assert course.admin.get(f"/api/users/{user_of(page)}")["role"] == "teacher"
    page.reader.get("/admin/users", 403)


def test_a_linked_account_that_became_an_admins_is_not_opened(course):
    before = user_of(course.open("t"))
    course.admin.patch(f"/api/users/{before}", {"role": "admin"})
    page = course.open("t")
    assert user_of(page) != before
    page.reader.get("/admin/users", 403)


@pytest.mark.parametrize(("role", "lms_role"), [("student", LEARNER), ("teacher", INSTRUCTOR)])
def test_a_matching_address_or_id_takes_over_no_account(course, role, lms_role):
    [owner] = course.school.users(role, email="an@school.example")
    claimed = {"email": "an@school.example", "lis_person_sourcedid": owner.id}
    course.lms.enrol(owner.id, owner.id.title(), [lms_role], **claimed)
    made = course.admin.get(f"/api/users/{user_of(course.open(owner.id))}")
    assert made["id"] != owner.id
    assert made["email"] is None


def test_a_trusted_id_number_finds_only_an_account_in_the_same_role(course):
    course.admin.patch(f"/api/lti/platforms/{course.lms.id}", {"trusts_id_numbers": True})
    [student] = course.school.users("student", external_id="HS-7")
    [teacher] = course.school.users("teacher")
    for person, number in (("a", "HS-7"), ("b", teacher.id), ("c", "HS-7")):
        course.lms.enrol(person, person, lis_person_sourcedid=number)
    course.lms.enrol("d", "d", [INSTRUCTOR], lis_person_sourcedid="admin")
    assert user_of(course.open("a")) == student.id
    assert all(user_of(course.open(person)).startswith("lms_") for person in "bcd")


def test_a_teacher_who_takes_another_course_is_a_student_there(course):
    teacher = user_of(course.open("t"))
    course.lms.enrol("t", "Teacher Thu", [LEARNER])
    page = course.open("t")
    assert user_of(page) != teacher
    page.reader.get("/classes", 403)


def test_nobody_is_offered_the_keys_of_a_course_that_they_take(course):
    course.open("s")
    course.lms.enrol("s", "Student Son", [INSTRUCTOR])
    page = launch(course.lms, course.lms.deep_link("s", context="club"))
    assert "Ladder" not in page.words
    page.reader.post(f"{page.request.path}/class", {"course_id": "course"}, 422)


def test_a_name_follows_the_lms_until_it_is_changed_here(course):
    id = user_of(course.open("s"))
    course.lms.enrol("s", HOSTILE)
    page = course.open("s")
    assert HOSTILE in page.words
    assert not page.page.xpath("//*[@data-injected]")
    course.admin.patch(f"/api/users/{id}", {"name": "Sơn"})
    course.open("s")
    assert course.names() == ["Sơn"]


def test_the_console_speaks_the_language_of_the_lms(course):
    shown = {f"{LTI}launch_presentation": {"locale": "vi"}}
    page = launch(course.lms, course.lms.resource_link("s", QUIZ) | shown)
    assert page.page.get("lang") == "vi"


def test_a_launch_replaces_the_last_user_and_keeps_the_same_users_tabs(course):
    def csrf_token():
        with course.teacher.http.session_transaction() as session:
            return session["csrf_token"]

    before = csrf_token()
    course.open("t", reader=course.teacher)
    assert csrf_token() == before
    course.open("s", reader=course.teacher)
    assert csrf_token() != before
    course.teacher.get("/classes", 403)


@pytest.mark.parametrize(("roles", "status"), [([LEARNER], 409), ([], 403)])
def test_a_refused_launch_signs_out_the_computers_last_user(course, roles, status):
    missing = {"quiz_id": "missing"}
    course.open("t", missing, 409, course.teacher)
    course.teacher.get("/classes", follow_redirects=False)
    course.lms.enrol("s", "Student Son", roles)
    course.open("s", missing, status, course.teacher)
    assert course.teacher.get("/classes").request.path == "/login"


def test_a_student_is_told_that_the_quiz_is_not_set_for_them(course):
    course.open("s")
    course.admin.delete("/api/quizzes/quiz0")
    page = course.open("s")
    assert page.request.path == "/study/quizzes"
    assert "not set for your class" in page.words


def test_a_variable_that_the_lms_left_unfilled_is_no_address(course):
    unfilled = {GRADES: {"lineitem": "$LineItem.url"}}
    launch(course.lms, course.lms.resource_link("s", QUIZ) | unfilled)
    assert course.school.count("lti_resource_links", "line_item_url IS NULL") == 1


def test_the_lms_can_rotate_its_key(course):
    course.lms.key = key_named("second")
    assert user_of(course.open("s"))


def test_only_the_lms_that_a_visitor_came_from_may_frame_the_console(course):
    def ancestors(reply):
        return reply.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    other = {"frame_origins": ["https://Portal.example:443/home"]}
    course.admin.patch(f"/api/lti/platforms/{course.lms.id}", other)
    assert ancestors(course.open("s")) == f"{course.lms.url} https://portal.example"
    assert ancestors(Reader(course.school.site).get("/login")) == "'none'"
    assert ancestors(Reader.signed_in(course.admin).get("/admin/lms")) == "'none'"


def test_old_launches_are_deleted(course):
    course.school.site.sql("UPDATE lti_launches SET expires_at = '2020-01-01 00:00:00'")
    course.teacher.get(course.choosing, 404)
    retention.sweep(course.school.site.runtime)
    assert course.school.count("lti_launches") == 0
