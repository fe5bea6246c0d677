from contextlib import closing

import pytest

from tests.conftest import DATABASES
from tests.support.receiver import Receiver
from tests.support.site import Site
from tests.upgrade.upgraded import SETTINGS, Upgraded


@pytest.fixture(scope="package", params=DATABASES)
def upgraded(request, tmp_path_factory):
    settings = dict(SETTINGS)
    if request.param == "postgres":
        settings["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    with (
        closing(Receiver()) as receiver,
        closing(Site(tmp_path_factory.mktemp("site"), migrate=False, **settings)) as site,
    ):
        yield Upgraded(site, request.param, receiver)
