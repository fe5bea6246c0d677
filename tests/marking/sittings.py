"""What the tests of marking and regrading share."""

from tests.support.courses import choice, ladder

ESSAY = {"id": "essay", "type": "essay", "text": "Why?", "skill_id": "k0", "points": 4}
WRITTEN = {"question_id": "essay", "answer_text": "Because."}


def keyed(key):
    return [option | {"correct": option["id"] == key} for option in choice("q")["options"]]


def course_with(*questions, **quiz_fields):
    """The ladder, with more questions at the end of quiz0."""
    course = ladder(**quiz_fields)
    course["quizzes"][0]["questions"] += questions
    return course


def regrade(teacher, quiz_id="quiz0", **body):
    started = teacher.post(f"/api/quizzes/{quiz_id}/regrade", body)
    return teacher.school.wait_for(started["workflow_id"])


def results_of(teacher, taken):
    return teacher.get(f"/api/submissions/{taken['submission_id']}/results")


def mark_url(taken, question_id):
    return f"/api/submissions/{taken['submission_id']}/answers/{question_id}/mark"
