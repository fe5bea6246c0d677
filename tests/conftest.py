"""Tests share running servers, and each gets an organisation of its own."""

import shutil
from contextlib import ExitStack, closing
from functools import cache, partial
from unittest.mock import patch

import pytest
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from app.hosting.memory import tune_gc_for_command, tune_gc_for_server
from tests.support.document import Document
from tests.support.quick_passwords import hash_passwords_cheaply
from tests.support.school import Client
from tests.support.servers import Postgres, Redis, postgres_programs
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATABASES = ("sqlite", "postgres")

Site.forks = True


def pytest_configure():
    tune_gc_for_command()
    hash_passwords_cheaply()


def pytest_collection_finish():
    tune_gc_for_server()


@pytest.fixture(scope="session", autouse=True)
def each_template_is_compiled_once(tmp_path_factory):
    compiled = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with patch.object(Flask, "jinja_options", {"bytecode_cache": compiled}):
        yield


@pytest.fixture(scope="session")
def document(tmp_path_factory):
    """Gives the OpenAPI document, which is made on first use."""

    @cache
    def make():
        with closing(Site(tmp_path_factory.mktemp("document"), migrate=False)) as site:
            return Document(site.app)

    return make


@pytest.fixture(scope="session", autouse=True)
def every_reply_fits_the_document(document):
    call = Client.call

    def checked(*arguments, **options):
        reply = call(*arguments, **options)
        document().check_reply(reply)
        return reply

    with patch.object(Client, "call", checked):
        yield


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL's server programs are not installed")
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def migrated_postgres(postgres, tmp_path_factory):
    """Gives the URL of a new database that has the schema. It copies one that was migrated."""
    url = postgres.new_database()
    Site(tmp_path_factory.mktemp("template"), DATABASE_URL=url).close()
    return partial(postgres.new_database, template=url.rpartition("/")[2])


def _redis():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with closing(Redis()) as server:
        yield server


redis = pytest.fixture(_redis, name="redis")
module_redis = pytest.fixture(_redis, name="module_redis", scope="module")


@pytest.fixture(scope="session")
def sqlite_site(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("site"))) as site:
        site.start("serve")
        yield site


@pytest.fixture(scope="session")
def postgres_site(tmp_path_factory, migrated_postgres):
    with closing(Site(tmp_path_factory.mktemp("site"), DATABASE_URL=migrated_postgres())) as site:
        site.start("serve")
        yield site


@pytest.fixture(params=DATABASES)
def database(request):
    return request.param


@pytest.fixture
def site(request, database):
    """`quizloop serve` with default settings, once on each database."""
    return request.getfixturevalue(f"{database}_site")


@pytest.fixture
def school(site):
    return site.new_school()


@pytest.fixture
def sqlite_school(sqlite_site):
    """A school for tests that do not depend on the kind of database."""
    return sqlite_site.new_school()


@pytest.fixture
def new_site(request, tmp_path_factory):
    """Makes a private site with no role started, for tests that change settings or kill roles."""

    def make(database="sqlite", migrate=True, **variables):
        if database == "postgres" and migrate:
            variables["DATABASE_URL"] = request.getfixturevalue("migrated_postgres")()
        elif database == "postgres":
            variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        site = Site(tmp_path_factory.mktemp("site"), migrate=migrate, **variables)
        return sites.enter_context(closing(site))

    with ExitStack() as sites:
        yield make
