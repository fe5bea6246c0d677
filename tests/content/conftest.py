from contextlib import closing

import pytest

from tests.llm.conftest import provider  # noqa: F401
from tests.support.classroom import SHORT_LEASES, Classroom, behave
from tests.support.scripted_model import ScriptedServer
from tests.support.site import Site


@pytest.fixture
def room(school):
    """With no model, on each database."""
    return Classroom(school)


@pytest.fixture(scope="module")
def model_site(tmp_path_factory):
    """One server, whose model is scripted. Leases are short, so that a held call outlasts one.

    It looks for work so often that it is cheaper to start it again than to leave it running.
    """
    with ScriptedServer() as model:
        settings = model.variables | SHORT_LEASES
        with closing(Site(tmp_path_factory.mktemp("site"), **settings)) as site:
            site.start("serve")
            yield site, model


@pytest.fixture
def model(model_site):
    _, model = model_site
    model.requests.clear()
    behave(model)
    return model


@pytest.fixture
def model_room(model_site, model):
    room = Classroom(model_site[0].new_school(), students=40)
    yield room
    room.school.settle()
