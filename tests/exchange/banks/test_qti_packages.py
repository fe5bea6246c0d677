import pytest

from app.base.files.basics import ImportLimits
from app.core.errors import Invalid, TooLarge
from app.features.exchange.banks.formats import read_bank
from tests.exchange.banks.qti_files import (
    GIF,
    easy,
    easy_2,
    group,
    item,
    question_bank,
    quiz,
    read_package,
)
from tests.exchange.reading import note_codes, read
from tests.support.spreadsheets import packed


def manifest(*paths):
    resources = "".join(f'<resource type="imsqti_item_xmlv2p1" href="{path}"/>' for path in paths)
    return f"<manifest><resources>{resources}</resources></manifest>"


def layout(bank):
    """Each slot as its question's text, or as a draw's count and the texts that it draws from."""
    by_id = {question["id"]: question["text"] for question in bank.questions}

    def tagged(tag):
        return "".join(each["text"] for each in bank.questions if tag in each.get("tags", ()))

    return [
        by_id[slot["ref"]] if "ref" in slot else (slot["draw"], tagged(*slot["tags"]))
        for slot in bank.slots()
    ]


def test_each_group_is_a_draw_from_its_own_questions():
    groups = group(2, *map(easy, "BCD")), group(1, *map(easy, "EF"), id="other")
    bank = read(quiz(easy("A"), *groups, easy("G")), None)
    assert layout(bank) == ["A", (2, "BCD"), (1, "EF"), "G"]
    assert [draw["points"] for draw in bank.as_json()["draws"]] == [2, 2]
    assert not bank.skills


def test_a_draw_asks_for_no_more_than_could_be_read():
    bank = read(quiz(group(2, easy("A"), easy("<video></video>"))), None)
    assert layout(bank) == [(1, "A")]
    assert "bank_group_too_small" in note_codes(bank)


def test_a_canvas_course_is_read_from_the_full_copy_of_its_quiz_and_each_question_once():
    named = '<bankentry_item sourcebank_ref="b" item_ref="c" points_possible="4"/>'
    own = easy("A", assessment_question_identifierref="a")
    bank = read_package(
        {
            "q/assessment_qti.xml": quiz(easy("Lesser copy")),
            "q/assessment_meta.xml": "<quiz><time_limit>30</time_limit></quiz>",
            "non_cc_assessments/q.xml.qti": quiz(own, group(1, bank="b"), named),
            "non_cc_assessments/b.xml.qti": question_bank(
                "b", "Cells", easy("B"), easy("C", id="c"), easy("D")
            ),
            "non_cc_assessments/u.xml.qti": question_bank(
                "u", "Unfiled Questions", easy("A", id="a"), easy("E")
            ),
        }
    )
    assert layout(bank) == ["A", (1, "BD"), "C", "E"]
    assert (bank.questions[3]["points"], bank.skills[0]["name"]) == (4, "Cells")
    assert {"qti_copies_left_out", "qti_settings_left_out"} < set(note_codes(bank))


def test_a_bank_that_was_not_exported_is_reported():
    bank = read(quiz(group(3, bank="elsewhere")), None)
    assert (bank.draws, bank.skipped[0].reason.code) == ([], "qti_reference_missing")


def test_several_quizzes_stay_apart_by_skill_and_share_no_passage():
    first, second = quiz(item("Read."), easy("A"), title="One"), quiz(easy("B"), title="Two")
    bank = read_package({"1.xml": first, "2.xml": second})
    assert [skill["name"] for skill in bank.skills] == ["One", "Two"]
    assert [question.get("passage") for question in bank.questions] == ["Read.", None]


