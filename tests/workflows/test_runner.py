from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import pytest

from app.base.workflows.reconciler import reconcile
from app.core.clock import now
from app.core.queues import Queue
from tests.support.audit import assert_equal_to_a_replay, assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.support.statements import statements

LATER = timedelta(minutes=1)


def hand_in(school, students, **class_fields):
    _, pupils = school.open_class(ladder(), students, **class_fields)
    return [pupil.hand_in("quiz0", picks(0, "aabb")) for pupil in pupils]


def test_a_message_that_arrives_twice_has_its_effect_once(crank, idle_school):
    hand_in(idle_school, 3)
    lease = crank.claim()
    for index in range(5):
        onward = crank.run(lease, index)
        assert crank.run(lease, index) is None
        lease = onward
    assert_processed_once(idle_school, 3, questions=4)


def test_a_cohort_of_twenty_takes_no_more_statements_than_a_cohort_of_two(crank, idle_school):
    _, pupils = idle_school.open_class(ladder(), 23)
    counts = []
    for cohort in (pupils[:1], pupils[1:3], pupils[3:]):
        for pupil in cohort:
            pupil.hand_in("quiz0", picks(0, "aabb"))
        with statements(crank.site) as sent:
            crank.finish(crank.claim())
        counts.append(len(sent))
    assert counts[1] == counts[2] < 75
    assert_processed_once(idle_school, 23, questions=4)


def test_a_claim_is_committed_before_any_step_runs(crank, idle_school):
    [accepted] = hand_in(idle_school, 1)
    assert idle_school.status(accepted["workflow_id"])["status"] == "pending"
    crank.claim()
    status = idle_school.status(accepted["workflow_id"])
    assert [step["status"] for step in status["steps"]] == ["running"] + ["pending"] * 4
    assert crank.claim() is None


def test_a_backlog_leaves_room_in_the_next_cohort_for_another_organisation(crank, idle_school):
    hand_in(idle_school, 45)
    other = crank.site.new_school("Other", in_process=True)
    [accepted] = hand_in(other, 1)
    lease = crank.claim()
    assert lease.members[other.id] == [accepted["workflow_id"]]
    crank.finish(lease)
    assert_processed_once(other, 1, questions=4)


def test_a_bulk_error_marks_only_the_member_that_causes_it(crank, idle_school):
    accepted = hand_in(idle_school, 9)
    bad = accepted.pop(4)
    with refusing(crank.site, "evd_evidence", [bad["submission_id"]]):
        crank.finish(crank.claim())
    assert idle_school.status(bad["workflow_id"])["status"] == "retrying"
    for mate in accepted:
        status = idle_school.status(mate["workflow_id"])
        assert (status["status"], {s["retry_count"] for s in status["steps"]}) == ("completed", {0})


def test_a_retry_neither_runs_early_nor_loses_its_lease_while_it_waits(crank, idle_school):
    [bad] = hand_in(idle_school, 1)
    with refusing(crank.site, "evd_evidence", [bad["submission_id"]]):
        crank.run(crank.claim(), 0, 1)
    lease = crank.lease_of(idle_school, bad["workflow_id"])
    assert crank.run(lease, 1) is None
    reconcile(crank.runtime, Queue.GRADING, now() + timedelta(seconds=8.5))
    assert crank.lease_of(idle_school, bad["workflow_id"]) == lease
    assert idle_school.count("evd_evidence") == 0


def test_a_lease_is_judged_by_when_the_reconciler_was_sent(crank, idle_school):
    [accepted] = hand_in(idle_school, 1)
    lease = crank.claim()
    reconcile(crank.runtime, Queue.GRADING, now())
    lease = crank.run(lease, 0)
    assert lease

    reconcile(crank.runtime, Queue.GRADING, now() + LATER)
    assert crank.run(lease, 1) is None
    crank.finish(crank.lease_of(idle_school, accepted["workflow_id"]), start=1)
    assert_processed_once(idle_school, 1, questions=4)


def test_the_reconciler_rings_for_a_backlog_only_when_claims_have_stopped(
    crank, idle_school, monkeypatch
):
    hand_in(idle_school, 25)
    rung = []
    monkeypatch.setattr(
        "app.base.workflows.reconciler.enqueue_claim", lambda _, kind: rung.append(kind.name)
    )
    crank.claim()
    reconcile(crank.runtime, Queue.GRADING, now())
    assert rung == []
    reconcile(crank.runtime, Queue.GRADING, now() + timedelta(seconds=3))
    assert rung == ["evidence_processing"]


