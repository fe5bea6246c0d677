"""What an admin reads about workflows and sweeps."""

import pytest

from app.base.workflows.definition import workflow_types
from app.console.admin import names
from tests.console.reader import Reader
from tests.support.classroom import Classroom


@pytest.fixture(scope="module")
def room(sqlite_site):
    """With a submission, a regrade, a sweep that needs a person, and drafts that wait."""
    room = Classroom(sqlite_site.new_school(), students=25)
    room.handed_in = room.student.take("check", [])["workflow_id"]
    room.teacher.post("/api/quizzes/check/regrade", {})
    room.report("old", dropped=25)
    room.sweep()
    room.run = room.produce().wait()
    return room


@pytest.fixture(scope="module")
def reader(room):
    return Reader.signed_in(room.admin)


def test_workflows_name_their_student_quiz_or_package(room, reader):
    work = f"{room.student.id.title()} · Check"
    assert set(reader.get("/admin/workflows?lang=en").page.xpath("//main//li//a/text()")) == {
        "Regrade: Sums · Check",
        f"Submission: {work}",
        "Content evolution",
        "Content production: Sums · Fractions",
    }
    assert work in reader.get(f"/admin/workflows/{room.handed_in}").words


@pytest.mark.parametrize(
    ("type", "counts"), [("", ["1"]), ("content_review", ["1"]), ("regrade", [])]
)
def test_the_tabs_count_only_the_chosen_type(reader, type, counts):
    page = reader.get(f"/admin/workflows?type={type}&lang=en").page
    assert page.xpath("//nav[@class='tabs']//span/text()") == counts


def test_a_refusal_puts_the_status_in_words(room):
    refusal = room.admin.refused(409, "POST", room.run.url("resume"))
    assert refusal["message"].endswith("this one is waiting for a person.")


def test_steps_and_a_sweeps_reason_are_in_the_readers_language(room, reader):
    steps = reader.get(f"/admin/workflows/{room.run.id}?lang=vi").page.xpath("//tbody//th/text()")
    assert steps[:3] == [
        "Soạn bản nháp, vòng 1",
        "AI kiểm tra chất lượng, vòng 1",
        "Chờ người duyệt",
    ]
    assert "Chưa cấu hình mô hình AI" in reader.get("/admin/content/evolution?lang=vi").words
    [finding] = room.admin.get("/api/evolution/findings")["items"]
    assert finding["reason"] == "No model is configured, so a person should revise it."


def test_every_type_and_step_has_a_name():
    kinds = workflow_types().values()
    assert {kind.name for kind in kinds} - names.TYPES.keys() == set()
    assert {step.name for kind in kinds for step in kind.steps} - names.STEPS.keys() == set()


def test_an_admin_sets_the_daily_limit_on_model_calls(sqlite_school, sign_in):
    visitor = sign_in(sqlite_school.admin)
    page = visitor.page
    page.get_by_role("link", name="Model calls").click()

    for typed, stored in (("200", 200), ("", None), ("0", 0)):
        page.get_by_label("Most calls in a day").fill(typed)
        with page.expect_navigation():
            page.get_by_role("button", name="Save").click()
        assert sqlite_school.admin.get("/api/model-usage")["daily_limit"] == stored
        assert page.get_by_label("Most calls in a day").input_value() == typed
    visitor.check("model-usage")
