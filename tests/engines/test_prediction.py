import copy
import math
import random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.evidence import Evidence
from engines.prediction import (
    Calibration,
    Profile,
    calibrate,
    observe,
    observe_and_calibrate,
    predict,
)

evidence = st.builds(
    Evidence,
    st.sampled_from("pqr"),
    st.lists(st.sampled_from("abc"), unique=True).map(tuple),
    st.floats(0, 1),
    st.floats(0, 1),
)


def test_the_first_prediction_follows_from_the_priors():
    variance = 0.25 + 1.5 + 0.5 + 0.7 + 0.65 + 0.5 + 1.6
    expected = 1 / (1 + math.exp(-0.5 / math.sqrt(1 + math.pi / 8 * variance)))
    assert predict(Profile(), Calibration(), "q", ["s"]) == pytest.approx(expected)


def test_calibration_finds_which_questions_are_hard():
    rng, chances = random.Random(1), {"hard": 0.2, "fair": 0.55, "easy": 0.9}
    calibration = calibrate(
        (str(learner), Evidence(question, ("s",), float(rng.random() < chances[question]), 1))
        for learner in range(300)
        for question in rng.sample(list(chances), 3)
    )
    assert sorted(chances, key=calibration.easiness) == ["hard", "fair", "easy"]
    assert predict(Profile(), calibration, "hard", ["s"]) < 0.35
    assert predict(Profile(), calibration, "easy", ["s"]) > 0.75
    assert msgspec.json.decode(msgspec.json.encode(calibration), type=Calibration) == calibration


def test_success_carries_over_to_other_skills_but_less():
    profile, calibration = Profile(), Calibration()
    before = predict(profile, calibration, None, ["other"])
    observe(profile, calibration, Evidence("q", ("s",), 1, 1))
    own, other = (predict(profile, calibration, None, [skill]) for skill in ("s", "other"))
    assert before < other < own


@given(st.lists(evidence, max_size=20), st.lists(evidence, max_size=20))
def test_observing_a_learner_leaves_the_calibration_and_the_priors_alone(training, answers):
    first = predict(Profile(), Calibration(), "p", ["a"])
    calibration, profile = calibrate(("x", each) for each in training), Profile()
    kept = copy.deepcopy(calibration)
    for each in answers:
        observe(profile, calibration, each)
    assert calibration == kept
    assert predict(Profile(), Calibration(), "p", ["a"]) == first


@pytest.mark.parametrize("outcome", [0, 1])
def test_a_very_long_run_leaves_room_for_doubt(outcome):
    profile, calibration = Profile(), Calibration()
    for _ in range(5000):
        observe_and_calibrate(profile, calibration, Evidence("q", ("s",), outcome, 1))
    assert 0 < predict(profile, calibration, "q", ["s"]) < 1
    assert calibration.base.variance > 0
    assert profile.ability.variance > 0
