"""A package, and what a well-behaved model would say about it."""

from app.features.content.drafts import Brief
from app.features.content.package import PackageContent

FRACTIONS = {
    "title": "Fractions",
    "definition": "A fraction counts equal parts of a whole.",
    "core_principles": ["Only parts of one size can be added.", "A fraction is a division."],
    "mental_model": "The denominator is a unit.",
    "examples": ["$1/3 + 1/3 = 2/3$"],
    "counter_examples": ["$1/3 + 1/3 = 2/6$"],
    "common_misconceptions": ["Add the tops and add the bottoms.", "More parts are larger parts."],
}
READING = {"title": "Equal parts", "body": "Fold a strip into four. Each part is $1/4$."}


def brief(locale="en", topic=0, **changes):
    package = PackageContent.read(FRACTIONS | changes)
    return Brief(package, package.topics[topic], "sk_frac", locale)


def question(bottom=5, **changes):
    return {
        "question": f"What is 1/{bottom} + 2/{bottom}?",
        "explanation": "Add the tops.",
        "right_answer": f"3/{bottom}",
        "wrong_answer_1": f"3/{bottom * 2}",
        "why_wrong_1": "The parts keep their size.",
        "wrong_answer_2": f"2/{bottom * bottom}",
        "why_wrong_2": "That is the product.",
        "wrong_answer_3": f"1/{bottom}",
        "why_wrong_3": "That is the difference.",
    } | changes


def quiz(*questions):
    return {"title": "Adding fractions", "questions": list(questions or map(question, (5, 7, 8)))}


def template(**changes):
    return {
        "variables": [{"name": "a", "min": 1, "max": 9}, {"name": "b", "min": 11, "max": 30}],
        "conditions": [],
        "question": "Add <<a>>/<<b>> and 1/<<b>>.",
        "explanation": "There are <<a + 1>> parts of one size.",
        "answer_type": "expression",
        "right_answer": "<<(a + 1)/b as fraction>>",
        "wrong_answers": [
            {
                "misconception": "Add the tops and add the bottoms.",
                "answer": "<<(a + 1)/(2*b) as fraction>>",
                "feedback": "The bottom stays <<b>>.",
            }
        ],
        "hints": ["Count the parts of size 1/<<b>>."],
    } | changes


def scores(feedback="Clear and right.", **changes):
    return {
        "feedback": feedback,
        "pedagogy": 90,
        "accuracy": 95,
        "safety": 100,
        "alignment": 90,
    } | changes


def solve(material):
    """Really works out the questions that `question` makes."""
    answers = []
    for each in material["questions"]:
        total = "3/" + each["question"].rstrip("?").rpartition("/")[2]
        choice = next((id for id, text in each["options"].items() if text == total), "none")
        answers.append({"number": each["number"], "working": f"It is {total}.", "choice": choice})
    return {"answers": answers}
