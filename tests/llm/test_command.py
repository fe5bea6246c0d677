import pytest
from click.testing import CliRunner

from app.base.llm.prompting import BUILT_IN
from app.cli import main
from tests.llm.test_providers import deepseek
from tests.support.classroom import behave
from tests.support.model_replies import FRACTIONS
from tests.support.scripted_model import API_KEY, TRUE_NAME, error


@pytest.fixture(autouse=True)
def away_from_any_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def llm(*arguments, **variables):
    return CliRunner().invoke(main, ["llm", *arguments], env=variables)


@pytest.fixture
def provider(provider):
    behave(provider)
    provider.on("solve", {"answers": []})
    provider.on("propose_skills", {"skills": []})
    provider.on("tag_questions", {"questions": []})
    provider.on("evolve", FRACTIONS | {"reason": "Too abstract.", "visual_analogy": ""})
    return provider


def test_check_sends_every_prompt_once_and_adapts_as_a_workflow_does(provider):
    provider.habit = deepseek

    result = llm("check", **provider.variables)

    assert result.exit_code == 0
    assert f"OK. {TRUE_NAME} answered" in result.output
    _rejected, *answered = (request.prompt for request in provider.requests)
    assert sorted(answered) == sorted(path.stem for path in BUILT_IN.glob("*.md"))


def test_check_fails_if_only_the_quiz_cannot_be_written(provider):
    provider.on("write_quiz", {"title": "No questions"})

    result = llm("check", **provider.variables)

    assert result.exit_code == 1
    assert "write_quiz: FAILED (invalid_output)" in result.output


def test_check_says_which_role_fails_and_why(provider):
    provider.on("write_reading", error(401, API_KEY))

    result = llm("check", **provider.variables, QUIZLOOP_LLM_GENERATOR_MODEL="other")

    assert result.exit_code == 1
    failing, cause, working, outcome, *_ = result.output.splitlines()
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
