import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.evidence import Evidence
from engines.learner import GradedAttempt, LearnerState, apply_attempt
from engines.mastery import CEILING, FLOOR, record_attempt, start
from engines.prediction import Belief, Calibration
from tests.engines.classroom import RULES, Pupil

shares = st.floats(0, 1)
answers = st.tuples(shares, shares, st.floats(-5, 5))


def answer(skill, outcome, weight=1.0, easiness=0.0):
    calibration = Calibration(questions={"q": Belief(easiness, 1)})
    record_attempt(skill, [Evidence("q", ("s",), outcome, weight)], 0, calibration, RULES)
    return skill.mastery


def after(chance, outcomes):
    skill = start(chance, RULES)
    return [answer(skill, outcome) for outcome in outcomes][-1]


def from_default_start(outcomes):
    state = LearnerState()
    attempts = (GradedAttempt("z", 1, [Evidence("q", ("s",), y, 1)]) for y in outcomes)
    return [apply_attempt(state, attempt, Calibration(), RULES)[0].after for attempt in attempts]


@given(shares, st.lists(answers, max_size=30), shares, st.floats(-5, 5), st.booleans())
def test_never_falls_on_a_right_answer_nor_rises_on_a_wrong_one(
    chance, past, weight, easiness, right
):
    skill = start(chance, RULES)
    for each in past:
        answer(skill, *each)
    before = skill.mastery
    now = answer(skill, float(right), weight, easiness)
    assert now >= before if right else now <= before
    assert FLOOR <= now <= CEILING


@given(shares)
def test_three_wrong_of_a_first_three_is_low_from_any_start(chance):
    assert after(chance, [0] * 3) < 0.4


@given(shares)
def test_five_right_of_a_first_five_is_mastery_from_any_start(chance):
    assert after(chance, [1] * 5) >= 0.7


@given(st.integers(0, 3), st.integers(4, 80))
def test_guessing_one_in_four_stays_under_a_half(lucky, length):
    assert max(from_default_start([n % 4 == lucky for n in range(length)])[3:]) < 0.5


@given(st.integers(0, 1), st.integers(4, 80))
def test_alternating_is_never_mastery(first, length):
    assert max(from_default_start([n % 2 == first for n in range(length)])[3:]) < 0.7


@given(shares)
def test_ten_wrong_then_eight_right_recovers(chance):
    assert after(chance, [0] * 10 + [1] * 8) >= 0.7


@given(shares)
def test_ten_right_then_three_wrong_does_not_stay_mastered(chance):
    assert after(chance, [1] * 10 + [0] * 3) < 0.7


@pytest.mark.parametrize("outcome", [0, 1])
def test_a_hard_question_earns_more_and_costs_less(outcome):
    hard, easy = (answer(start(0.5, RULES), outcome, easiness=each) for each in (-2, 2))
    assert hard > easy


def test_a_light_right_answer_moves_mastery_in_proportion_but_counts_as_one():
    skill = start(0.5, RULES)
    assert answer(skill, 1, weight=0.2) == pytest.approx(0.5 + 0.2 * 0.5 / 3, abs=1e-4)
    assert skill.evidence_count == 1


@pytest.mark.parametrize(
    ("quizzes", "cleared"),
    [
        (["11"], False),
        (["11", "11"], False),
        (["111"], True),
        (["00000", "11110"], True),
        (["00000", "111"], False),
        (["00000", "111", "1"], True),
        (["00000", "0001111011"], False),
    ],
)
def test_a_good_last_quiz_made_up_to_five_answers_clears_a_skill(quizzes, cleared):
    pupil = Pupil()
    for marks in quizzes:
        pupil.takes("division", marks)
    assert pupil.state.skills["division"].is_cleared(RULES) is cleared
