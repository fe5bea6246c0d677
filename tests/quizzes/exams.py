"""What the tests of quiz modes share."""

from datetime import UTC, datetime, timedelta

from tests.support.courses import picks

QUIZ = "/api/quizzes/quiz0"
PAST, FUTURE = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
BLANK, HALF, ALL_RIGHT = [], picks(0, "aabb"), picks(0, "aaaa")
HAND_IN = ("POST", "/api/submissions", {"quiz_id": "quiz0", "answers": HALF})


def from_now(**delta):
    return (datetime.now(UTC) + timedelta(**delta)).isoformat()


def cell_of(teacher, student, class_id="class"):
    lines = teacher.get(f"/api/classes/{class_id}/gradebook")["students"]
    return next(line for line in lines if line["student_id"] == student.id)["cells"]["quiz0"]


def accept(teacher, taken):
    return teacher.patch(f"/api/submissions/{taken['submission_id']}", {"late_accepted": True})


def mastery_of(student):
    items = student.get(f"/api/learners/{student.id}/mastery")["items"]
    return {one["skill_id"]: one["mastery"] for one in items}
