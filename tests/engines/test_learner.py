import msgspec
from hypothesis import given
from hypothesis import strategies as st

from engines.learner import GradedAttempt, LearnerState, QuizRecord, apply_attempt
from engines.prediction import Calibration
from tests.engines.classroom import RULES, Pupil
from tests.engines.test_prediction import evidence

attempts = st.builds(GradedAttempt, st.sampled_from("yz"), st.floats(1, 2e9), st.lists(evidence))


@given(st.lists(attempts, max_size=8))
def test_storing_the_state_between_attempts_changes_nothing(history):
    kept, stored = LearnerState(), LearnerState()
    for attempt in history:
        updates = apply_attempt(kept, attempt, Calibration(), RULES)
        assert apply_attempt(stored, attempt, Calibration(), RULES) == updates
        stored = msgspec.json.decode(msgspec.json.encode(stored), type=LearnerState)
    assert stored == kept


def test_a_goal_is_set_by_going_wrong_and_stays_until_mastery():
    pupil = Pupil().takes("division", "1")
    assert not pupil.state.goals
    assert "division" in pupil.takes("division", "0000000").state.goals
    assert "division" in pupil.takes("division", "11110").state.goals
    assert not pupil.takes("division", "11111").state.goals


def test_the_state_does_not_grow_with_practice():
    pupil = Pupil().takes("division", "10101").takes("division", "10101")
    size = len(msgspec.json.encode(pupil.state))
    for _ in range(200):
        pupil.takes("division", "10101")
    assert len(msgspec.json.encode(pupil.state)) < size + 40


def test_a_quiz_without_evidence_is_still_remembered_as_taken():
    pupil = Pupil().takes("division", "").takes("division", "")
    assert pupil.state.quizzes == {"quiz:division": QuizRecord(2, 120)}
    assert not pupil.state.skills
