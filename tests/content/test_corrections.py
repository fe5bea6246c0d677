"""What reviewers correct and ask for is kept, and what the pages tell them is true."""

import threading

import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.classroom import Classroom, Production
from tests.support.model_replies import FRACTIONS, READING, scores, template
from tests.support.scripted_model import completion, error
from tests.support.servers import until

PACKAGE = "/api/knowledge-packages/kp"
RIGHT = "$1/5 + 1/5 = 2/5$"


@pytest.fixture
def plain_room(sqlite_school):
    return Classroom(sqlite_school)


@pytest.fixture
def proposal(model_room, model):
    """A sweep's proposal, in which the model added a wrong example."""
    examples = [*FRACTIONS["examples"], "$1/5 + 1/5 = 2/10$"]
    blank = {"visual_analogy": "", "reason": "Too few examples."}
    model.on("evolve", FRACTIONS | blank | {"examples": examples})
    model_room.report("old", dropped=30)
    [finding] = model_room.sweep()
    return Production(model_room, finding["production_id"]).wait()


def page_of(run, client=None):
    reader = Reader.signed_in(client or run.room.volunteer, served=True)
    return reader, reader.get(f"/reviews/{run.id}")


def change_definition(room):
    room.teacher.put(PACKAGE, {"skill_id": "sk_frac", **FRACTIONS, "definition": "Changed."})


def test_a_wrong_example_in_a_proposal_is_named_corrected_and_written_from(proposal, model):
    room, (reader, page) = proposal.room, page_of(proposal)
    assert page.page.xpath("//h3[following-sibling::div[1][@class='diff quoted']]/text()") == [
        "Examples"
    ]

    page = press(
        reader, reader.get(f"/reviews/{proposal.id}/package"), "Save", {"examples.1": RIGHT}
    )
    assert "Check them, or send them back" in page.words
    assert room.teacher.get(PACKAGE)["examples"] == FRACTIONS["examples"]
    proposal.decide("reject", reason="Wrong.", feedback="Use the new example.")
    assert proposal.wait().read()["notices"] == []
    proposal.publish(trial=False)

    assert model.asked("write_reading")[-1]["package"]["examples"][1] == RIGHT
    assert room.teacher.get(PACKAGE)["examples"][1] == RIGHT
    assert room.versions() == {1: "superseded", 2: "superseded", 3: "current"}
    room.teacher.post(proposal.url("rollback"))
    assert room.teacher.get(PACKAGE)["current_version"] == 1


def test_a_teachers_save_neither_hides_a_proposal_nor_is_undone_by_its_correction(proposal):
    change_definition(proposal.room)
    _, page = page_of(proposal)
    proposal.decide("edit", package={"examples": [RIGHT]})

    assert proposal.read()["changed_fields"] == ["examples"]
    assert "What changes in the package" in page.words
    assert "their version stays current" in page.words
    proposal.publish(trial=False)
    assert proposal.room.teacher.get(PACKAGE)["definition"] == "Changed."


def test_assembled_drafts_follow_a_corrected_package_and_rejection_changes_nothing(room):
    run = room.produce().wait()
    quiz = run.read()["items"][1]
    run.decide("edit", drafts=[{"id": quiz["id"], "title": "Mine"}])

    assert "package.concepts" in str(run.refused(422, "edit", package={"concepts": []}))
    run.refused(422, "edit")
    run.decide("edit", package={"examples": [RIGHT]})
    reading, edited = run.read()["items"]
    run.decide("reject", reason="No.")

    assert RIGHT in reading["body"]
    assert (edited["title"], edited["questions"]) == ("Mine", quiz["questions"])
    assert room.versions() == {1: "current", 2: "rejected"}


def test_every_later_round_is_given_the_notes_and_the_edits(model_room, model):
    run = model_room.produce().wait()
    reading = run.read()["items"][0]["id"]
    run.decide("edit", drafts=[{"id": reading, "body": "Cut a pizza."}])
    model.on("review", scores("Too hard.", pedagogy=50), scores())

    for note in ("Use food.", "Be brief."):
        run.decide("reject", reason="Dull.", feedback=note, draft_ids=[reading])
        run.wait()

    _, *later = model.asked("write_reading")
    assert [asked["feedback"][:2] for asked in later] == [
        ["Use food."],
        ["Use food.", "Too hard."],
        ["Use food.", "Be brief."],
    ]
    assert {asked["edited_draft"]["body"] for asked in later} == {"Cut a pizza."}