def test_lost_leases_alone_fail_nobody(crank, idle_school):
    [accepted] = hand_in(idle_school, 1)
    crank.claim()
    for _ in range(6):
        reconcile(crank.runtime, Queue.GRADING, now() + LATER)
    assert idle_school.status(accepted["workflow_id"])["status"] == "running"


def test_a_cancelled_workflow_stays_cancelled_and_no_replay_revives_it(crank, idle_school):
    _, [student] = idle_school.open_class(ladder())
    first = student.hand_in("quiz0", picks(0, "bbbb"))
    lease = crank.run(crank.claim(), 0, 1)
    cancel = f"/api/workflows/{first['workflow_id']}/cancel"
    idle_school.admin.post(cancel)
    assert crank.run(lease, 2) is None
    student.hand_in("quiz0", picks(0, "aaaa"))
    crank.finish(crank.claim())

    assert idle_school.status(first["workflow_id"])["status"] == "cancelled"
    idle_school.admin.refused(409, "POST", cancel)
    idle_school.admin.refused(409, "POST", f"/api/workflows/{first['workflow_id']}/resume")
    assert_equal_to_a_replay(idle_school, answers=4)


def test_an_old_submission_that_is_resumed_does_not_become_the_current_advice(crank, idle_school):
    _, [student] = idle_school.open_class(ladder())
    old = student.hand_in("quiz0", picks(0, "bbbb"))
    with refusing(crank.site, "evd_evidence", [old["submission_id"]]):
        crank.run(crank.claim(), 0, 1, retries=0)
    new = student.hand_in("quiz1", picks(1, "bbbb"))
    crank.finish(crank.claim())
    before = student.results(new)["recommendation"]

    assert idle_school.admin.post("/api/workflows/resume", {}) == {"resumed": 1}
    crank.finish(crank.lease_of(idle_school, old["workflow_id"]), start=1)

    current = student.get(f"/api/learners/{student.id}/recommendation?course_id=course")
    assert (current["id"], current["activity_id"]) == (before["id"], "read0")
    assert [gap["skill_id"] for gap in student.results(new)["gaps"]] == ["k0", "k1"]
    assert_processed_once(idle_school, 2, questions=4)


def test_cohorts_that_share_learners_lose_no_update(crank, idle_school):
    _, pupils = idle_school.open_class(ladder(), 6)
    leases = []
    for quiz in (0, 1, 2, 0):
        for pupil in pupils if quiz % 2 else reversed(pupils):
            pupil.hand_in(f"quiz{quiz}", picks(quiz, "abab"))
        leases.append(crank.claim())
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(crank.finish, reversed(leases)))
    assert_processed_once(idle_school, 24, questions=4)
    assert idle_school.count("ops_workflow_logs") == 0


def test_a_missing_submission_fails_at_once(crank, idle_school):
    [accepted] = hand_in(idle_school, 1)
    crank.site.sql("DELETE FROM lrn_submissions")
    crank.run(crank.claim(), 0)
    status = idle_school.status(accepted["workflow_id"])
    assert (status["status"], status["retry_count"]) == ("failed", 0)
    assert "not found" in status["error_message"]


@pytest.mark.parametrize("database", ["postgres"])
def test_plans_made_on_empty_tables_do_not_read_them_whole_later(crank, idle_school):
    _, pupils = idle_school.open_class(ladder(), 120)

    def index_rows_read():
        """A connection reports its counts late unless it is told to, so each in a pool is told."""
        for engine in (crank.runtime.database.reader, crank.runtime.database.writer):
            with ExitStack() as held:
                for _ in range(engine.pool.checkedin()):
                    held.enter_context(engine.begin()).exec_driver_sql(
                        "SELECT pg_stat_force_next_flush()"
                    )
        return Counter(
            dict(crank.site.sql("SELECT indexrelname, idx_tup_read FROM pg_stat_user_indexes"))
        )

    def one_by_one(some):
        before = index_rows_read()
        for pupil in some:
            pupil.hand_in("quiz0", picks(0, "aabb"))
            crank.finish(crank.claim())
        return index_rows_read() - before

    one_by_one(pupils[:12])
    early = one_by_one(pupils[12:15])
    for pupil in pupils[18:]:
        pupil.hand_in("quiz0", picks(0, "aabb"))
    while lease := crank.claim():
        crank.finish(lease)
    grown = one_by_one(pupils[15:18]) - early
    assert {index: rows for index, rows in grown.items() if rows > 50} == {}
