from unittest.mock import ANY

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.webhooks.models import Delivery, Endpoint
from app.features.marking.service import mark
from tests.marking.sittings import ESSAY, WRITTEN, course_with, mark_url, regrade, results_of
from tests.support.courses import ladder, picks


def test_an_essay_is_pending_until_its_mark_flows_into_mastery(school):
    teacher, [student] = school.open_class(course_with(ESSAY | {"guidance": "Two reasons."}))
    taken = student.take("quiz0", [*picks(0, "aabb"), WRITTEN])
    assert (taken["status"], taken["score"]) == ("awaiting_marking", 2)
    assert taken["answers"][-1]["score"] is None
    [waiting] = teacher.get("/api/marking-queue")["items"]
    assert (waiting["answer_text"], waiting["guidance"]) == ("Because.", "Two reasons.")

    teacher.put(mark_url(taken, "essay"), {"score": 4, "feedback": "Clear."})
    marked = results_of(student, taken)
    assert (marked["status"], marked["score"]) == ("graded", 6)
    assert marked["answers"][-1]["feedback"] == "Clear."
    [before], [after] = taken["mastery_updates"], marked["mastery_updates"]
    assert (before["evidence_count"], after["evidence_count"]) == (4, 5)
    assert after["after"] > before["after"]
    assert teacher.get("/api/marking-queue")["total"] == 0


def test_the_queue_pages_through_ones_own_classes_oldest_first(school):
    teacher, students = school.open_class(course_with(ESSAY, ESSAY | {"id": "more"}), 2)
    colleague, _ = school.open_class(id="other")
    both = [WRITTEN, WRITTEN | {"question_id": "more"}]
    taken = [student.take("quiz0", both)["submission_id"] for student in students]

    first = teacher.get("/api/marking-queue?limit=3")
    rest = teacher.get(f"/api/marking-queue?cursor={first['next']}")
    seen = [(one["submission_id"], one["question_id"]) for one in first["items"] + rest["items"]]
    assert seen == [(id, question) for id in taken for question in ("essay", "more")]
    assert teacher.get("/api/marking-queue?question_id=more")["total"] == 2
    assert colleague.get("/api/marking-queue")["total"] == 0


def test_an_override_can_be_changed_and_withdrawn_and_is_on_record(school):
    teacher, [student] = school.open_class(ladder())
    taken = student.take("quiz0", picks(0, "aabb"))
    teacher.put(mark_url(taken, "q0_2"), {"score": 1})
    school.admin.put(mark_url(taken, "q0_2"), {"score": 0.25})
    assert results_of(student, taken)["score"] == 2.25
    teacher.delete(mark_url(taken, "q0_2"))

    assert results_of(student, taken) == taken | {"updated_at": ANY}
    marks = teacher.get(f"/api/submissions/{taken['submission_id']}/marks")["items"]
    assert [(m["previous_score"], m["score"]) for m in marks] == [(0, 1), (1, 0.25), (0.25, None)]
    assert [m["marked_by"] == teacher.id for m in marks] == [True, False, True]


def test_a_mark_that_cannot_stand_is_refused_and_not_kept(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    colleague, _ = sqlite_school.open_class(id="other")
    taken = student.take("quiz0", picks(0, "bbbb"))
    teacher.patch("/api/questions/q0_3", {"voided": True})
    regrade(teacher)

    for score in (-1, 1.01, "NaN", "many", True, None):
        error = teacher.refused(422, "PUT", mark_url(taken, "q0_0"), {"score": score})
        assert "score" in error["details"]
    teacher.refused(404, "PUT", mark_url(taken, "q1_0"), {"score": 1})
    teacher.refused(409, "PUT", mark_url(taken, "q0_3"), {"score": 0})
    colleague.refused(404, "PUT", mark_url(taken, "q0_0"), {"score": 1})
    student.refused(403, "PUT", mark_url(taken, "q0_0"), {"score": 1})
    assert sqlite_school.count("lrn_marks") == 0


def test_a_subscriber_hears_of_the_new_score(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    taken = student.take("quiz0", picks(0, "aabb"))
    with sqlite_school.writing() as db:
        db.add(Endpoint(id="hook", url="", secret="", events=["submission.rescored"]))
        mark(db, Actor.operator(sqlite_school.id), taken["submission_id"], "q0_2", 1)
        told = db.scalars(select(Delivery.data)).all()
        # Nothing is to be delivered: only what would be sent is of interest.
        db.rollback()
        db.on_commit.clear()
    assert [(one["student_id"], one["score"]) for one in told] == [(student.id, 3)]