@pytest.mark.parametrize("package_changes", [False, True])
def test_drafting_again_after_the_model_failed_keeps_notes_and_edits(
    model_room, model, package_changes
):
    run = model_room.produce().wait()
    reading, quiz = run.read()["items"]
    run.decide("edit", drafts=[{"id": quiz["id"], "questions": quiz["questions"][1:2]}])
    model.on("write_reading", error(402), READING)
    run.decide("reject", reason="Dull.", feedback="Use food.", draft_ids=[reading["id"]])
    assert "notes and edits are kept" in page_of(run.wait("failed"))[1].words
    model_room.report("old", dropped=30)
    assert [finding["result"] for finding in model_room.sweep()] == ["open_run"]
    if package_changes:
        change_definition(model_room)

    again = model_room.produce().wait()

    assert (again.id != run.id) == package_changes
    assert model.asked("write_reading")[-1]["feedback"] == ["Use food."]
    assert [form["text"] for form in again.publish()[1]["questions"]] == ["What is 1/7 + 2/7?"]


def test_nothing_can_be_sent_back_without_a_model(plain_room):
    run = plain_room.produce().wait()

    assert run.refused(409, "reject", reason="Dull.", feedback="More.")["code"] == "no_model"
    assert "Send back" not in page_of(run)[1].words
    assert run.read()["decisions"] == []


def test_a_rollback_promises_earlier_lessons_only_if_there_were_any(plain_room):
    plain_room.teacher.put("/api/knowledge-packages/new", {"skill_id": "sk_frac", **FRACTIONS})
    said = {}
    for package in ("kp", "new"):
        (run := plain_room.produce(package).wait()).publish()
        reader, page = page_of(run, plain_room.teacher)
        after = press(reader, page, "Roll back").words
        said[package] = ("the ones before" in page.text, "earlier lessons again" in after)

    assert said == {"kp": (True, True), "new": (False, False)}


def test_a_run_cancelled_before_drafting_offers_nothing_to_edit(model_room, model):
    model.on("write_reading", completion(READING, hold=(answer := threading.Event())))
    run = model_room.produce()
    until(lambda: model.asked("write_reading"))
    model_room.admin.post(run.url("cancel"))
    answer.set()

    words = page_of(run)[1].words
    assert "cancelled before its drafts were ready" in words
    assert not any(untrue in words for untrue in ("Edit it", "replaces nothing", "are published"))


@pytest.mark.parametrize("part", ["knowledge_packages", "skills", "course"])
def test_an_archived_run_leaves_the_queue_and_comes_back_whole(plain_room, part):
    def archive(retired):
        course = plain_room.teacher.get("/api/courses/course")
        change = {"retired": retired}
        body = change if part == "course" else {part: [course[part][0] | change]}
        plain_room.teacher.put("/api/courses/course", body)
        return [each["workflow_id"] for each in plain_room.volunteer.get("/api/reviews")["items"]]

    run = plain_room.produce().wait()
    run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "title": "Mine"}])

    assert archive(True) == []
    assert run.refused(409, "approve")["code"] == "retired"
    page = page_of(run)[1].words
    assert "is archived" in page
    assert "Approve and publish" not in page
    assert archive(False) == [run.id]
    assert run.publish()[0]["title"] == "Mine"


def test_the_console_shows_samples_of_a_template_and_edits_or_drops_it(model_room, model):
    other = template(question="What is <<a>>/<<b>> + 1/<<b>>?")
    model.on("write_templates", {"templates": [template(), other]})
    run = model_room.produce(add=["practice"]).wait()
    [draft], (reader, page) = run.read()["items"], page_of(run)
    for instance in draft["instances"][draft["questions"][0]["id"]]:
        texts = (instance["text"], *instance["hints"], instance["answers"][1]["feedback"])
        assert all(text in page.words for text in texts)

    editor = reader.get(f"/reviews/{run.id}/drafts/{draft['id']}")
    typed = {"drafts.0.questions.0.text": "", "drafts.0.questions.1.variables.0.max": "5"}
    press(reader, editor, "Save", typed)

    [kept], before = run.read()["items"][0]["questions"], draft["questions"][1]
    before["variables"][0]["max"] = "5"
    assert kept == before | {"id": kept["id"]}
