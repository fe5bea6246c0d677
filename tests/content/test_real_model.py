"""Production against a real model. It runs only when one is named; see docs/models.md."""

import json
import os

import pytest

from tests.support.classroom import Classroom
from tests.support.servers import until

URL = os.environ.get("TEST_LLM_BASE_URL")
MINUTES = 60


@pytest.mark.skipif(not URL, reason="TEST_LLM_BASE_URL is not set")
def test_a_real_model_ends_in_reviewed_drafts_or_a_clear_failure(new_site):
    site = new_site(
        QUIZLOOP_LLM_BASE_URL=URL,
        QUIZLOOP_LLM_MODEL=os.environ.get("TEST_LLM_MODEL", ""),
        QUIZLOOP_LLM_API_KEY=os.environ.get("TEST_LLM_API_KEY", ""),
        QUIZLOOP_LLM_TOKEN_LIMIT=os.environ.get("TEST_LLM_TOKEN_LIMIT", 1000),
        QUIZLOOP_QUESTIONS_PER_QUIZ=2,
    )
    site.start("serve")
    room = Classroom(site.new_school())
    run = room.produce()

    def ended():
        return room.school.status(run.id)["status"] in ("waiting_human", "failed")

    until(ended, "the run", MINUTES * 60, pause=2)

    desk = run.read()
    calls = site.sql("SELECT prompt, outcome, completion_tokens, seconds FROM ops_llm_calls")
    print(json.dumps(desk, indent=1, ensure_ascii=False), *calls, sep="\n")
    assert room.live() == {"old"}
    assert any(call.completion_tokens for call in calls), "the model never answered"
    if desk["run"]["status"] == "failed":
        assert desk["run"]["error_message"].startswith(("ModelFault", "PermanentFault"))
    else:
        assert all(
            draft["model"] and draft["review"]["outcome"] != "unscored" for draft in desk["items"]
        )
