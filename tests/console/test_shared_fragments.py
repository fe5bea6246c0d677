"""Parts of a page are kept for the next reader, who must get exactly the page that is theirs."""

import pytest
from lxml import html

from app.console import fragments
from tests.attempts.exams import course, quiz
from tests.console.every_type import QUESTIONS
from tests.console.reader import Reader
from tests.console.staff.forms import press

EXAM = "/study/quizzes/exam"


def paper_of(reply):
    [paper] = reply.page.xpath("//*[@data-paper]")
    return html.tostring(paper, encoding="unicode")


@pytest.fixture
def readers(sqlite_school):
    _, students = sqlite_school.open_class(course(quiz(questions=QUESTIONS)), 2)
    return [Reader.signed_in(student) for student in students]


def test_every_type_of_question_is_shown_as_if_nothing_were_kept(readers, monkeypatch):
    visits = [
        (reader, f"{EXAM}?lang={language}") for reader in readers for language in ("en", "vi")
    ]
    shared = [paper_of(reader.get(address)) for reader, address in visits * 2]

    fragments._kept.clear()
    monkeypatch.setattr(fragments, "LARGEST_KEPT", 0)
    assert shared == [paper_of(reader.get(address)) for reader, address in visits * 2]
    assert len(set(shared)) == len(visits)


def test_a_saved_answer_is_shown_to_its_student_alone(readers):
    first, second = readers
    press(first, first.get(EXAM), "Save", {"answer/top": "my own answer"})
    assert "my own answer" in paper_of(first.get(EXAM))
    assert "my own answer" not in paper_of(second.get(EXAM))
