"""A submission whose workflow was cancelled can still be graded."""

import pytest

from app.base.workflows.claim import claim
from app.base.workflows.runner import run_step
from app.features.marking.steps import REGRADE
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.faults import refusing


@pytest.fixture
def failed(crank, idle_school):
    """The teacher, the student, and a hand-in that failed before it had a score."""
    teacher, [student] = idle_school.open_class(ladder())
    accepted = student.hand_in("quiz0", picks(0, "aaab"))
    with refusing(crank.site, "ops_workflow_steps", [accepted["workflow_id"]], "workflow_id"):
        crank.run(crank.claim(), 0, retries=0)
    return teacher, student, accepted


def test_cancelling_warns_and_a_restart_grades_the_submission(crank, idle_school, failed):
    _, student, accepted = failed
    admin, path = idle_school.admin, f"/api/workflows/{accepted['workflow_id']}"
    admin.refused(409, "POST", f"{path}/restart")
    assert "has no score until" in admin.post(f"{path}/cancel")["warning"]
    assert "Restart it" in admin.refused(409, "POST", f"{path}/resume")["message"]

    assert admin.post(f"{path}/restart")["resumed_from_step"] == "Grade Submission"
    assert admin.get(f"{path}/status")["completed_at"] is None
    crank.finish(crank.lease_of(idle_school, accepted["workflow_id"]))
    assert student.results(accepted)["score"] == 3
    assert_processed_once(idle_school, 1, questions=4)


@pytest.mark.parametrize(("dry_run", "status"), [(True, "cancelled"), (False, "completed")])
def test_a_regrade_grades_a_cancelled_submission(crank, idle_school, failed, dry_run, status):
    teacher, student, accepted = failed
    idle_school.admin.post(f"/api/workflows/{accepted['workflow_id']}/cancel")
    teacher.post("/api/quizzes/quiz0/regrade", {"dry_run": dry_run})
    lease = claim(crank.runtime, REGRADE)
    run_step(crank.runtime, REGRADE, REGRADE.steps[0], lease, "task")
    crank.finish(crank.lease_of(idle_school, accepted["workflow_id"]))
    results = student.results(accepted)
    assert (results["workflow_status"], results["score"]) == (status, None if dry_run else 3)


@pytest.mark.parametrize("database", ["sqlite"])
def test_the_console_warns_before_cancelling_and_offers_a_restart(idle_school, failed):
    id, reader = failed[2]["workflow_id"], Reader.signed_in(idle_school.admin)
    shown = reader.get(f"/admin/workflows/{id}")
    assert "has no score until" in shown.page.xpath("string(//@data-confirm)")
    press(reader, press(reader, shown, "Cancel the workflow"), "Restart")
    assert idle_school.status(id)["status"] == "running"


def test_only_a_submissions_workflow_is_restarted(idle_school):
    idle_school.open_class(ladder())
    id = idle_school.admin.post("/api/quizzes/quiz0/regrade", {})["workflow_id"]
    assert "warning" not in idle_school.admin.post(f"/api/workflows/{id}/cancel")
    idle_school.admin.refused(409, "POST", f"/api/workflows/{id}/restart")
