"""Before release, nothing that a student can fetch tells which of their answers were right."""

import re

import pytest
from lxml import html
from sqlalchemy import update

from app.attempts.models import Attempt
from app.base.identity.actor import Role
from app.features.practice.models import PracticeStep
from tests.console.reader import Reader
from tests.quizzes.exams import FUTURE
from tests.support.courses import choice, ladder, picks

# What differs between any two students: generated ids, times, and a form's own tokens.
OWN_ANSWERS = re.compile(r'"response":\{[^}]*\}|"answers":[^]]*],"submission_id"')
NOISE = re.compile(
    r"\b[a-z_]+_[0-9a-f]{23}\b|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\d{4}-\d\d-\d\dT[\d:.]+|\d\d:\d\d"
)


def course(**exam):
    """The exam has one question on each skill, so any change of mastery gives an outcome away."""
    ladder_ = ladder(4)
    questions = [choice(f"e{n}", f"k{n}", feedback=f"![](image:why{n}.png)") for n in range(4)]
    ladder_["quizzes"].append({"id": "exam", "title": "Exam", "questions": questions, **exam})
    for question in ladder_["quizzes"][0]["questions"]:
        question["shuffle"] = False  # Or its page would give each student an order of their own.
    ladder_["images"] = [{"name": "why0.png", "media_type": "image/png", "data": "AAAA"}]
    return ladder_


def sit(student, options):
    student.take("quiz0", picks(0, "aabb"))
    answers = [{"question_id": f"e{n}", "selected_option_id": o} for n, o in enumerate(options)]
    attempt = student.post("/api/quizzes/exam/attempts", {})
    with student.school.writing() as db:  # The same order of options for both students.
        db.execute(update(Attempt).values(seed=1))
    exam = student.take("exam", answers) | {"attempt_id": attempt["id"]}
    later = student.take("quiz1", picks(1, "aaab"))
    practice = student.post("/api/practice", {"course_id": "course", "skill_id": "k2"})
    with student.school.writing() as db:
        db.execute(update(PracticeStep).values(seed=1))
    return [exam, later | {"practice": practice}]


def addresses(student, taken):
    """Every GET that a student may call, so that a new route is covered without being listed."""
    values = {
        "student_id": [student.id],
        "submission_id": [one["submission_id"] for one in taken],
        "workflow_id": [one["workflow_id"] for one in taken],
        "attempt_id": [taken[0]["attempt_id"]],
        "session_id": [taken[1]["practice"]["id"]],
        "step_id": [taken[1]["practice"]["step"]["id"]],
        "quiz_id": ["exam", "quiz0"],
        "skill_id": ["k0", "k1", "k2", "k3"],
        "activity_id": ["read0", "practise2"],
        "course_id": ["course"],
        "name": ["why0.png"],
    }
    app = student.school.site.app
    for rule in app.url_map.iter_rules():
        roles = getattr(app.view_functions[rule.endpoint], "roles", None) or ()
        if "GET" not in rule.methods or Role.STUDENT not in roles:
            continue
        paths = [rule.rule]
        for name in sorted(rule.arguments):
            paths = [path.replace(f"<{name}>", value) for path in paths for value in values[name]]
        for path in paths:
            yield from (path, f"{path}?skill_id=k2", f"{path}?view=map")


def fetch(student, reader, path):
    """The reply, without the student's own answers."""
    if path.startswith("/api/"):
        reply = student.call("GET", path)
        return reply.status_code, OWN_ANSWERS.sub("", reply.text)
    reply = reader.http.get(path)
    if reply.mimetype != "text/html":
        return reply.status_code, reply.text
    page = html.fromstring(reply.text)
    for own in page.xpath("//small[. = 'Your answer']/.. | //input[@type='hidden']"):
        own.drop_tree()
    return reply.status_code, html.tostring(page, encoding="unicode")


def everything_for(student, reader, taken):
    def plain(text):
        return NOISE.sub("", text).replace(student.id, "")

    replies = (fetch(student, reader, path) for path in addresses(student, taken))
    paths = map(plain, addresses(student, taken))
    return [
        (path, status, plain(text)) for path, (status, text) in zip(paths, replies, strict=True)
    ]


@pytest.mark.parametrize("exam", [{"closes_at": FUTURE}, {"max_attempts": 1}])
def test_two_students_with_one_total_get_the_same_until_release(sqlite_school, exam):
    teacher, [first, second, _] = sqlite_school.open_class(course(**exam), 3, name="Same Name")
    sitters = [
        (student, Reader.signed_in(student), sit(student, options))
        for student, options in ((first, "aabb"), (second, "bcaa"))
    ]
    sqlite_school.wait_for(teacher.post("/api/courses/course/replay")["workflow_id"])

    ours, theirs = (everything_for(*sitter) for sitter in sitters)
    assert sum(status == 200 for _, status, _ in ours) > 80
    for one, other in zip(ours, theirs, strict=True):
        assert one == other

    teacher.post("/api/quizzes/exam/release")
    sqlite_school.settle()
    ours, theirs = (everything_for(*sitter) for sitter in sitters)
    differing = {one[0] for one, other in zip(ours, theirs, strict=True) if one != other}
    assert {"/api/learners//mastery", "/api/submissions//results", "/study/results/"} <= differing
