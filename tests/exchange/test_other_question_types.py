"""A question type that no bank format has needs no change to the importers and exporters."""

from app.features.exchange.banks.gift_writer import write_gift
from app.features.exchange.recognition import recognise
from tests.exchange.reading import only, read

# Its fields have familiar names and unfamiliar shapes.
SLIDER = {
    "id": "slider",
    "type": "slider",
    "text": "How many?",
    "skill_id": "counting",
    "options": [1, 2],
    "answers": [2],
    "items": [{}],
    "pairs": [[1, 2]],
}
GIFT = "How many? {=two ~three}"


def test_gift_leaves_it_out_with_a_remark():
    gift = write_gift([SLIDER, only(GIFT, "gift")], {"counting": "Counting"}, {})
    [note] = gift.notes
    assert (note.where, note.reason.code) == ("Question 1", "export_type_left_out")
    assert only(gift.text, "gift")["type"] == "single_choice"
    assert "Counting" not in gift.text


def test_an_import_does_not_take_it_for_a_question_with_the_same_text():
    bank = read(GIFT, "gift")
    [question] = recognise("quiz", bank.questions, bank.source_ids, {"slider": SLIDER})
    assert question["id"] != "slider"


def test_a_question_with_its_id_replaces_it():
    bank = read(f"// [id:slider]\n{GIFT}", "gift")
    [question] = recognise("quiz", bank.questions, bank.source_ids, {"slider": SLIDER})
    assert (question["id"], question["type"]) == ("slider", "single_choice")
