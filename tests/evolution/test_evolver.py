import pytest

from app.base.llm.faults import ModelFault
from app.base.llm.settings import ModelRole
from app.features.content.package import PackageContent
from app.features.evolution.evolver import CommonMistake, WeakActivity, propose
from tests.support.model_replies import FRACTIONS

PACKAGE = PackageContent.read(FRACTIONS)
UNCHANGED = FRACTIONS | {"visual_analogy": "", "reason": "Many add the bottoms."}


def proposal(provider, **changes):
    provider.on("evolve", UNCHANGED | changes)
    weak = WeakActivity("Parts", "reading", "Fold a strip.", 40, 0.6, 410.0, 300, 1.5)
    wrong = CommonMistake("1/3 + 1/3?", "2/6", 0.7)
    return propose(provider.model(ModelRole.EVOLVER), PACKAGE, "en", [weak], [wrong])


def test_the_evolver_is_given_the_figures_and_the_common_wrong_answers(provider):
    result = proposal(provider, mental_model="Slices of one pizza.")

    (material,) = provider.asked("evolve")
    assert material["weak_activities"][0]["dropout_rate"] == 0.6
    assert material["common_wrong_answers"][0]["option"] == "2/6"
    assert result.content.mental_model == "Slices of one pizza."
    assert result.reason == "Many add the bottoms."


def test_a_proposal_cannot_rename_the_package_or_blank_the_teachers_text(provider):
    result = proposal(provider, title="Pizza", definition=" ", examples=[], visual_analogy="Slices")

    assert result.content == PackageContent.read(FRACTIONS | {"visual_analogy": "Slices"})


def test_a_proposal_that_changes_nothing_is_invalid_output(provider):
    with pytest.raises(ModelFault, match="changes nothing"):
        proposal(provider)
