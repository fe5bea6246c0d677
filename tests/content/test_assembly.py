import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.features.content.assembly import assemble_quiz, assemble_reading
from app.features.content.drafts import Brief
from app.features.content.package import PackageContent
from engines.grading import Response, build_question
from tests.support.model_replies import FRACTIONS, brief

TOPICS = [
    {
        "id": "parts",
        "title": "Parts",
        "mini_concepts": [
            {"id": "top", "title": "Numerator", "description": "It counts the parts."},
            {"id": "bottom", "title": "Denominator", "description": "It names the parts."},
        ],
    }
]


def keys_of(draft):
    options = [each for form in draft.questions for each in form.get("options", ())]
    return [each["text"] for each in options if each["correct"]]


def test_the_reading_holds_everything_that_the_package_says():
    body = assemble_reading(brief()).body

    for name, said in FRACTIONS.items():
        assert name == "title" or all(
            text in body for text in ([said] if isinstance(said, str) else said)
        )


def test_the_quiz_sets_examples_rules_and_mistakes_against_each_other():
    draft = assemble_quiz(brief(), "qz_1", 5)

    assert len(draft.questions) == 5
    assert keys_of(draft) == [
        "$1/3 + 1/3 = 2/3$",
        "Only parts of one size can be added.",
        "Add the tops and add the bottoms.",
    ]
    assert draft.model is None


def test_each_mini_concept_gets_a_quiz_of_its_own():
    first, second = (assemble_quiz(brief(topic=n, concepts=TOPICS), "qz_1", 5) for n in (0, 1))

    assert keys_of(first)[0] == "It counts the parts."
    assert keys_of(second)[0] == "It names the parts."
    assert keys_of(first)[2] != keys_of(second)[2]


@pytest.mark.parametrize(("locale", "heading"), [("vi_VN", "## Ý chính"), ("fr", "## Key ideas")])
def test_the_wording_follows_the_courses_language_where_we_have_it(locale, heading):
    assert heading in assemble_reading(brief(locale)).body


def test_a_title_and_a_definition_are_enough_and_a_formula_stays_whole():
    package = PackageContent("Half", "One of two equal parts, so $1 \\div 2$ of it.")

    (form,) = assemble_quiz(Brief(package, package.topics[0], "sk", "en"), "qz", 5).questions

    assert form["items"] == ["One of", "two equal", "parts, so", "$1 \\div 2$ of it."]


words = st.text("ab *${}é\n", min_size=1, max_size=30).filter(str.strip)
notes = st.lists(words, max_size=5).map(tuple)


@given(words, words, notes, notes, notes, notes)
def test_any_package_gives_a_quiz_on_which_full_marks_can_be_had(title, definition, a, b, c, d):
    package = PackageContent(
        title, definition, a, examples=b, counter_examples=c, common_misconceptions=d
    )

    draft = assemble_quiz(Brief(package, package.topics[0], "sk", "en"), "qz", 5)

    assert 1 <= len(draft.questions) <= 5
    for question in map(build_question, draft.questions):
        key = {name: value for name, value in question.key().items() if name != "accepted"}
        assert question.grade(Response(**key), "en").score == 1


def test_a_packages_blank_lines_become_neither_options_nor_bullets():
    topics = [{"title": "Top", "description": " "}, {"title": "Bottom", "description": "Below."}]
    untidy = brief(
        examples=["", *FRACTIONS["examples"]], counter_examples=[" ", "2/6"], concepts=topics
    )

    assert keys_of(assemble_quiz(untidy, "qz", 5))[0] == "$1/3 + 1/3 = 2/3$"
    assert "- \n" not in assemble_reading(untidy).body
