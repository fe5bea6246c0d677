import base64
import json
import re

import pytest

from tests.exchange.papers.layouts import MARKS
from tests.exchange.papers.word_files import png, word_file
from tests.exchange.uploads import upload

IMPORT = "/api/courses/course/questions/import"
PAPER = "Câu 1. [NB] Hai cộng hai?\n*A. 4\nB. 5\nCâu 2. [TH] Ba cộng ba?\nA. 5\n*B. 6\n"
UNFINISHED = r"""
\begin{ex}Whole? \choice{\True Yes}{No}\end{ex}
\begin{ex}No key? \choice{Yes}{No}\end{ex}
\begin{ex}Which shape? \includegraphics{shape} \choice{\True Box}{Ball}\end{ex}
"""


@pytest.fixture
def teacher(sqlite_school):
    return sqlite_school.open_class({"title": "Maths"})[0]


def bring(client, content, name="paper.txt", **options):
    return client.post(IMPORT, data=options, **upload(name, content))


def counts(reply):
    return reply["created"], reply["updated"], reply["unchanged"]


def test_a_student_gets_a_word_paper_with_its_picture_and_without_its_keys(school):
    teacher, [student] = school.open_class({"title": "Maths"})
    reply = bring(teacher, word_file(MARKS), "Đề 1.docx", mode="exam")
    [quiz], [image] = reply["quizzes"], reply["images"]
    assert (counts(reply), reply["without_skill"], reply["waiting"]) == ((10, 0, 0), 10, [])
    shown = json.dumps(student.get(f"/api/quizzes/{quiz['id']}"), ensure_ascii=False)
    assert not any(mark in shown for mark in ("✓", "Đáp án", "Chọn C", "VDC", "correct"))
    assert student.call("GET", f"/api/courses/course/images/{image['name']}").content == png()
    answers = [
        {"question_id": question["id"], "selected_option_id": option["id"]}
        for question in quiz["questions"]
        for option in question["options"]
        if option["correct"]
    ]
    assert student.take(quiz["id"], answers)["score"] == 9.5


def test_waiting_questions_are_mended_with_a_key_and_a_picture(teacher):
    preview = bring(teacher, UNFINISHED, preview="true")
    no_key, no_picture = preview["waiting"]
    assert (preview["created"], len(preview["skipped"]), no_picture["gaps"]) == (1, 2, [1])
    no_key["question"]["options"][1]["correct"] = True
    mends = [
        {"number": no_key["number"], "question": no_key["question"]},
        {"number": no_picture["number"], "pictures": {"1": base64.b64encode(png()).decode()}},
    ]
    reply = bring(teacher, UNFINISHED, mends=json.dumps(mends))
    _, keyed, pictured = reply["quizzes"][0]["questions"]
    assert (reply["skipped"], reply["waiting"], keyed["options"][1]["correct"]) == ([], [], True)
    assert pictured["text"] == f"Which shape? ![](image:{reply['images'][0]['name']})"


@pytest.mark.parametrize(
    "mends",
    [
        '[{"number": 3, "pictures": {"1": "AAAA"}}]',
        '[{"number": 2, "question": {"type": "essay"}}]',
        '[{"number": 2}]',
        '{"number": 2}',
        "[",
    ],
)
def test_a_mend_that_does_not_help_imports_nothing(teacher, mends):
    teacher.refused(422, "POST", IMPORT, data={"mends": mends}, **upload("p.tex", UNFINISHED))
    assert teacher.get("/api/quizzes")["total"] == 0


def test_questions_go_into_the_bank_without_a_quiz_and_can_be_drawn(school):
    teacher, _ = school.open_class({"title": "Maths"})
    reply = bring(teacher, PAPER, to_bank="true")
    assert (reply["quizzes"], counts(reply), reply["notice"]) == ([], (2, 0, 0), None)
    course = teacher.get("/api/courses/course")
    assert (course["questions"], course["quizzes"]) == (reply["questions"], [])
    course["quizzes"] = [{"id": "t", "title": "T", "questions": [{"draw": 1, "tags": ["NB"]}]}]
    teacher.put("/api/courses/course", course)
    gift = teacher.call("GET", "/api/quizzes/t/export.gift").text
    assert ("Hai cộng hai" in gift, "Ba cộng ba" in gift) == (True, False)


def test_the_bank_gets_a_question_once_and_a_corrected_key_as_a_change(teacher):
    bring(teacher, PAPER, to_bank="true")
    assert counts(bring(teacher, PAPER, to_bank="true")) == (0, 0, 2)
    corrected = PAPER.replace("*A. 4\nB", "A. 4\n*B")
    assert counts(bring(teacher, corrected, to_bank="true")) == (0, 1, 1)
    other = bring(teacher, corrected + "Câu 3. Một?\n*A. 1\nB. 2", "other.txt", to_bank="true")
    assert counts(other) == (1, 0, 0)
    assert [note["reason"] for note in other["notes"]] == ["The bank has it already."] * 2


