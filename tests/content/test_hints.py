"""Students read only the package text that was published, and fetch only its images."""

import pytest

from app.features.content.hints import hints_for
from tests.console.reader import Reader
from tests.support.classroom import COURSE, Classroom
from tests.support.model_replies import FRACTIONS

FIRST, SECOND = "Half a pizza.", "A third of a cake."


@pytest.fixture
def room(school):
    package = {"id": "kp", "skill_id": "sk_frac", **FRACTIONS, "examples": [FIRST]}
    images = [{"name": "cake.png", "media_type": "image/png", "data": "YQ=="}]
    return Classroom(school, course=COURSE | {"knowledge_packages": [package], "images": images})


def save(room, example, in_course_file=False):
    package = {"skill_id": "sk_frac", **FRACTIONS, "examples": [example]}
    if in_course_file:
        room.teacher.put("/api/courses/course", {"knowledge_packages": [package | {"id": "kp"}]})
    else:
        room.teacher.put("/api/knowledge-packages/kp", package)


def examples(room):
    """Beside the one reading that is live."""
    listed = room.student.get("/api/activities")["items"]
    [reading] = [each["id"] for each in listed if each["type"] == "reading"]
    page = Reader.signed_in(room.student).get(f"/study/activities/{reading}").page
    return page.xpath("//details[contains(summary, 'examples')]//p/text()")


def test_a_rejected_example_never_reaches_students(room):
    room.produce().wait().publish()
    save(room, SECOND)
    second = room.produce().wait()
    assert examples(room) == [FIRST]
    second.decide("reject", reason="Wrong.")
    assert examples(room) == [FIRST]


def test_a_copy_of_the_course_keeps_unapproved_text_from_its_students_too(room):
    save(room, SECOND)
    room.produce().wait().decide("reject", reason="Wrong.")

    room.teacher.post("/api/courses/course/copy", {"id": "next"})

    with room.school.reading() as db:
        assert hints_for(db, "old@next").examples == [FIRST]
    assert room.teacher.get("/api/knowledge-packages/kp@next")["examples"] == [SECOND]


def test_a_rollback_takes_back_the_hints_even_after_another_save(room):
    room.produce().wait().publish()
    save(room, SECOND)
    second = room.produce().wait()
    second.publish()
    save(room, "Not reviewed.")
    assert examples(room) == [SECOND]
    room.teacher.post(second.url("rollback"), {})
    assert examples(room) == [FIRST]


def test_a_teachers_own_lesson_follows_the_course_file_until_the_first_review(room):
    save(room, "Not reviewed.")
    assert examples(room) == [FIRST]
    save(room, SECOND, in_course_file=True)
    assert examples(room) == [SECOND]
    run = room.produce().wait()
    run.publish()
    save(room, "Not reviewed.", in_course_file=True)
    room.teacher.post(run.url("rollback"), {})
    assert examples(room) == [SECOND]


def test_a_discarded_reading_publishes_no_hints(room):
    save(room, SECOND)
    run = room.produce().wait()
    run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "discarded": True}])
    run.publish()
    assert examples(room) == [FIRST]


def test_a_reviewer_sees_the_hints_that_approval_publishes(room):
    save(room, SECOND)
    page = Reader.signed_in(room.volunteer).get(f"/reviews/{room.produce().wait().id}").page
    assert page.xpath("//details[contains(summary, 'examples')]//p/text()") == [SECOND]


@pytest.mark.parametrize("shown_by", ["package", "draft"])
def test_an_image_is_withheld_until_the_text_that_shows_it_is_published(room, shown_by):
    def status():
        return room.student.call("GET", "/api/courses/course/images/cake.png").status_code

    picture = "![](image:cake.png)"
    if shown_by == "package":
        save(room, picture)
    run = room.produce().wait()
    if shown_by == "draft":
        assert status() == 200, "no text shows it"
        run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "body": picture}])
    assert status() == 404
    run.publish()
    assert status() == 200
    room.teacher.post(run.url("rollback"), {})
    assert status() == 404
