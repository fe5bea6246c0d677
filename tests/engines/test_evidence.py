import pytest

from engines.evidence import EvidenceRules, seconds_spent, weigh


@pytest.mark.parametrize(
    ("own", "quiz_seconds", "expected"),
    [
        (4, 100, 4),
        (0, 100, 0),
        (None, 100, 10),
        (-3, 100, 10),
        (None, -5, None),
        (None, None, None),
    ],
)
def test_time_is_the_answers_own_else_a_share_else_unknown(own, quiz_seconds, expected):
    assert seconds_spent(own, quiz_seconds, 10) == expected


@pytest.mark.parametrize(
    ("seconds", "repeat", "weight"),
    [(1.5, False, 1), (None, False, 1), (1.49, False, 0.2), (30, True, 0.3), (1, True, 0.2)],
)
def test_hasty_and_repeated_answers_weigh_less(seconds, repeat, weight):
    assert weigh(seconds, repeat, EvidenceRules()) == weight


@pytest.mark.parametrize(("days", "weight"), [(0, 0), (6.9, 0), (7, 0.2), (400, 0.2)])
def test_a_seen_key_leaves_no_weight_for_a_week_and_little_after(days, weight):
    assert weigh(30, False, EvidenceRules(), days_since_key=days) == weight