def test_a_test_gives_the_order_the_draws_and_the_passages():
    def refs(names):
        return "".join(f'<assessmentItemRef href="../items/{name}.xml"/>' for name in names)

    test = (
        f'<assessmentTest><testPart><assessmentSection identifier="1">{refs("D")}'
        '</assessmentSection><assessmentSection identifier="2"><selection select="1"/>'
        f'<rubricBlock view="candidate"><p>Read.</p></rubricBlock>{refs("BA")}'
        "</assessmentSection></testPart></assessmentTest>"
    )
    bank = read_package({"tests/t.xml": test} | {f"items/{n}.xml": easy_2(n) for n in "ABCD"})
    assert layout(bank) == ["D", (1, "BA"), "C"]
    assert [question.get("passage") for question in bank.questions] == [
        None,
        "Read.",
        "Read.",
        None,
    ]


@pytest.mark.parametrize(
    ("source", "path"),
    [
        (
            "$IMS-CC-FILEBASE$/Uploaded%20Media/a.gif?canvas_download=1",
            "web_resources/Uploaded Media/a.gif",
        ),
        ("%24IMS-CC-FILEBASE%24/a.gif", "a.gif"),
        ("../Media/A.GIF", "media\\a.gif"),
    ],
)
def test_a_picture_is_found_as_each_program_names_it(source, path):
    files = {
        "imsmanifest.xml": manifest(),
        "q/q.xml": quiz(easy(f'<img src="{source}">')),
        path: GIF,
    }
    bank = read_package({f"export/{name}": content for name, content in files.items()})
    assert bank.questions[0]["text"] == f"![](image:{bank.images[0]['name']})"


def test_an_included_text_is_a_passage_with_its_own_pictures():
    story = '<div><p>Once.</p><img src="a.gif"/></div>'
    asked = easy_2('<include href="../common/story.xml"/>Who?')
    bank = read_package({"items/1.xml": asked, "common/story.xml": story, "common/a.gif": GIF})
    (question,), (image,) = bank.questions, bank.images
    assert (question["text"], question["passage"]) == (
        "Who?",
        f"Once.\n\n![](image:{image['name']})",
    )


def test_a_missing_or_broken_document_is_reported_and_the_rest_are_read_in_order():
    files = {"a.xml": easy_2("A"), "b.xml": easy_2("B"), "cut.xml": easy_2("C")[:-30]}
    bank = read_package(files | {"imsmanifest.xml": manifest("b.xml", "gone.xml", "a.xml")})
    assert layout(bank) == ["B", "A"]
    assert [skipped.where for skipped in bank.skipped] == ["gone.xml", "cut.xml"]


def test_a_package_with_no_questions_or_with_damage_says_so():
    with pytest.raises(Invalid, match="no questions in QTI"):
        read_package({"imsmanifest.xml": manifest(), "index.html": ""})
    data = packed({"q.xml": quiz(easy("A"))})
    with pytest.raises(Invalid, match="damaged"):
        read_bank(data[:60] + bytes(20) + data[80:])


def test_a_dtd_is_not_fetched_and_entities_are_refused():
    assert read(f'<!DOCTYPE questestinterop SYSTEM "qti.dtd">{quiz(easy("A"))}', None).questions
    with pytest.raises(Invalid, match="entities"):
        read(f'<!DOCTYPE questestinterop [<!ENTITY e "text">]>{quiz(easy("A"))}', None)


@pytest.mark.parametrize(
    ("content", "limits"),
    [
        (quiz(" " * 6_000_000), {}),
        (quiz("<section>" * 200 + "</section>" * 200), {}),
        (quiz(item("Wide", more="<a/>" * 100_001)), {}),
        (quiz(*map(easy, "ABCDEF")), {"import_max_entries": 5}),
        (quiz(item("Long. " * 1000), *map(easy, "ABCDEF")), {"import_max_unpacked_bytes": 30_000}),
    ],
    ids=["packed", "deep", "wide", "many", "copied"],
)
def test_a_package_beyond_a_limit_is_refused(content, limits):
    with pytest.raises(TooLarge):
        read_bank(packed({"q.xml": content}), limits=ImportLimits(**limits))
