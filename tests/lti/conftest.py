from contextlib import closing

import pytest

from tests.lti.launching import SETTINGS, Course
from tests.support.courses import ladder
from tests.support.lms import Lms
from tests.support.site import Site


@pytest.fixture(scope="package")
def site_on(request, tmp_path_factory):
    """A site on each database, with no role started, that may call an LMS on loopback."""
    sites = {}

    def site_on(database):
        if database not in sites:
            settings = dict(SETTINGS)
            if database == "postgres":
                settings["DATABASE_URL"] = request.getfixturevalue("migrated_postgres")()
            sites[database] = Site(tmp_path_factory.mktemp("site"), **settings)
        return sites[database]

    yield site_on
    for site in sites.values():
        site.close()


@pytest.fixture
def school(request, site_on):
    """On both databases for a test that uses the fixture `database`, and otherwise on SQLite."""
    on_both = "database" in request.fixturenames
    site = site_on(request.getfixturevalue("database") if on_both else "sqlite")
    school = site.new_school(in_process=True)
    school.admin.put("/api/courses/course", ladder())
    return school


@pytest.fixture
def lms(school):
    """It is not registered yet."""
    with closing(Lms(school)) as lms:
        yield lms


@pytest.fixture
def unlinked(lms):
    return Course(lms.register())


@pytest.fixture
def course(unlinked):
    return unlinked.link(course_id="course")
