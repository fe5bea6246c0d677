import pytest

from tests.llm.scripted import ScriptedServer


@pytest.fixture
def provider():
    with ScriptedServer() as server:
        yield server
