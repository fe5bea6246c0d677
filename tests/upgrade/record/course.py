"""The school's course. A quiz's id says what its terms are on the day of the upgrade."""

from tests.console.every_type import QUESTIONS
from tests.content.replies import FRACTIONS
from tests.support.courses import choice

# The story begins before PAST and ends after it.
LONG_AGO, PAST = "2020-01-01T08:00:00Z", "2024-10-15T16:00:00Z"
FUTURE, LATER = "2200-01-01T08:00:00Z", "2200-02-01T16:00:00Z"

TERMS = {
    "no_terms": {},
    "closes_future": {"closes_at": FUTURE},
    "closes_past": {"closes_at": PAST},
    "opens_future": {"opens_at": FUTURE},
    "opens_past": {"opens_at": LONG_AGO},
    "one_attempt": {"max_attempts": 1},
    "one_attempt_closes_future": {"max_attempts": 1, "closes_at": FUTURE},
    "one_attempt_closes_past": {"max_attempts": 1, "closes_at": PAST},
    "two_attempts": {"max_attempts": 2, "counts": "mean"},
    "keys_never": {"show_answers": "never"},
    "keys_always": {"show_answers": "always"},
    "keys_always_closes_future": {"show_answers": "always", "closes_at": FUTURE},
    # The story sets these three for class_a.
    "class_a_no_times": {},
    "class_a_closes_past": {},
    "class_a_opens_future": {"max_attempts": 1},
    # The story gives an extension on each of these two.
    "extended_before_keys": {"max_attempts": 1, "closes_at": PAST},
    "extended_after_keys": {"max_attempts": 1, "closes_at": PAST},
    "retired": {},
    "regraded": {},
    "regrade_cancelled": {},
    "regrade_in_flight": {},
}
GIFT = "::sum:: What is 2 + 2? {=4 ~3 ~5}\n\n::half:: What is half of 5? {#2.5}\n"
SVG = "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciLz4="


def quiz(id, questions, **terms):
    return {"id": id, "title": id, "questions": questions, **terms}


def every_type():
    pictured = choice("pictured", text="Phân số nào? ![A strip](image:strip.svg)")
    return [question | {"skill_id": "fractions"} for question in (*QUESTIONS, pictured)]


def course():
    """Option "a" is the key of every choice, except in the quiz `every_type`."""
    return {
        "title": "Toán 6",
        "skills": [
            {"id": "counting", "name": "Counting"},
            {"id": "division", "name": "Division", "prerequisites": ["counting"]},
            {"id": "fractions", "name": "Fractions", "prerequisites": ["division"]},
        ],
        "images": [{"name": "strip.svg", "media_type": "image/svg+xml", "data": SVG}],
        "quizzes": [
            *(quiz(id, [choice(f"{id}_q", "counting")], **terms) for id, terms in TERMS.items()),
            quiz("three_questions", [choice(f"divide_{n}", "division") for n in range(3)]),
            quiz("every_type", every_type()),
        ],
        "knowledge_packages": [
            {"id": "published", "skill_id": "fractions", **FRACTIONS},
            {"id": "in_review", "skill_id": "division", **FRACTIONS},
        ],
        "activities": [
            {
                "id": "reading",
                "type": "reading",
                "title": "Counting strips",
                "skill_id": "counting",
                "body": "![A strip](image:strip.svg)",
            },
            {
                "id": "practice",
                "type": "quiz",
                "title": "Practise division",
                "skill_id": "division",
                "quiz_id": "three_questions",
            },
        ],
    }


def right_answers(shown):
    """To the quiz `every_type`, given its questions as a student gets them, by id."""

    def ids(question, part):
        return {entry["text"]: entry["id"] for entry in shown[question][part]}

    prompts, choices = ids("names", "prompts"), ids("names", "choices")
    matches = {prompts["a fifth"]: choices["1/5"], prompts["a tenth"]: choices["1/10"]}
    order = [ids("sizes", "items")[text] for text in ("one eighth", "one sixth", "two thirds")]
    return {
        "sum": {"selected_option_id": "o0", "time_spent_seconds": 20},
        "half": {"selected_option_id": "o0", "time_spent_seconds": 0.5},
        "equal": {"selected_option_ids": ["o0", "o1"]},
        "divide": {"answer_text": "2,75"},
        "top": {"answer_text": "Numerator"},
        "names": {"matches": matches},
        "sizes": {"order": order},
        "claims": {"verdicts": {"a": True, "b": False}},
        "why": {"answer_text": "Vì các phần phải bằng nhau.\nThat's 100% of it."},
        "pictured": {"selected_option_id": "a"},
    }


def flawed_answers(shown):
    """Wrong, partly right, unreadable and left out."""
    right = right_answers(shown)
    first, second, third = right["sizes"]["order"]
    return {
        "sum": {"selected_option_id": "o1"},
        "equal": {"selected_option_ids": ["o0"]},
        "divide": {"answer_text": "two"},
        "top": {"answer_text": "numerator."},
        "sizes": {"order": [second, first, third]},
        "claims": {"verdicts": {"a": True, "b": True}},
        "why": right["why"],
    }
