from contextlib import closing

import pytest

from tests.support.identity_provider import IdentityProvider
from tests.support.site import Site


@pytest.fixture
def provider():
    with closing(IdentityProvider()) as provider:
        yield provider


@pytest.fixture(scope="package")
def site_on(request, tmp_path_factory):
    """A site on each database, with no role started, that may call a provider on loopback."""
    sites = {}

    def site_on(database):
        if database not in sites:
            settings = {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1"}
            if database == "postgres":
                settings["DATABASE_URL"] = request.getfixturevalue("migrated_postgres")()
            sites[database] = Site(tmp_path_factory.mktemp("site"), **settings)
        return sites[database]

    yield site_on
    for site in sites.values():
        site.close()


@pytest.fixture
def school(site_on, database):
    return site_on(database).new_school(in_process=True)


@pytest.fixture
def sqlite_school(site_on):
    return site_on("sqlite").new_school(in_process=True)
