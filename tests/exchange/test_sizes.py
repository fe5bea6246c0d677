"""What a text or a file expands to stays in proportion to it."""

import base64

import pytest

from app.console.markdown import render
from tests.exchange.banks.test_moodle_xml import answer, xml
from tests.exchange.reading import only, read, reason
from tests.support.courses import choice

ADDRESS = "https://example.org/" + "a" * 5000


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: {ADDRESS}\n\n" + "[a] " * 1000,
        f"[a]: {ADDRESS}\n\n" + "![][a] " * 1000,
        f'[a]: /b "{ADDRESS}"\n\n' + "[a] " * 1000,
        "|" * 201 + "\n" + "|-" * 200 + "\n" + "a\n" * 200,
    ],
    ids=["link", "image", "title", "short rows"],
)
def test_a_page_is_in_proportion_to_its_markdown(text):
    assert len(render(text)) < 25 * len(text)


def test_ordinary_references_and_short_rows_are_shown_whole():
    page = render(f"[a]: {ADDRESS}\n\n[a] [a] [a]\n\n|x|y|z|\n|-|-|-|\n|1|\n|2|")
    assert (page.count("<a href"), page.count("<td")) == (3, 6)


def test_quotations_that_each_read_to_the_end_of_the_text_are_soon_plain_text():
    assert render("> ```\na\n" * 1000).count("<blockquote>") < 20
    assert render("> a\n> > b\n\nc\n\n" * 100).count("<blockquote>") == 200


def test_a_gift_file_that_would_be_mostly_copies_of_an_image_is_refused(sqlite_school):
    data = base64.b64encode(b"GIF89a" + bytes(100_000)).decode()
    image = {"name": "a.gif", "media_type": "image/gif", "data": data}
    quizzes = [
        {"id": id, "title": id, "questions": [choice(id, text="![](image:a.gif)" * times)]}
        for id, times in (("few", 3), ("many", 300))
    ]
    admin = sqlite_school.admin
    admin.put("/api/courses/course", {"title": "T", "quizzes": quizzes, "images": [image]})
    assert admin.call("GET", "/api/quizzes/few/export.gift").text.count("base64,") == 3
    assert "YAML" in admin.refused(413, "GET", "/api/quizzes/many/export.gift")["message"]


def test_long_feedback_is_not_copied_to_a_great_many_options():
    feedback = f"<incorrectfeedback><text>{'No. ' * 2000}</text></incorrectfeedback>"
    options = "".join(answer(number, 0 if number else 100) for number in range(100))
    source = xml("multichoice", feedback + options)
    bank = read(source, "xml")
    assert len(str(bank.questions)) < 2 * len(source)
    assert "left out" in bank.notes[0].reason


def test_a_formula_cannot_be_repeated_by_character_references():
    html = f"<ul><li>${'x' * 1000}$" + "&#xfdd0;0&#xfdd1;" * 20 + "</li></ul>"
    assert only(xml("essay", "", html), "xml")["text"].count("x") == 1000


def test_html_that_grows_many_times_over_is_left_out():
    html = "<blockquote>" * 90 + "a<br>" * 250 + "</blockquote>" * 90
    assert "too long" in reason(xml("essay", "", html), "xml")
