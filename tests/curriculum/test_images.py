"""A student can fetch an image once they can read a text that shows it."""

import pytest

from tests.support.courses import choice

NAMES = ("asked.png", "solved.png", "hình (1).png", "unused.png")
QUESTION = choice("q", text='![](image:asked.png "Fig. 1")', feedback="![](image:solved.png)")
LESSON = {"id": "read", "type": "reading", "title": "Read", "skill_id": "k"}
COURSE = {
    "title": "Shapes",
    "skills": [{"id": "k", "name": "Shapes"}],
    "quizzes": [
        {
            "id": "exam",
            "title": "Exam",
            "opens_at": "2090-01-01T00:00:00Z",
            "max_attempts": 2,
            "questions": [QUESTION],
        }
    ],
    "activities": [LESSON | {"body": "![](image:h%C3%ACnh%20(1).png)", "status": "draft"}],
    "images": [{"name": name, "media_type": "image/png", "data": "YQ=="} for name in NAMES],
}


@pytest.fixture
def people(school):
    teacher, [student] = school.open_class(COURSE)
    return teacher, student


def fetched(client):
    replies = {name: client.call("GET", f"/api/courses/course/images/{name}") for name in NAMES}
    assert {reply.status_code for reply in replies.values()} <= {200, 404}
    return {name for name, reply in replies.items() if reply.ok} - {"unused.png"}


def test_a_questions_image_comes_with_the_quiz_and_its_feedbacks_with_the_keys(people):
    teacher, student = people
    assert (fetched(student), len(fetched(teacher))) == (set(), 3)

    teacher.patch("/api/quizzes/exam", {"opens_at": None})
    student.hand_in("exam", [])
    assert fetched(student) == {"asked.png"}

    student.take("exam", [])
    assert fetched(student) == {"asked.png", "solved.png"}

    teacher.delete("/api/quizzes/exam")
    assert fetched(student) == {"asked.png", "solved.png"}, "their results still show them"


def test_an_image_that_an_exam_no_longer_shows_stays_hidden_with_it(people):
    teacher, student = people
    teacher.patch("/api/questions/q", {"text": "No picture."})
    assert fetched(student) == set()


def test_an_active_lesson_shows_its_images_whatever_else_uses_them(people):
    teacher, student = people
    lesson = LESSON | {"body": "![](<image:hình (1).png>) ![](image:asked.png)", "status": "active"}
    teacher.put("/api/courses/course", {"activities": [lesson]})
    assert fetched(student) == {"hình (1).png", "asked.png"}
