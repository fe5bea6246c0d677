import json

import pytest

from app.base.llm.settings import ModelRole
from app.features.content.critic import review
from app.features.content.drafts import Draft
from engines.quality_gate import GateLimits, Scores
from tests.content.test_generator import quiz_from
from tests.support.model_replies import READING, brief, question, quiz, scores, solve
from tests.support.scripted_model import TRUE_NAME


def reviewed(provider, draft, reply=None):
    provider.on("review", reply or scores())
    provider.on("solve", solve)
    return review(provider.model(ModelRole.CRITIC), brief(), draft, GateLimits())


def test_a_sound_quiz_passes_with_the_critics_scores_and_name(provider):
    result = reviewed(provider, quiz_from(provider, quiz()))

    assert (result.outcome, result.flags, result.model) == ("passed", (), TRUE_NAME)
    assert result.scores == Scores(0.9, 0.95, 1.0, 0.9)


def test_a_low_score_fails_and_the_feedback_says_why(provider):
    draft = Draft("reading", **READING)

    result = reviewed(provider, draft, scores("It is about decimals.", alignment=80))

    assert result.outcome == "failed"
    assert result.feedback_for_author(draft) == [
        "It is about decimals.",
        "The alignment score is 0.80; it needs 0.85.",
    ]
    assert provider.asked("solve") == []


def test_a_key_that_only_the_blind_solve_disputes_is_flagged_but_does_not_fail(provider):
    in_words = "Lan eats 1/7 of a cake. How much is gone when she eats another 2/7?"
    swapped = question(7, question=in_words, right_answer="3/14", wrong_answer_1="3/7")
    draft = quiz_from(provider, quiz(question(), swapped))

    result = reviewed(provider, draft)

    assert result.outcome == "passed"
    assert [(flag.rule, flag.question_id) for flag in result.flags] == [("disputed_key", "qz_1_q2")]
    assert result.feedback_for_author(draft)[1].startswith(
        "Question 2: Without the key, the critic chose “3/7”"
    )


def test_the_blind_solve_sees_nothing_that_gives_the_key_away(provider):
    reviewed(provider, quiz_from(provider, quiz()))

    (paper,) = provider.asked("solve")
    for giveaway in ("correct", "Add the tops", "That is the product"):
        assert giveaway not in json.dumps(paper)


@pytest.mark.parametrize("draft", [Draft("reading", "Parts", " \n"), Draft("quiz", "Parts")])
def test_an_empty_draft_fails_without_a_call_or_a_score(provider, draft):
    result = reviewed(provider, draft)

    assert (result.outcome, result.scores, provider.requests) == ("failed", None, [])


def test_with_no_model_the_rules_still_flag_and_no_score_is_made_up(provider):
    faulty = question(wrong_answer_3="None of the above", why_wrong_3="See https://x.example/a")

    result = review(None, brief(), quiz_from(provider, quiz(faulty)), GateLimits())

    assert (result.outcome, result.scores, result.model) == ("unscored", None, None)
    assert [flag.rule for flag in result.flags] == ["all_or_none", "new_link"]
