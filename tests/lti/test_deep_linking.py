"""A teacher chooses what an activity opens."""

import pytest

from tests.console.forms.tabs import OpenForm, alerts
from tests.console.reader import PASSWORD, credentials
from tests.lti.launching import QUIZ, Course, launch, user_of
from tests.support.courses import choice
from tests.support.lms import DEEP_LINKING, LTI


def choose(course, label, page=None):
    """The one content item that the teacher's browser takes to the LMS."""
    page = page or launch(course.lms, course.lms.deep_link("t"))
    [address] = page.page.xpath("//main//a[. = $label]/@href", label=label)
    [form] = page.reader.get(address).page.xpath("//form[@data-send]")
    assert form.action == f"{course.lms.url}/chosen"
    claims = course.lms.from_tool(form.fields["JWT"])
    assert claims[f"{LTI}message_type"] == "LtiDeepLinkingResponse"
    assert (claims["aud"], claims[f"{LTI}deployment_id"]) == (course.lms.url, "1")
    assert claims[f"{DEEP_LINKING}data"] == "opaque"
    [item] = claims[f"{DEEP_LINKING}content_items"]
    return item


def test_a_quiz_comes_with_a_column_for_its_grade(database, course):
    assert choose(course, "Quiz 0") == {
        "type": "ltiResourceLink",
        "title": "Quiz 0",
        "url": "http://localhost/lti/launch",
        "custom": QUIZ,
        "lineItem": {"label": "Quiz 0", "scoreMaximum": 4, "resourceId": "quiz0"},
    }


@pytest.mark.parametrize(
    ("label", "path"), [("Skill 1", "/study/skills/k1"), ("Each student's own next step", "/study")]
)
def test_practice_has_no_grade(course, label, path):
    item = choose(course, label)
    assert "lineItem" not in item
    assert course.open("s", item["custom"]).request.path == path


def test_an_odd_id_and_a_fractional_total_survive_the_lms(unlinked):
    quiz = {"id": "$Bài;1=a", "title": "Odd", "questions": [choice("odd", points=2.5)]}
    unlinked.admin.put("/api/courses/odd", {"title": "Odd course", "quizzes": [quiz]})
    course = unlinked.link(course_id="odd")
    item = choose(course, "Odd")
    assert not set("$;=") & set(item["custom"]["quiz_id"])
    assert item["lineItem"]["scoreMaximum"] == 100
    assert course.open("s", item["custom"]).request.path == "/study/quizzes/$Bài;1=a"


def test_an_activity_in_a_copied_lms_course_opens_the_copied_quiz(course):
    course.admin.post("/api/courses/course/copy", {"id": "next", "title": "Next year"})
    page = course.open("t", context="c2")
    page.reader.post(f"{page.request.path}/class", {"course_id": "next"})
    copied = course.admin.get("/api/quizzes?course_id=next")["items"][0]["id"]
    assert course.open("s", context="c2").request.path == f"/study/quizzes/{copied}"


def test_the_schools_courses_are_not_offered_unless_an_admin_says_so(lms):
    details = lms.details()
    del details["offers_school_courses"]
    lms.school.admin.post("/api/lti/platforms", details)
    page = Course(lms).open("t")
    assert "You have no course yet" in page.words
    page.reader.post(f"{page.request.path}/class", {"course_id": "course"}, 422)


def test_a_teacher_cannot_link_someone_elses_class(unlinked):
    unlinked.school.open_class()
    page = unlinked.open("t")
    page.reader.post(f"{page.request.path}/class", {"class_id": "class"}, 404)
    assert unlinked.context()["class_id"] is None


def test_a_class_that_is_chosen_in_a_second_tab_is_refused_with_the_reason(unlinked):
    page = unlinked.open("t")
    second_tab = page.reader.get(page.request.path)
    first, second = (OpenForm.labelled(tab, "Make the class") for tab in (page, second_tab))
    first.send(page.reader, {"course_id": "course"}, 200)
    assert "already linked" in alerts(second.send(page.reader, {"course_id": "course"}, 200))
    assert len(unlinked.admin.get("/api/classes")["items"]) == 1


def test_a_teacher_brings_their_account_with_its_password(database, unlinked):
    teacher, [student] = unlinked.school.open_class()
    page = launch(unlinked.lms, unlinked.lms.deep_link("t"))
    reader, path, made = page.reader, page.request.path, user_of(page)
    reader.post(f"{path}/account", credentials(teacher) | {"password": f"not {PASSWORD}"}, 422)
    for other in (unlinked.admin, student):
        assert "in that same role" in reader.post(f"{path}/account", credentials(other), 422).words
    assert user_of(reader.post(f"{path}/account", credentials(teacher))) == teacher.id
    page = reader.post(f"{path}/class", {"class_id": "class"})
    page.reader = reader
    assert choose(unlinked, "Quiz 0", page)["custom"] == QUIZ
    assert user_of(unlinked.open("t")) == teacher.id
    assert unlinked.admin.get(f"/api/users/{made}")["retired"]
