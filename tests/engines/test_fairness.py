"""What the order of a paper, copying and reported times can never do, for any history."""

from copy import deepcopy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engines.evidence import Evidence, EvidenceRules, weigh
from engines.learner import GradedAttempt, LearnerState, apply_attempt
from engines.prediction import Belief, Calibration
from tests.engines.classroom import RULES

WEIGHTS = EvidenceRules()
QUESTIONS = [f"{skill}{n}" for skill in "st" for n in range(8)]

outcomes = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
calibrations = st.lists(st.floats(-4, 4), min_size=len(QUESTIONS), max_size=len(QUESTIONS)).map(
    lambda means: Calibration(
        questions={id: Belief(mean, 0.5) for id, mean in zip(QUESTIONS, means, strict=True)}
    )
)


@st.composite
def papers(draw, questions=QUESTIONS):
    """Answers that are new, repeated, or given with the key seen lately or long ago."""
    paper = []
    for id in draw(st.lists(st.sampled_from(questions), min_size=1, unique=True)):
        days = draw(st.sampled_from([None, None, None, 1, 30]))
        weight = weigh(None, draw(st.booleans()), WEIGHTS, days)
        paper.append(Evidence(id, (id[0],), draw(outcomes), weight, key_seen=days is not None))
    return paper


histories = st.lists(papers(), min_size=1, max_size=4)


def after(history, calibration):
    state = LearnerState()
    for at, paper in enumerate(history, 1):
        apply_attempt(state, GradedAttempt("quiz", at, paper), calibration, RULES)
    return state


def assert_no_better(state, than):
    for name, skill in state.skills.items():
        assert skill.mastery <= than.skills[name].mastery
        assert skill.is_mastered(RULES) <= than.skills[name].is_mastered(RULES)
    assert state.cleared(RULES) <= than.cleared(RULES)


@given(histories, calibrations, st.data())
def test_the_order_of_a_paper_changes_nothing(history, calibration, data):
    shuffled = [data.draw(st.permutations(paper)) for paper in history]
    assert after(shuffled, calibration) == after(history, calibration)


def improved(paper, data):
    return [replace(one, outcome=max(one.outcome, data.draw(outcomes))) for one in paper]


@given(histories, calibrations, st.data())
def test_more_right_answers_never_lower_mastery(history, calibration, data):
    better = [*history[:-1], improved(history[-1], data)]
    assert_no_better(after(history, calibration), than=after(better, calibration))


@given(st.lists(papers(QUESTIONS[:8]), min_size=2, max_size=4), calibrations, st.data())
def test_more_right_answers_on_a_skill_never_lower_it_later_either(history, calibration, data):
    better = [improved(paper, data) for paper in history]
    assert_no_better(after(history, calibration), than=after(better, calibration))


@given(histories, calibrations, st.data())
def test_no_reported_time_does_better_than_taking_ones_time(history, calibration, data):
    def timed(answer):
        by_time = weigh(data.draw(st.sampled_from([None, -1, 0, 1.4, 1e9])), False, WEIGHTS)
        return replace(answer, weight=min(answer.weight, by_time))

    reported = [list(map(timed, paper)) for paper in history]
    assert_no_better(after(reported, calibration), than=after(history, calibration))


@settings(max_examples=40)
@given(histories, calibrations, st.lists(st.tuples(st.floats(0, 400), outcomes), max_size=30))
def test_no_copied_attempt_masters_or_clears_a_skill(history, calibration, copies):
    """Each copy comes after any number of days, and may get one answer wrong on purpose."""
    state = after(history, calibration)
    seen = sorted({answer.question_id for paper in history for answer in paper})
    for days, first_outcome in copies:
        weight = weigh(None, days < 1, WEIGHTS, days)
        paper = [Evidence(id, (id[0],), 1.0, weight, key_seen=True) for id in seen]
        paper[0].outcome = first_outcome
        before = deepcopy(state)
        apply_attempt(
            state,
            GradedAttempt("quiz", state.last_quiz_at + days * 86400, paper),
            calibration,
            RULES,
        )
        assert state.cleared(RULES) <= before.cleared(RULES)
        assert state.profile == before.profile
        for name, skill in state.skills.items():
            assert skill.is_mastered(RULES) <= before.skills[name].is_mastered(RULES)


def sheet(marks, weight=1.0, key_seen=False):
    return [Evidence(f"s{n}", ("s",), float(m), weight, key_seen) for n, m in enumerate(marks)]


def test_copying_every_week_for_years_stops_short_of_mastery():
    copies = [sheet("1" * 10, WEIGHTS.key_seen_weight, key_seen=True)] * 200
    assert after([sheet("1111000000"), *copies], Calibration()).skills["s"].mastery == 0.6


def test_a_retake_with_known_keys_can_lose_mastery_but_not_by_one_slip():
    def mastery(*retakes):
        history = [sheet("1111111100"), *(sheet(marks, 0, key_seen=True) for marks in retakes)]
        return after(history, Calibration()).skills["s"].mastery

    assert mastery("1111111110") == mastery() > RULES.mastery_threshold
    assert mastery("1111100000") == pytest.approx(0.5 + 0.85**10 * (mastery() - 0.5), abs=1e-4)
