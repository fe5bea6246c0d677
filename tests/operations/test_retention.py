from datetime import timedelta

from sqlalchemy import update

from app.base.webhooks.outbox import enqueue
from app.core.clock import now
from app.features.evolution.models import TelemetryEvent
from app.operations import retention
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.workflows.conftest import Crank

SWEPT = ("ops_workflow_steps", "ops_workflow_logs", "ops_webhook_deliveries", "iam_tokens")


def test_only_what_has_served_its_time_goes_and_results_stay(new_site, database, monkeypatch):
    site = new_site(database)
    school, crank = site.new_school(in_process=True), Crank(site)
    _, [student] = school.open_class(ladder())
    done, failed, cancelled = (student.hand_in("quiz0", picks(0, "ab")) for _ in range(3))
    school.admin.post(f"/api/workflows/{cancelled['workflow_id']}/cancel")
    with refusing(site, "evd_evidence", [failed["submission_id"]]):
        crank.run(crank.claim(), *range(5), retries=0)
    school.admin.post("/api/tokens", {"user_ids": [student.id], "expires_in": 30 * 24 * 3600})
    with school.writing() as db:
        enqueue(db, ["hook"], "content.published", [{}])
    results, failed_log = student.results(done), school.logs(failed["workflow_id"])
    monkeypatch.setattr(retention, "BATCH", 2)

    def left_after(days):
        monkeypatch.setattr(retention, "now", lambda: now() + timedelta(days))
        retention.sweep(site.runtime)
        return [school.count(table) for table in SWEPT]

    assert left_after(29) == [6, 2, 1, 4]
    assert left_after(31) == [1, 1, 0, 3]
    assert student.results(done) == results
    assert school.logs(failed["workflow_id"]) == failed_log
    steps = school.status(done["workflow_id"])["steps"]
    assert [step["status"] for step in steps] == ["completed"] * 5


def test_telemetry_goes_after_a_year_and_takes_no_other_schools_twin_along(new_site, database):
    site = new_site(database)
    schools = [site.new_school(in_process=True) for _ in range(2)]
    for school, age in zip(schools, (366, 364), strict=True):
        _, [student] = school.open_class(ladder(skills=1))
        event = {"id": "e1", "activity_id": "read0", "event_type": "start"}
        student.post("/api/telemetry", {"events": [event]})
        with school.writing() as db:
            db.execute(update(TelemetryEvent).values(created_at=now() - timedelta(age)))
    assert len(site.sql("SELECT DISTINCT id FROM evd_content_telemetry")) == 1

    retention.sweep(site.runtime)

    assert [school.count("evd_content_telemetry") for school in schools] == [0, 1]


def test_a_huge_number_of_days_does_not_stop_the_rest_of_the_sweep(new_site, monkeypatch):
    site = new_site(QUIZLOOP_KEEP_TELEMETRY_DAYS=999_999_999)
    school, crank = site.new_school(in_process=True), Crank(site)
    _, [student] = school.open_class(ladder())
    student.hand_in("quiz0", picks(0, "ab"))
    crank.run(crank.claim(), *range(5))
    assert school.count("ops_workflow_steps") == 5
    monkeypatch.setattr(retention, "now", lambda: now() + timedelta(31))
    retention.sweep(site.runtime)
    assert school.count("ops_workflow_steps") == 0
