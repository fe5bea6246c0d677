from datetime import UTC, datetime, timedelta

import pytest

from app.courses.quizzes.policy import Allowance, QuizPolicy, Window

NOW = datetime(2030, 5, 1, tzinfo=UTC)
BEFORE, AFTER = NOW - timedelta(days=1), NOW + timedelta(days=1)


def policy(**settings):
    return QuizPolicy("quiz", "course", "Quiz", "paper", **settings)


@pytest.mark.parametrize(
    ("settings", "mode"),
    [
        ({}, "practice"),
        ({"show_answers": "always"}, "practice"),
        ({"by_class": {"a": Window()}}, "practice"),
        ({"opens_at": BEFORE}, "exam"),
        ({"closes_at": AFTER}, "exam"),
        ({"max_attempts": 3}, "exam"),
        ({"show_answers": "never"}, "exam"),
        ({"by_class": {"a": Window(closes_at=AFTER)}}, "exam"),
        ({"default_mode": "draft", "max_attempts": 1}, "draft"),
        ({"default_mode": "draft", "by_class": {"a": Window(opens_at=AFTER)}}, "exam"),
        ({"named_mode": "draft", "opens_at": BEFORE}, "draft"),
        ({"named_mode": "practice", "closes_at": AFTER}, "practice"),
    ],
)
def test_a_quiz_that_names_no_mode_takes_it_from_its_settings(settings, mode):
    assert policy(**settings).mode == mode


@pytest.mark.parametrize(
    ("settings", "released"),
    [
        ({"closes_at": BEFORE}, True),
        ({"closes_at": NOW}, False),
        ({"by_class": {"a": Window(closes_at=BEFORE)}}, True),
        ({"by_class": {"a": Window(closes_at=BEFORE), "b": Window(closes_at=AFTER)}}, False),
        ({"by_class": {"a": Window(closes_at=BEFORE), "b": Window()}}, False),
        ({"closes_at": AFTER, "by_class": {"a": Window(closes_at=BEFORE)}}, False),
        ({"closes_at": BEFORE, "by_student": {"s": Allowance(closes_at=AFTER)}}, False),
        ({"closes_at": BEFORE, "named_mode": "draft"}, False),
        ({"max_attempts": 1}, False),
    ],
)
def test_release_waits_for_every_close(settings, released):
    assert policy(**settings).is_released(NOW) == released


def test_work_that_arrived_before_a_release_is_not_after_the_keys():
    released = policy(max_attempts=1, released=True, keys_released_at=NOW)
    assert not released.comes_after_keys(False, arrived_at=BEFORE, now=AFTER)
    assert released.comes_after_keys(False, arrived_at=AFTER, now=AFTER)


def test_a_clock_that_is_set_back_does_not_undo_a_release():
    released = policy(max_attempts=1, released=True, keys_released_at=NOW)
    assert released.comes_after_keys(False, arrived_at=BEFORE, now=BEFORE)
