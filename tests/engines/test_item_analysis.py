import random

import numpy as np
import pytest
from scipy import stats

from engines.analysis_settings import AnalysisSettings
from engines.grading import Response
from engines.item_analysis import Scored, WrongAnswer, analyse
from tests.engines.grading.asking import ask
from tests.support.simulated_classes import SCENARIOS, Scenario, flag_rates, simulate

DEFAULTS = AnalysisSettings()


@pytest.fixture
def simulated():
    return simulate(Scenario(), random.Random(3))


def typed(question, text):
    response = Response(answer_text=text)
    return Scored(response, float(question.grade(response, "en").score))


def test_the_statistics_agree_with_scipy(simulated):
    questions, papers = simulated
    scores = np.array([[paper[question.id].score for question in questions] for paper in papers])
    analysis = analyse(questions, papers, DEFAULTS)
    for item, column in zip(analysis.items, scores.T, strict=True):
        assert item.facility == pytest.approx(column.mean())
        expected = stats.pointbiserialr(column, scores.sum(axis=1) - column).statistic
        assert item.discrimination == pytest.approx(expected)
        assert sum(option.count for option in item.options) == 40
    covariances, k = np.cov(scores.T), len(questions)
    assert analysis.alpha == pytest.approx(
        k / (k - 1) * (1 - covariances.trace() / covariances.sum())
    )


@pytest.mark.parametrize("students", [0, 1, 9])
def test_too_few_answers_give_none(simulated, students):
    questions, papers = simulated
    analysis = analyse(questions, papers[:students], DEFAULTS)
    assert analysis.alpha is None
    assert all(item.discrimination is None and not item.flags for item in analysis.items)


def test_a_class_of_equal_papers_gives_none(simulated):
    questions, papers = simulated
    analysis = analyse(questions, papers[:1] * 40, DEFAULTS)
    assert analysis.alpha is None
    assert all(item.discrimination is None for item in analysis.items)


def test_voided_and_half_marked_questions_leave_the_others_alone(simulated):
    questions, papers = simulated
    before = analyse(questions, papers, DEFAULTS)
    voided, essay = ask("numeric", id="v", voided=True), ask("essay", id="e", points=4)
    for number, paper in enumerate(papers):
        paper["v"] = Scored(Response(), number % 2)
    papers[0]["e"] = Scored(Response(answer_text="Because."), 3)
    after = analyse([*questions, voided, essay], papers, DEFAULTS)
    assert (after.alpha, after.items[:-2]) == (before.alpha, before.items)
    assert [item.facility for item in after.items[-2:]] == [None, 0.75]


def test_equal_wrong_answers_are_counted_together():
    question = ask("numeric")
    texts = ["2.75", "2.5", "5/2", "2.5", "3", "", "2,75"]
    (item,) = analyse([question], [{"q": typed(question, t)} for t in texts], DEFAULTS).items
    assert item.wrong_answers == [WrongAnswer("2.5", 3), WrongAnswer("3", 1)]
    assert (item.answered, item.blank) == (6, 1)


def test_the_flag_names_the_likelier_key(simulated):
    assert analyse(*simulated, DEFAULTS).items[0].suspected_key == Response(selected_option_id="0")


@pytest.mark.parametrize(
    ("key", "suspected"), [("27.5", Response(answer_text="2.75")), ("2.75", None)]
)
def test_a_wrong_typed_key_is_suspected_too(simulated, key, suspected):
    questions, papers = simulated
    question = ask("numeric", answers=[{"value": key}])
    papers.sort(key=lambda paper: sum(answer.score for answer in paper.values()))
    for rank, paper in enumerate(papers):
        paper["q"] = typed(question, "2.75" if rank > 20 else str(rank % 5))
    assert analyse([*questions, question], papers, DEFAULTS).items[-1].suspected_key == suspected


@pytest.mark.parametrize("name", ["20 questions", "10 questions", "tempting distractors"])
def test_wrong_keys_are_flagged_and_sound_ones_are_not(name):
    caught, accused = flag_rates(SCENARIOS[name], 60, seed=2, thresholds=DEFAULTS)
    assert caught >= 0.9
    assert accused < 0.02
