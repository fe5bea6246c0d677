"""Questions with variables, from a model's reply to a student's practice."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.features.content.templates import load_templates
from engines.grading import Response, build_question
from tests.support.model_replies import brief, template
from tests.support.scripted_model import completion

PRODUCT = template(
    question="What is <<a>> times <<b>>?",
    answer_type="numeric",
    right_answer="<<a*b>>",
    wrong_answers=[{"misconception": "Adds.", "answer": "<<a+b>>", "feedback": "That is the sum."}],
)


def wrong(answer, feedback="No."):
    return [{"misconception": "", "answer": answer, "feedback": feedback}]


@pytest.mark.parametrize("key", ["<<a*b>>", "a*b", "$<<a>>*<<b>>$"])
def test_a_template_grades_its_key_and_explains_a_foreseen_mistake(key):
    [form], broken = load_templates([PRODUCT | {"right_answer": key}], brief())

    question = build_question(form).instance(7)
    a, b = (int(word) for word in question.text.rstrip("?").split() if word.isdecimal())
    right, mistaken = (question.grade(Response(answer_text=str(n)), "en") for n in (a * b, a + b))
    assert (right.score, mistaken.score, broken) == (1, 0, [])
    assert "That is the sum." in mistaken.feedback
    assert question.hints == [f"Count the parts of size 1/{b}."]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"right_answer": "<<a*c>>"}, "right_answer: c is not a variable"),
        ({"right_answer": "<<b/(a - 3) as 0.0>>"}, "right_answer: With a = 3"),
        ({"right_answer": "<<b/7>>"}, "endless decimals"),
        ({"wrong_answers": wrong("<<a +>>")}, "wrong_answers: "),
        ({"wrong_answers": wrong("<<b*a>>")}, "always equal"),
        ({"wrong_answers": []}, "at least one wrong answer"),
        ({"variables": [{"name": "a", "min": 9, "max": 1}]}, "cannot end below its start"),
        ({"variables": []}, "right_answer: Not a number"),
        ({"question": "What is a times b?"}, "hardly varies"),
        ({"question": "What is <<b>> times a?"}, "does not show all"),
        ({"question": "What is <<a>> times <<b>>, or <<b>?"}, "needs << before it"),
        ({"hints": [" "]}, "at least one hint"),
        ({"answer_type": "expression", "right_answer": "a*x + <<b>>"}, "variable a outside"),
    ],
)
def test_a_broken_template_is_set_aside_with_its_cause(changes, problem):
    sound, [broken] = load_templates([PRODUCT | changes], brief())

    assert (sound, broken.template) == ([], PRODUCT | changes)
    assert problem in broken.problem


PIECES = ["<<", ">>", "<<a>>", "<<b/a>>", "a", "x", "$", "/0", "^99", "=", "\\frac", "{", "(", " "]
garbled = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@given(st.sampled_from(["numeric", "expression", "essay"]), garbled, garbled, garbled)
def test_no_reply_raises_an_error(type, question, key, mistake):
    reply = template(
        variables=[{"name": "a", "min": -1, "max": 1}, {"name": "b", "min": 0, "max": 1}],
        question=f"<<a>> <<b>> {question}",
        answer_type=type,
        right_answer=key,
        wrong_answers=wrong(mistake),
    )

    sound, broken = load_templates([reply], brief())

    assert len(sound) + len(broken) == 1


def test_broken_templates_go_back_to_the_model_until_they_work(model_room, model):
    unknown = PRODUCT | {"right_answer": "<<a*c>>"}
    replies = completion("Sorry."), {"templates": [unknown]}, {"templates": [PRODUCT, unknown]}
    model.on("write_templates", *replies)

    run = model_room.produce().wait()

    _, second, third = model.asked("write_templates")
    assert "not JSON" in second["feedback"][0]
    assert "c is not a variable" in third["feedback"][0]
    assert third["previous_draft"]["broken_templates"][0]["template"] == unknown
    practice = run.read()["items"][2]
    assert [form["text"] for form in practice["questions"]] == [PRODUCT["question"]]
    assert len(practice["left_out"]) == 1
    assert len(model.asked("write_quiz")) == 1


def test_lessons_can_be_approved_when_no_template_ever_works(model_room, model):
    model.on("write_templates", {"templates": [PRODUCT | {"hints": []}]})

    items = model_room.produce().wait().publish()

    assert [each["status"] for each in items] == ["active", "active", "discarded"]


def test_a_reviewer_sees_instances_and_edits_or_drops_a_template(model_room, model):
    model.on("write_templates", {"templates": [PRODUCT, template()]})
    run = model_room.produce().wait()
    _, quiz, practice = run.read()["items"]
    product, fraction = practice["questions"]

    def edit(*forms):
        return {"drafts": [{"id": practice["id"], "questions": forms}]}

    refusal = run.refused(422, "edit", **edit(product | {"answers": [{"value": "<<c>>"}]}))
    run.decide("edit", **edit(fraction | {"hints": ["Look at <<a>>."]}))
    [published] = run.publish()[2]["questions"]

    shown = practice["instances"][product["id"]]
    assert len({one["text"] for one in shown}) == 3
    for one in shown:
        a, b = (int(word) for word in one["text"].rstrip("?").split() if word.isdecimal())
        assert [answer["value"] for answer in one["answers"]] == [str(a * b), str(a + b)]
        assert one["hints"] == [f"Count the parts of size 1/{b}."]
    assert "drafts.0.questions.0.answers.0.value" in str(refusal)
    stored = model_room.teacher.get(f"/api/questions/{published['id']}")
    assert (stored["hints"], stored["quiz_ids"]) == (["Look at <<a>>."], [])
    # The quiz has no variables, so it can still be handed in without an attempt.
    assert model_room.student.take(quiz["quiz_id"], [])["status"] == "graded"