def test_two_files_with_the_same_ids_do_not_replace_each_others_questions(teacher):
    bring(teacher, "// [id:1]\nOne? {=a ~b}", "one.gift", to_bank="true")
    assert counts(bring(teacher, "// [id:1]\nTwo? {=a ~b}", "two.gift", to_bank="true"))[0] == 1


def test_an_exported_bank_reads_back_unchanged(teacher):
    bring(teacher, PAPER, to_bank="true", skill="Sums")
    bring(teacher, "Listed? {=a ~b}", "quiz.gift", skill="Sums")
    gift = teacher.call("GET", "/api/courses/course/questions/export.gift").content
    assert counts(bring(teacher, gift, "bank.gift", to_bank="true")) == (0, 0, 3)


def test_an_import_into_the_bank_takes_no_settings_of_a_quiz(teacher):
    options = {"to_bank": "true", "mode": "exam"}
    teacher.refused(422, "POST", IMPORT, data=options, **upload("p.txt", PAPER))


def test_a_time_limit_makes_an_exam(teacher):
    [quiz] = bring(teacher, PAPER, time_limit_seconds=600, shuffle_questions="true")["quizzes"]
    stored = teacher.get(f"/api/quizzes/{quiz['id']}")
    assert (stored["mode"], stored["time_limit_seconds"]) == ("exam", 600)
    assert stored["shuffle_questions"]


@pytest.mark.parametrize("number", ["Câu {}:", "{}."])
def test_a_numbered_file_that_was_read_as_aiken_still_updates_its_questions(teacher, number):
    text = "".join(f"{number.format(n)} Số {n}?\nA. x\nB. y\nĐáp án: A\n\n" for n in (1, 2))
    assert counts(bring(teacher, text, format="aiken")) == (2, 0, 0)
    assert counts(bring(teacher, text)) == (0, 0, 2)
    assert counts(bring(teacher, text, "renamed.txt")) == (0, 0, 2)
    assert counts(bring(teacher, text.replace("án: A", "án: B", 1))) == (0, 1, 1)
    [quiz] = bring(teacher, text, title="Another")["quizzes"]
    assert quiz["questions"][0]["text"] == "Số 1?"
    assert counts(bring(teacher, text, title="Another")) == (0, 0, 2)


def item(name):
    return (
        f'<item ident="{name}"><presentation><material><mattext>{name}?</mattext></material>'
        '<response_lid ident="r"><render_choice>'
        '<response_label ident="a"><material><mattext>Yes</mattext></material></response_label>'
        '<response_label ident="b"><material><mattext>No</mattext></material></response_label>'
        "</render_choice></response_lid></presentation><resprocessing><respcondition>"
        '<conditionvar><varequal respident="r">a</varequal></conditionvar>'
        '<setvar action="Set">100</setvar></respcondition></resprocessing></item>'
    )


def with_group(after=""):
    return (
        '<questestinterop><assessment ident="a" title="T"><section ident="root">'
        '<section ident="g" title="Group"><selection_ordering><selection>'
        "<selection_number>2</selection_number></selection></selection_ordering>"
        f"{item('A')}{item('B')}{item('C')}</section>{after}</section></assessment></questestinterop>"
    )


@pytest.mark.parametrize(
    ("first", "second", "held"),
    [
        ("practice", "draft", "One"),
        ("draft", "practice", "Two"),
        ("practice", "exam", "One"),
        ("practice", "practice", None),
        ("exam", "draft", None),
    ],
)
def test_an_import_says_when_a_shared_group_empties_a_draw(teacher, first, second, held):
    bring(teacher, with_group(), "t.xml", title="One", mode=first)
    reply = bring(teacher, with_group(), "t.xml", title="Two", mode=second)
    emptied = [
        quiz["title"]
        for quiz in teacher.get("/api/quizzes")["items"]
        if teacher.get(f"/api/quizzes/{quiz['id']}/overlap")["held_question_ids"]
    ]
    notes = " ".join(note["reason"] for note in reply["notes"])
    assert re.findall(r"none of them in “(\w+)”", notes) == emptied == ([held] if held else [])


@pytest.mark.parametrize("after", ["", item("Last")], ids=["alone", "with a question"])
def test_a_group_becomes_a_draw_whose_questions_are_stored_once(school, after):
    teacher, [student] = school.open_class({"title": "Maths"})
    qti = with_group(after)
    [quiz] = bring(teacher, qti, "t.xml", mode="practice")["quizzes"]
    assert quiz["questions"][0]["draw"] == 2
    assert counts(bring(teacher, qti, "t.xml")) == (0, 0, 3 + bool(after))
    attempt = student.post(f"/api/quizzes/{quiz['id']}/attempts", {})
    assert len(attempt["questions"]) == 2 + bool(after)
    assert counts(bring(teacher, qti, "t.xml", title="Again")) == (bool(after), 0, 3)
