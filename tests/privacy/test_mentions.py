"""Erasure reaches the workflows that go through many learners."""

import pytest

from app.base.workflows import journal
from app.base.workflows.claim import claim
from app.base.workflows.definition import workflow_types
from app.base.workflows.runner import run_step
from tests.privacy.test_privacy import everything
from tests.support.courses import ladder, picks
from tests.workflows.conftest import Crank


@pytest.fixture
def school(new_site, database):
    """With no worker, and a regrade that takes one student at a time."""
    return new_site(database, QUIZLOOP_REGRADE_LARGEST_PIECE=2).new_school(in_process=True)


@pytest.fixture
def students(school):
    """Each has made two attempts, whose scores a regrade would change."""
    crank, (_, students) = Crank(school.site), school.open_class(ladder(), 3)
    for student in students * 2:
        student.hand_in("quiz0", picks(0, "aabb"))
    crank.finish(crank.claim())
    school.admin.patch("/api/questions/q0_3", {"voided": True})
    return students


def run(school, workflow_id, turns):
    """Delivers its next step, up to that many times."""
    crank = Crank(school.site)
    kind = workflow_types()[school.status(workflow_id)["type"]]
    claim(crank.runtime, kind)
    for _ in range(turns):
        where = "SELECT next_step FROM ops_workflows WHERE id = :id AND status = 'running'"
        for (name,) in school.site.sql(where, id=workflow_id):
            lease = crank.lease_of(school, workflow_id)
            run_step(crank.runtime, kind, kind.steps_from(name)[0], lease, "task")


def erase_the_one_at_the_cursor(school, student):
    assert student.id in str(everything(school.site, school)["ops_workflow_context"])
    school.admin.post(f"/api/learners/{student.id}/erase", {"confirm": student.id})
    assert student.id not in str(everything(school.site, school))


def test_a_cancelled_regrade_keeps_no_erased_student(school, students):
    id = school.admin.post("/api/quizzes/quiz0/regrade", {})["workflow_id"]
    run(school, id, turns=2)
    school.admin.post(f"/api/workflows/{id}/cancel")
    erase_the_one_at_the_cursor(school, students[0])


@pytest.mark.parametrize("at", [0, 1])
def test_a_running_regrade_then_skips_and_repeats_nobody(school, students, at):
    id = school.admin.post("/api/quizzes/quiz0/regrade", {"dry_run": True})["workflow_id"]
    run(school, id, turns=2 + at)
    erase_the_one_at_the_cursor(school, students.pop(at))
    run(school, id, turns=5)
    assert school.status(id)["output"]["changed"] == 6
    changes = school.admin.get(f"/api/regrades/{id}/changes")["items"]
    assert sorted(one["student_id"] for one in changes) == sorted(one.id for one in students * 2)


def test_a_finished_replay_keeps_no_erased_student(school, students):
    id = school.admin.post("/api/courses/course/replay", {})["workflow_id"]
    run(school, id, turns=5)
    assert school.status(id)["status"] == "completed"
    erase_the_one_at_the_cursor(school, students[-1])


def test_an_error_keeps_no_erased_student_and_the_rest_of_its_text(school, students):
    id, leaver = school.admin.post("/api/quizzes/quiz0/regrade", {})["workflow_id"], students[0].id
    run(school, id, turns=1)
    with school.writing() as db:
        cause = f"KeyError: ('{leaver}', '{leaver}0')"
        journal.give_up(db, workflow_types()["regrade"], id, "Regrade Submissions", cause, cause)
    school.admin.post(f"/api/learners/{leaver}/erase", {"confirm": leaver})
    left = f"KeyError: ('[erased]', '{leaver}0')"
    assert school.status(id)["error_message"] == school.logs(id)[-1]["trace"] == left
    assert school.logs(id)[-1]["message"].endswith(left)
