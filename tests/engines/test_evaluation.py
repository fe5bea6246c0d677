import math
import random

import pytest
from scipy.stats import mannwhitneyu

from engines.evaluation import accuracy, forecast
from engines.evidence import Evidence
from engines.prediction import Calibration
from tests.engines.classroom import RULES


def test_auc_is_the_mann_whitney_statistic_with_ties():
    rng = random.Random(1)
    chances = [round(rng.random(), 1) for _ in range(300)]
    outcomes = [float(rng.random() < chance) for chance in chances]
    right, wrong = ([p for p, y in zip(chances, outcomes, strict=True) if y == k] for k in (1, 0))
    expected = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    assert accuracy(chances, outcomes).auc == pytest.approx(expected)


def test_log_loss_and_calibration_error_of_a_worked_example():
    found = accuracy([0.25, 0.25, 0.8, 0.8], [0, 1, 1, 1])
    assert found.log_loss == pytest.approx(-math.log(0.75 * 0.25 * 0.8 * 0.8) / 4)
    assert found.calibration_error == pytest.approx((0.25 + 0.2) / 2)


def test_there_is_no_auc_when_every_answer_is_right():
    assert accuracy([0.2, 1.0], [1, 1]).auc is None


def test_a_prediction_sees_neither_its_own_answer_nor_later_ones():
    def predicted(*outcomes):
        answers = [("x", Evidence("q", ("s",), outcome, 1)) for outcome in outcomes]
        return forecast([], answers, Calibration(), RULES).predictor

    assert predicted(1, 0, 0)[:2] == predicted(1, 1, 1)[:2]
    assert predicted(1, 0, 0)[2] < predicted(1, 1, 1)[2]
