from dataclasses import replace

import numpy as np
import pytest

from engines.trial import FINISHING, Participant, adjusted_scores, critical_value, judge


def half(has_new, finished, of=150, right=None):
    """`finished` of the learners finish. With `right`, all answer, and that many are right."""
    return [
        Participant(has_new, n < finished, {} if right is None else {"q": float(n < right)})
        for n in range(of)
    ]


@pytest.mark.parametrize(
    ("old", "new", "daily", "last"),
    [
        ((60,), (110,), "finished_more", "finished_more"),
        ((68,), (90,), None, "finished_more"),
        ((68,), (78,), None, "no_difference"),
        ((110,), (60,), "finished_less", "finished_less"),
        ((0, 9), (9, 9), None, "too_few"),
        ((0, 0), (30, 30), None, "too_few"),
        ((20, 20), (20, 20), None, "no_difference"),
        ((60, 150, 90), (110, 150, 90), None, "finished_more"),
        ((60, 150, 90), (110, 150, 115), "finished_more", "finished_more"),
        ((60, 150, 90), (110, 150, 74), None, "mixed"),
        ((60, 150, 100), (110, 150, 60), "scored_lower", "scored_lower"),
        ((70, 150, 60), (70, 150, 100), None, "scored_higher"),
    ],
)
def test_a_revision_wins_on_one_measure_only_if_the_other_holds(old, new, daily, last):
    learners = half(False, *old) + half(True, *new)

    assert judge(learners, is_last_look=False).conclusion == daily
    assert judge(learners, is_last_look=True).conclusion == last


def test_a_lesson_that_drives_weak_learners_away_does_not_win_on_scores():
    old, new = half(False, 75, right=75), half(True, 75, right=75)
    new = [one if one.answers["q"] else replace(one, answers={}) for one in new]

    found = judge(old + new, is_last_look=True)

    assert found.score.has_risen
    assert found.conclusion == "mixed"


def test_scores_allow_for_easy_questions_and_for_what_learners_knew_before():
    by_question = [Participant(True, 1, {"easy": 0.9}), Participant(False, 1, {"hard": 0.3})]
    by_learner = [Participant(True, 1, {"q": 0.8}, 0.9), Participant(False, 1, {"q": 0.4}, 0.3)]

    assert adjusted_scores(by_question) == pytest.approx([0.6, 0.6])
    assert adjusted_scores(by_learner) == pytest.approx([0.6, 0.6])


def test_the_daily_boundary_keeps_its_error_rate_when_read_after_every_learner():
    counts = np.arange(1, 1001)
    z = np.random.default_rng(0).normal(size=(4000, 1000)).cumsum(axis=1) / np.sqrt(counts)
    daily = [critical_value(count, FINISHING, False) for count in counts]

    assert 0.002 < (z > daily).any(axis=1).mean() < FINISHING.daily
    assert (z > critical_value(0, FINISHING, True)).any(axis=1).mean() > 0.2
