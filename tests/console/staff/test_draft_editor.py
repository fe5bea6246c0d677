import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.classroom import Classroom
from tests.support.courses import choice

QUESTION = "drafts.0.questions.{}."


@pytest.fixture
def run(sqlite_school):
    """Its quiz has the questions A?, B? and C?."""
    run = Classroom(sqlite_school).produce().wait()
    questions = [choice("q", text=f"{letter}?") for letter in "ABC"]
    run.decide("edit", drafts=[{"id": run.read()["items"][1]["id"], "questions": questions}])
    return run


@pytest.fixture
def reader(run):
    return Reader.signed_in(run.room.volunteer)


def editor(reader, run, place=1):
    return reader.get(f"/reviews/{run.id}/drafts/{run.read()['items'][place]['id']}")


def texts(run):
    return [question["text"] for question in run.read()["items"][1]["questions"]]


def test_a_problem_is_shown_at_its_own_question_after_another_is_removed(run, reader):
    typed = {QUESTION.format(0) + "text": "", QUESTION.format(2) + "points": "-1"}
    refused = press(reader, editor(reader, run), "Save", typed, 422)
    assert refused.page.xpath("//*[@aria-invalid]/@name") == [QUESTION.format(2) + "points"]
    assert refused.page.xpath("string(//*[@role='alert'])").startswith("Question 3: ")

    saved = press(reader, refused, "Save", {QUESTION.format(2) + "points": "2"})
    assert "1 question was removed" in saved.words
    assert texts(run) == ["B?", "C?"]


def test_each_question_without_a_key_is_marked_and_no_path_is_shown(run, reader):
    typed = {QUESTION.format(place) + "options.0.correct": None for place in (0, 2)}
    refused = press(reader, editor(reader, run), "Save", typed, 422)
    marked = refused.page.xpath("//section[p[@class='notice bad']]/h2/text()")
    assert marked == ["Question 1", "Question 3"]
    assert "drafts.0" not in refused.words


def test_a_new_question_without_a_text_is_refused_and_its_options_are_kept(run, reader):
    new = QUESTION.format(3)
    typed = {new + "options.0.text": "Yes", new + "options.0.correct": "yes"}
    refused = press(
        reader, editor(reader, run), "Save", typed | {new + "options.1.text": "No"}, 422
    )
    assert refused.page.xpath("//details[@open]//*[@aria-invalid]/@name") == [new + "text"]
    press(reader, refused, "Save", {new + "text": "D?"})
    assert texts(run) == ["A?", "B?", "C?", "D?"]


def test_a_problem_is_shown_at_its_own_option_after_another_is_emptied(run, reader):
    option = QUESTION.format(1) + "options.{}.text"
    typed = {option.format(1): "", option.format(2): "x" * 100_000}
    refused = press(reader, editor(reader, run), "Save", typed, 422)
    assert refused.page.xpath("//*[@aria-invalid]/@name") == [option.format(2)]


def test_an_edit_is_saved_after_another_reviewer_saves_a_different_draft(run, reader):
    opened = editor(reader, run)
    run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "body": "Theirs."}])
    press(reader, opened, "Save", {QUESTION.format(0) + "text": "Mine?"})
    assert (run.read()["items"][0]["body"], texts(run)[0]) == ("Theirs.", "Mine?")


def test_two_edits_of_one_draft_are_both_kept_after_a_warning(run, reader):
    opened = editor(reader, run, place=0)
    run.decide("edit", drafts=[{"id": run.read()["items"][0]["id"], "title": "Their title"}])
    refused = press(reader, opened, "Save", {"drafts.0.body": "My text."}, 409)
    assert "Their title" in refused.words
    press(reader, refused, "Save")
    saved = run.read()["items"][0]
    assert (saved["title"], saved["body"]) == ("Their title", "My text.")


def test_a_decision_shows_the_reviewers_name(run, reader):
    run.room.admin.patch(f"/api/users/{run.room.volunteer.id}", {"name": "Cô Lan"})
    assert "Edited Cô Lan" in reader.get(f"/reviews/{run.id}").words
