from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from app.base.identity.models import Organization
from app.courses.curriculum.models import Activity
from app.features.evolution.sweeps import start_due_sweeps
from tests.support.classroom import COURSE, Classroom


def ago(**time):
    return (datetime.now(UTC) - timedelta(**time)).isoformat()


def event(type, **fields):
    return {"activity_id": "old", "event_type": type, **fields}


def send(student, *events):
    return student.post("/api/telemetry", {"events": list(events)})


def test_each_learner_counts_once_by_how_they_ended(school):
    room = Classroom(school, students=8)
    histories = [
        [event("start"), event("hint"), event("hint"), event("complete", time_spent_secs=100)],
        [event("dropout", occurred_at=ago(hours=2)), event("complete"), event("dropout")],
        [event("complete", occurred_at=ago(days=90)), event("start", occurred_at=ago(days=3))],
        [event("start", occurred_at=ago(hours=25))],
        [event("start"), event("dropout", time_spent_secs=600, occurred_at=ago(days=-400))],
        [event("start", occurred_at=ago(hours=23), time_spent_secs=9)],
        [event("dropout", occurred_at=ago(days=2)), event("start")],
        [event("dropout", occurred_at=ago(days=31))],
    ]
    for student, events in zip(room.students, histories, strict=True):
        send(student, *events)

    room.sweep()

    figures = room.analytics()["old"]
    assert (figures["sample_size"], figures["in_progress"], figures["verdict"]) == (5, 2, "too_few")
    assert (figures["completion_rate"], figures["dropout_rate"]) == (0.6, 0.4)
    assert (figures["avg_time_secs"], figures["avg_hints_used"]) == (350, pytest.approx(0.4))
    assert figures["confusion_score"] == pytest.approx(0.7 * 0.4 + 0.3)
    room.sweep(time_window_days=60)
    assert room.analytics()["old"]["sample_size"] == 6


def test_repeats_count_once_even_at_once_but_two_students_may_use_one_id(school):
    room = Classroom(school, students=2)
    events = [
        event("hint", id="1"),
        event("hint", occurred_at=ago(minutes=1)),
        event("complete", id="2"),
    ]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda order: send(room.student, *events[::order] * 2), (1, -1, 1, -1)))

    assert send(room.student, *events) == {"accepted": 0, "repeated": 3}
    assert send(room.students[1], *events) == {"accepted": 3, "repeated": 0}
    room.sweep()
    assert room.analytics()["old"]["avg_hints_used"] == 2


def test_one_student_weighs_as_one_however_much_they_send(school):
    room = Classroom(school, students=25)
    room.report("old", completed=24, first=1, time_spent_secs=100)
    flood = [event(type, time_spent_secs=1e9) for type in ("hint", "dropout")] * 500

    send(room.student, *flood)

    assert room.sweep() == []
    figures = room.analytics()["old"]
    assert (figures["sample_size"], figures["dropout_rate"], figures["verdict"]) == (
        25,
        0.04,
        "healthy",
    )
    assert (figures["avg_time_secs"], figures["avg_hints_used"]) == (144, pytest.approx(0.4))
    with school.reading() as db:
        assert db.scalar(select(Activity.completion_rate)) == 0.96


def test_handing_in_a_quiz_completes_it_without_a_word_from_the_client(school):
    quiz = {
        "id": "old",
        "type": "quiz",
        "title": "Check",
        "skill_id": "sk_frac",
        "quiz_id": "check",
    }
    room = Classroom(school, students=2, course=COURSE | {"activities": [quiz]})
    for student in room.students:
        send(student, event("start", occurred_at=ago(days=2)))
    room.student.take("check", [])

    room.sweep()

    assert room.analytics()["old"]["dropout_rate"] == 0.5


def test_a_batch_with_one_bad_event_is_refused_whole(sqlite_school):
    room = Classroom(sqlite_school, students=2)
    [outsider] = sqlite_school.users("student")

    def refused(status, sender, *events):
        return list(sender.refused(status, "POST", "/api/telemetry", {"events": events})["details"])

    good, mine = event("start"), event("start", student_id=room.student.id)
    assert refused(422, room.student, good, good | {"activity_id": "x"}) == ["events.1.activity_id"]
    assert refused(422, room.student, good, event("yawn")) == ["events.1.event_type"]
    assert refused(422, room.student, good | {"time_spent_secs": -1}) == [
        "events.0.time_spent_secs"
    ]
    assert refused(422, room.student, *[good] * 1001) == ["events"]
    assert refused(422, outsider, good) == ["events.0.activity_id"]
    assert refused(422, room.admin, mine, good) == ["events.1.student_id"]
    for sender in (room.students[1], room.teacher, room.volunteer):
        refused(403, sender, mine)
    room.volunteer.refused(403, "GET", "/api/content-analytics")
    assert sqlite_school.count("evd_content_telemetry") == 0


def test_with_no_model_a_weak_package_is_listed_and_a_revision_has_its_figures(school):
    room = Classroom(school, students=30)
    room.report("old", completed=27, dropped=3)
    reading, _ = room.produce().wait().publish()
    room.report(reading["id"], completed=6, dropped=24)

    [finding] = room.sweep()

    assert (finding["result"], finding["activity_ids"]) == ("needs_person", [reading["id"]])
    assert room.versions() == {1: "current"}
    [effect] = room.teacher.get("/api/evolution/effects")["items"]
    assert 0 < effect["change_low"] < effect["dropout_change"] < effect["change_high"] < 1
    assert effect["effect"] == "unclear"
    assert school.users("teacher")[0].get("/api/evolution/effects")["total"] == 0


def test_beats_at_once_start_one_sweep_when_a_day_has_passed_or_enough_has_happened(
    new_site, database
):
    site = new_site(database, QUIZLOOP_SWEEP_AFTER_EVENTS=4)
    quiet, busy, old = (Classroom(site.new_school(in_process=True), students=2) for _ in range(3))
    quiet.report("old", dropped=1)
    busy.report("old", dropped=2)
    with old.school.writing() as db:
        yesterday = datetime.now(UTC) - timedelta(hours=25)
        db.execute(update(Organization).filter_by(id=old.school.id).values(created_at=yesterday))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(start_due_sweeps, [site.runtime] * 3))
    site.sql("UPDATE ops_workflows SET status = 'completed', completed_at = created_at")
    start_due_sweeps(site.runtime)

    started = site.sql("SELECT organization_id, trigger_type FROM ops_workflows ORDER BY 2")
    assert started == [(old.school.id, "schedule"), (busy.school.id, "telemetry")]
