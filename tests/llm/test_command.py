import pytest
from click.testing import CliRunner

from app.cli import main
from tests.llm.scripted import API_KEY, TRUE_NAME, error


@pytest.fixture(autouse=True)
def away_from_any_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def llm(*arguments, **variables):
    return CliRunner().invoke(main, ["llm", *arguments], env=variables)


def test_check_makes_one_call_for_roles_that_share_a_model(provider):
    provider.on("check", {"greeting": "Hello"})

    result = llm("check", **provider.variables)

    assert result.exit_code == 0
    assert f"OK. {TRUE_NAME} answered" in result.output
    assert len(provider.requests) == 1


def test_check_says_which_role_fails_and_why(provider):
    provider.on("check", error(401, API_KEY), {"greeting": "Hello"})

    result = llm("check", **provider.variables, QUIZLOOP_LLM_GENERATOR_MODEL="other")

    assert result.exit_code == 1
    failing, cause, working, outcome = result.output.splitlines()
    assert failing.startswith("generator: other")
    assert "refused the API key" in cause
    assert working.startswith("critic, evolver: scripted")
    assert "OK" in outcome
    assert API_KEY not in result.output


def test_check_with_no_model_says_what_to_set():
    result = llm("check", QUIZLOOP_LLM_BASE_URL=None, QUIZLOOP_LLM_MODEL=None)

    assert result.exit_code == 1
    assert "QUIZLOOP_LLM_BASE_URL" in result.output


def test_copying_the_prompts_out_keeps_an_edited_one(tmp_path):
    (tmp_path / "review.md").write_text("Mine.")

    assert llm("prompts", str(tmp_path)).exit_code == 0
    assert (tmp_path / "review.md").read_text() == "Mine."
    assert "question_count" in (tmp_path / "write_quiz.md").read_text()
