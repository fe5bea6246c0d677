import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.files.basics import ImportLimits
from app.core.errors import Invalid, TooLarge
from app.courses.quizzes.question_schemas import load_question
from app.features.exchange.banks.bank import Destination
from app.features.exchange.banks.formats import read_bank
from tests.exchange.reading import SAMPLES, only, read

BANKS = ["fractions.gift", "oceans.txt", "shapes.xml", "questions.csv"]
PIECES = [
    *'{}=~#:%\\$*|,;"\n \t\0\ufdd0é5',
    *("\n\n", "::", "->", "..", "####", "//", "%50%", "{#", "{T}", "[html]", "[markdown]"),
    *("$CATEGORY:", "[id:", "[tag:", "]", "// quizloop: ", "1e999", "<b>", "</b>", "<img ", "&#0;"),
    *("\\(", "\\)", "\nA. ", "\nB) ", "\na. ", "\nANSWER: ", "A", "Feedback:", "word"),
]


def ids(bank):
    return {thing["id"] for thing in bank.questions + bank.skills}


@pytest.mark.parametrize("name", BANKS)
def test_ids_are_the_same_each_time_and_differ_between_courses(name):
    data = (SAMPLES / name).read_bytes()
    first, again, other = (read_bank(data, to=Destination(course)) for course in "aab")
    assert first.questions
    assert first == again
    assert not ids(first) & ids(other)


def test_a_question_keeps_its_ids_when_it_moves_or_its_key_is_mended():
    before = only("Pick. {=a ~b}", "gift")
    after = read("New. {T}\n\nPick. {=b ~a}", "gift").questions[1]
    assert after["id"] == before["id"]
    assert [o["id"] for o in after["options"]] == [o["id"] for o in reversed(before["options"])]


def test_questions_that_read_alike_are_all_kept():
    assert len(ids(read("Pick. {=a ~b}\n\nPick. {=c ~d}\n\nPick. {=a ~b}", "gift"))) == 3


def test_skills_come_from_the_category_then_a_tag_then_moodles_default():
    gift = (
        "$CATEGORY: top/Default for Maths\n\n// [tag:Sets]\nOne {T}\n\nTwo {T}\n\n"
        "$CATEGORY: Unit 1/Easy\n\nThree {T}\n\n$CATEGORY: Unit 2/Easy\n\nFour {T}\n\n"
        "$CATEGORY: Unit 2/fractions\n\nFive {T}"
    )
    bank = read(gift, "gift", to=Destination(skills={"sk_frac": "Fractions"}))
    assert [s["name"] for s in bank.skills] == ["Sets", "Maths", "Unit 1 / Easy", "Unit 2 / Easy"]
    assert [q["skill_id"] for q in bank.questions] == [s["id"] for s in bank.skills] + ["sk_frac"]


@pytest.mark.parametrize("name", BANKS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(name, encoding):
    clean = (SAMPLES / name).read_text("utf-8")
    saved = clean.replace("\n", "\r\n").replace("UTF-8", encoding.removesuffix("-sig"))
    assert read_bank(saved.encode(encoding), name) == read_bank(clean.encode(), name)


def test_text_in_an_old_code_page_is_refused_by_line():
    with pytest.raises(Invalid, match="Line 3 is not UTF-8"):
        read_bank("One {T}\n\nCafé {T}".encode("cp1252"), "bank.gift")


@pytest.mark.parametrize("limits", [{"import_max_bytes": 10}, {"import_max_entries": 2}])
def test_a_file_past_a_limit_is_refused(limits):
    with pytest.raises(TooLarge):
        read("Is it? {T}\n\n" * 3, "gift", limits=ImportLimits(**limits))


@st.composite
def damaged_files(draw):
    text = draw(st.sampled_from(["", *((SAMPLES / name).read_text("utf-8") for name in BANKS)]))
    for pieces in draw(st.lists(st.lists(st.sampled_from(PIECES), max_size=12), max_size=4)):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + "".join(pieces) + text[at + draw(st.integers(0, 5)) :]
    return text.encode()


@settings(max_examples=400)
@given(damaged_files() | st.binary(), st.sampled_from(["gift", "aiken", None]))
def test_any_bytes_give_valid_questions_or_a_clear_error(data, format):
    try:
        bank = read_bank(data, format=format)
    except Invalid:
        return
    assert [load_question(question) for question in bank.questions] == bank.questions
    assert len({question["id"] for question in bank.questions}) == len(bank.questions)
    assert all(where and reason for where, reason in bank.skipped)


def test_convert_prints_json_without_loading_flask_or_sql():
    command = [sys.executable, "-X", "importtime", "-m", "app.cli", "questions", "convert"]
    run = subprocess.run([*command, SAMPLES / "shapes.xml"], capture_output=True, check=True)
    printed = json.loads(run.stdout)
    assert printed["questions"][0]["title"] == "Area"
    assert printed["skipped"][0].keys() == {"where", "reason"}
    assert b" flask" not in run.stderr
    assert b" sqlalchemy" not in run.stderr
