import pytest

from app.base.identity.actor import Actor
from app.courses.curriculum.models import KnowledgePackage
from app.courses.materials.packages import propose_version
from app.features.content.production import open_run, plan
from tests.console.browser import HOSTILE
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.content.conftest import model, model_room, model_site  # noqa: F401
from tests.support.classroom import Classroom
from tests.support.model_replies import FRACTIONS


@pytest.fixture
def run(sqlite_school):
    return Classroom(sqlite_school).produce().wait()


@pytest.fixture
def reader(run):
    return Reader.signed_in(run.room.volunteer, served=True)


def test_nobody_approves_what_was_edited_after_they_read_it(run, reader):
    opened = reader.get(f"/reviews/{run.id}")
    run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "body": "Slipped in."}])
    refused = press(reader, opened, "Approve and publish", status=409)
    assert "Slipped in." in refused.words
    assert run.room.live() == {"old"}


def test_a_draft_is_sent_back_and_then_the_run_is_rejected(model_room):  # noqa: F811
    run, reader = model_room.produce().wait(), Reader.signed_in(model_room.volunteer, served=True)
    page, note = reader.get(f"/reviews/{run.id}"), {"reason": "Too short."}
    press(reader, page, "Send back", note | {"draft_ids": None}, 422)
    press(reader, page, "Send back", note)
    assert run.wait().read()["run"]["round"] == 2
    assert "Too short." in press(reader, reader.get(f"/reviews/{run.id}"), "Reject", note).words
    assert run.read()["run"]["stage"] == "rejected"
    assert "Fractions" not in reader.get("/reviews").words
    assert "Rejected" in reader.get("/reviews?stage=all").words


def test_a_discarded_draft_is_not_published_and_a_teacher_rolls_back(run, reader):
    press(reader, press(reader, reader.get(f"/reviews/{run.id}"), "Discard"), "Approve and publish")
    assert run.wait("completed").room.live() == {"old", run.read()["items"][1]["id"]}
    teacher = Reader.signed_in(run.room.teacher)
    press(teacher, teacher.get(f"/reviews/{run.id}"), "Roll back")
    assert run.room.live() == {"old"}


def test_questions_are_added_to_a_draft_and_removed(run, reader):
    draft = run.read()["items"][1]
    new = f"drafts.0.questions.{len(draft['questions'])}."
    typed = {"drafts.0.questions.0.text": "", new + "text": "New?"}
    typed |= {new + "options.0.text": "No", new + "options.1.text": "Yes"}
    page = reader.get(f"/reviews/{run.id}/drafts/{draft['id']}")
    refused = press(reader, page, "Save", typed, 422)
    assert "No option is correct" in refused.words
    press(reader, refused, "Save", {new + "options.1.correct": "yes"})
    *kept, added = run.read()["items"][1]["questions"]
    assert [one | {"id": ""} for one in kept] == [
        one | {"id": ""} for one in draft["questions"][1:]
    ]
    assert [(one["text"], one["correct"]) for one in added["options"]] == [
        ("No", False),
        ("Yes", True),
    ]


def test_the_difference_shows_a_key_that_has_moved(run, reader):
    run.publish()
    second = run.room.produce().wait()
    assert reader.get(f"/reviews/{second.id}").words.count("The text is the same.") == 2
    quiz = second.read()["items"][1]
    for option in quiz["questions"][0]["options"]:
        option["correct"] = not option["correct"]
    second.decide("edit", drafts=[{"id": quiz["id"], "questions": quiz["questions"]}])
    changed = reader.get(f"/reviews/{second.id}").page.xpath("//del/text() | //ins/text()")
    assert {text.strip() for text in changed} == {"☑", "☐"}


def test_a_proposed_package_shows_its_reason_and_its_changes_as_text(sqlite_school):
    room, operator = Classroom(sqlite_school), Actor.operator(sqlite_school.id)
    with sqlite_school.writing() as db:
        proposed = FRACTIONS | {"examples": [*FRACTIONS["examples"], HOSTILE]}
        number = propose_version(db, operator, "kp", proposed, f"Too hard. {HOSTILE}")
        package = db.need(KnowledgePackage, "kp", "package")
        plan(db, operator, id := open_run(db, package, "evolution"), package, number)
    shown = Reader.signed_in(room.volunteer).get(f"/reviews/{id}")
    assert f"Too hard. {HOSTILE}" in shown.words
    assert "".join(shown.page.find_class("diff")[0].xpath("ins/text()")).strip() == HOSTILE
