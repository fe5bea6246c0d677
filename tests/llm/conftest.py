import pytest

from tests.support.scripted_model import ScriptedServer


@pytest.fixture
def provider():
    with ScriptedServer() as server:
        yield server
