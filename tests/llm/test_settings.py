import pytest

from app.base.llm.settings import LlmSettings, ModelRole
from app.core.settings import BadSetting, Settings

SHARED = {"BASE_URL": "https://one.example/v1", "MODEL": "small", "API_KEY": "shared-key\n"}


def endpoint(role, **variables):
    named = {f"QUIZLOOP_LLM_{name}": value for name, value in variables.items()}
    return Settings(named).of(LlmSettings).endpoint(role)


def test_there_is_no_model_by_default():
    assert [endpoint(role) for role in ModelRole] == [None] * 3


def test_a_role_may_have_its_own_model_on_the_shared_endpoint():
    critic = endpoint(ModelRole.CRITIC, **SHARED, CRITIC_MODEL="large")

    assert (critic.model, critic.host, critic.api_key) == ("large", "one.example", "shared-key")
    assert endpoint(ModelRole.GENERATOR, **SHARED, CRITIC_MODEL="large").model == "small"


def test_the_shared_key_does_not_follow_a_role_to_another_provider():
    assert (
        endpoint(ModelRole.CRITIC, **SHARED, CRITIC_BASE_URL="https://two.example/v1").api_key == ""
    )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"MODEL": ""}, "QUIZLOOP_LLM_MODEL"),
        ({"BASE_URL": ""}, "QUIZLOOP_LLM_BASE_URL"),
        ({"BASE_URL": "one.example/v1"}, "QUIZLOOP_LLM_BASE_URL"),
        ({"BASE_URL": "http://one.example:port"}, "QUIZLOOP_LLM_BASE_URL"),
        ({"API_KEY": "shared-key\nmore"}, "API key"),
    ],
)
def test_a_half_made_setting_is_named_and_not_taken_for_no_model(change, named):
    with pytest.raises(BadSetting, match=named) as raised:
        endpoint(ModelRole.GENERATOR, **SHARED | change)

    assert "shared-key" not in str(raised.value)
