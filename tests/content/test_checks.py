"""The gate's checks by computation."""

import pytest

from app.console.volunteer.in_place import with_findings
from app.features.content import assembly, critic
from app.features.content.drafts import Draft
from engines.quality_gate import GateLimits
from tests.console.reader import Reader
from tests.support.classroom import COURSE, Classroom
from tests.support.model_replies import FRACTIONS, READING, brief, question, quiz, template

WRONG = "Fold a strip.\n\nSo 1/4 + 1/4 = 2/8.\n\nNow try it."
PROVED = "“1/4 + 1/4 = 2/8” is false. Computed: 1/4 + 1/4 = 1/2; 2/8 = 1/4"


def errors(draft):
    return [
        (one["rule"], one["question_id"]) for one in draft["review"]["flags"] if one["is_error"]
    ]


def room_with(school, **changes):
    package = {"id": "kp", "skill_id": "sk_frac", **FRACTIONS, **changes}
    return Classroom(school, course=COURSE | {"knowledge_packages": [package]})


def test_a_proved_error_fails_a_draft_that_the_critic_likes_and_goes_into_the_next_round(
    model_room, model
):
    model.on("write_reading", READING | {"body": WRONG}, READING)
    model.on("write_quiz", quiz(question(), question(7, wrong_answer_1="6/14")))
    model.on("write_templates", {"templates": [template(right_answer="<<(a + 2)/b as fraction>>")]})
    run = model_room.produce().wait()

    reading, wrong_quiz, practice = run.read()["items"]
    assert PROVED in model.asked("write_reading")[1]["feedback"]
    assert (reading["review"]["outcome"], reading["review"]["round"]) == ("passed", 2)
    told = "Question 2: The option “6/14” is marked as wrong, but equals the key “3/7”."
    assert told in model.asked("write_quiz")[2]["feedback"]
    assert wrong_quiz["review"]["scores"]["accuracy"] == 0.95
    assert errors(wrong_quiz) == [("equal_option", wrong_quiz["questions"][1]["id"])]
    assert errors(practice) == [("wrong_key", practice["questions"][0]["id"])]
    assert run.read()["run"]["failed_drafts"] == 2
    run.refused(422, "approve")

    mended = {"id": wrong_quiz["id"], "questions": wrong_quiz["questions"][:1]}
    run.decide("edit", drafts=[mended, {"id": practice["id"], "discarded": True}])
    assert run.publish()[1]["review"]["outcome"] == "passed"


def test_with_no_model_a_wrong_example_fails_the_drafts_that_show_it(school):
    run = room_with(school, examples=["1/3 + 1/3 = 2/9"]).produce().wait()

    drafts = run.read()
    assert [one["review"]["outcome"] for one in drafts["items"]] == ["failed", "failed"]
    assert [one["field"] for one in drafts["package_findings"]] == ["examples.0"]
    run.refused(422, "approve")
    run.publish(override_reason="The next page corrects it.")


def test_a_wrong_example_needs_an_override_also_when_no_draft_repeats_it(model_site, model):
    run = room_with(model_site[0].new_school(), examples=["1/3 + 1/3 = 2/9"]).produce().wait()

    assert run.read()["run"]["failed_drafts"] == 0
    assert "package has an error" in str(run.refused(422, "approve")["details"])


def test_a_reviewers_own_error_is_shown_in_place_and_fails_the_draft_until_it_is_mended(
    sqlite_school,
):
    run = Classroom(sqlite_school).produce().wait()
    reader, id = Reader.signed_in(run.room.volunteer, served=True), run.read()["items"][0]["id"]

    run.decide("edit", drafts=[{"id": id, "body": WRONG}])
    page = reader.get(f"/reviews/{run.id}").words
    assert f"So 1/4 + 1/4 = 2/8. Error in the maths. {PROVED} Now try it." in page
    assert "là sai. Kết quả tính được" in reader.get(f"/reviews/{run.id}?lang=vi").words
    run.refused(422, "approve")

    run.decide("edit", drafts=[{"id": id, "body": WRONG.replace("2/8", "2/4")}])
    assert run.publish()[0]["review"]["outcome"] == "unscored"


@pytest.mark.parametrize("locale", ["en", "vi"])
def test_assembled_drafts_may_show_false_counter_examples_and_misconceptions(locale):
    given = brief(locale, common_misconceptions=["1/2 + 1/3 = 2/5", "3² = 6"])
    for draft in (assembly.assemble_reading(given), assembly.assemble_quiz(given, "qz", 8)):
        flags = critic.review(None, given, draft, GateLimits()).flags
        assert [flag.message for flag in flags if flag.finding] == []


def test_each_error_stands_under_its_own_paragraph():
    paragraphs = [
        "So 2 + 2 = 4.\n\n$\\frac{1}{2} \\times 4 = 3$\n\n",
        "2x = 8, so x = 5.\n\n",
        "End.",
    ]
    draft = Draft("reading", "Sums", "".join(paragraphs))
    parts = with_findings(draft.body, critic.review(None, brief(), draft, GateLimits()).flags)
    assert [text for text, _ in parts] == paragraphs
    assert [[one.rule for one in found] for _, found in parts] == [
        ["false_statement"],
        ["wrong_step"],
        [],
    ]
