from hypothesis import given, settings

from app.courses.quizzes.question_schemas import load_question
from app.features.exchange.banks.bank import Destination
from app.features.exchange.banks.formats import read_bank
from app.features.exchange.banks.gift_writer import write_gift
from tests.exchange.questions import quizzes
from tests.exchange.reading import SAMPLES, only, read


def without_option_ids(questions):
    for question in questions:
        for part in question.get("options") or question.get("statements") or ():
            del part["id"]
    return questions


@settings(max_examples=200)
@given(quizzes())
def test_export_then_import_gives_the_same_questions(questions):
    questions = [question | {"skill_id": "sk"} for question in questions]
    to = Destination(skills={"sk": "A/B: c"})
    bank = read(write_gift(questions, to.skills, {}).text, "gift", to=to)
    assert not bank.skipped
    read_back = [question | {"id": bank.source_ids[question["id"]]} for question in bank.questions]
    assert without_option_ids(read_back) == without_option_ids(questions)


def test_images_and_skills_travel_to_another_course():
    bank = read_bank((SAMPLES / "shapes.xml").read_bytes())
    skills = {skill["id"]: "Speed in km/h" for skill in bank.skills}
    gift = write_gift(bank.questions, skills, {image["name"]: image for image in bank.images}).text
    moved = read(gift, "gift", to=Destination("another"))
    assert moved.images == bank.images
    assert moved.questions[0]["text"] == bank.questions[0]["text"]
    assert moved.skills == [{"id": moved.questions[0]["skill_id"], "name": "Speed in km/h"}]


def test_a_tolerance_in_percent_is_written_as_the_same_interval():
    key = {"value": "-200", "tolerance_percent": "1.5"}
    question = load_question({"id": "q", "type": "numeric", "text": "How far?", "answers": [key]})
    answers = only(write_gift([question], {}, {}).text, "gift")["answers"]
    assert answers == [{"value": "-200", "tolerance": "3"}]


def test_a_wrong_option_with_some_credit_stays_wrong_in_the_file_and_keeps_its_credit():
    options = [{"text": "A", "correct": True, "credit": 1}, {"text": "B", "credit": 0.2}]
    options = [option | {"id": option["text"]} for option in options]
    given = {"id": "q", "type": "multiple_choice", "scheme": "weighted", "text": "Which?"}
    text = write_gift([load_question(given | {"options": options})], {}, {}).text
    assert "~B" in text
    read_back = only(text, "gift")["options"]
    assert [(one["correct"], one["credit"]) for one in read_back] == [(True, 1), (False, 0.2)]
