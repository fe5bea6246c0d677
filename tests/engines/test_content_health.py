from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from engines.content_health import HealthLimits, LearnerCounts, assess, dropout_change

LIMITS = HealthLimits()


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        (LearnerCounts(0, 0), "too_few"),
        (LearnerCounts(0, 19), "too_few"),
        (LearnerCounts(0, 20), "revise"),
        (LearnerCounts(60, 40), "healthy"),
        (LearnerCounts(55, 45), "watch"),
        (LearnerCounts(45, 55), "revise"),
        (LearnerCounts(100, 0, 900), "healthy"),
        (LearnerCounts(50, 20, 301), "healthy"),
        (LearnerCounts(70, 30, 301), "watch"),
        (LearnerCounts(60, 40, 301), "revise"),
        (LearnerCounts(60, 40, 300), "healthy"),
    ],
)
def test_verdicts(counts, verdict):
    assert assess(counts, None, LIMITS).verdict == verdict


def test_slowness_is_judged_by_the_activitys_own_expected_time():
    counts = LearnerCounts(50, 50, 500)

    assert assess(counts, 600, LIMITS).confusion_score == 0.35
    assert assess(counts, 400, LIMITS).confusion_score == 0.65


@given(st.integers(0, 500), st.integers(1, 500))
def test_the_bound_is_wilsons(completed, dropped):
    test = binomtest(dropped, completed + dropped, alternative="greater")

    bound = assess(LearnerCounts(completed, dropped), None, LIMITS).dropout_lower_bound

    assert bound == pytest.approx(test.proportion_ci(0.95, "wilson").low)


def chance_of_ever_revising(true_dropout):
    """Exactly, for an activity that is checked after each of 100 learners."""
    unflagged = {0: 1.0}
    for learners in range(1, 101):
        after = defaultdict(float)
        for dropped, chance in unflagged.items():
            after[dropped] += chance * (1 - true_dropout)
            after[dropped + 1] += chance * true_dropout
        unflagged = {
            dropped: chance
            for dropped, chance in after.items()
            if assess(LearnerCounts(learners - dropped, dropped), None, LIMITS).verdict != "revise"
        }
    return 1 - sum(unflagged.values())


def test_repeated_checks_spare_a_sound_activity_and_catch_a_bad_one():
    assert chance_of_ever_revising(0.20) < 0.001
    assert chance_of_ever_revising(0.55) > 0.95


def test_the_interval_of_a_change_is_newcombes():
    change = dropout_change(LearnerCounts(32, 48), LearnerCounts(14, 56), LIMITS)

    assert change == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
