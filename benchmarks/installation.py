"""Temporary installations of quizloop for the benchmarks, and quick ways to fill them."""

from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from tempfile import TemporaryDirectory

import psycopg
import requests
from lxml import html

from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import Actor, Role
from app.pipeline.intake import accept
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

# A benchmark does a year's work in minutes, so it lifts the limit on writes. It also puts off the
# scheduled calibration, which would otherwise slow some runs and not others.
BENCHMARK_SETTINGS = {
    "QUIZLOOP_STUDENT_WRITES_PER_MINUTE": 10**6,
    "QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6,
}


@contextmanager
def temporary_site(*, postgres=False, durable=False, redis=False, **settings):
    """Yields a site with no role started, and the process ids of its PostgreSQL and Redis.

    Unless `durable` is set, PostgreSQL does not wait for the disk when it commits.
    """
    with ExitStack() as stack:
        folder, pids = stack.enter_context(TemporaryDirectory()), {}
        if postgres:
            database = stack.enter_context(closing(Postgres(durable)))
            settings["DATABASE_URL"], pids["postgres"] = database.new_database(), database.pid
        if redis:
            broker = stack.enter_context(closing(Redis()))
            settings["REDIS_URL"], pids["redis"] = broker.url, broker.process.pid
        yield stack.enter_context(closing(Site(folder, **settings))), pids


@contextmanager
def running_site(scaled, load=None, **settings):
    """Yields a site with every role started, and its process ids by role.

    A scaled site has PostgreSQL, Redis and a process for each role. Otherwise it is
    `quizloop serve` on SQLite. `load(site)` fills the database, in place of the migrations.
    """
    settings = BENCHMARK_SETTINGS | settings | {"migrate": not load}
    with temporary_site(postgres=scaled, durable=True, redis=scaled, **settings) as (site, pids):
        if load:
            load(site)
        for role in ("worker", "beat", "web") if scaled else ("serve",):
            pids[role] = site.start(role).pid
        yield site, pids


def signed_in(site, login, password):
    """An HTTP session that is signed in to the console of a site with one school."""
    http, url = requests.Session(), f"{site.url}/login"
    http.trust_env = False
    [token] = html.fromstring(http.get(url).text).xpath("//input[@name='csrf_token']/@value")
    http.post(url, {"login": login, "password": password, "csrf_token": token}).raise_for_status()
    return http


def submission_request(school, student_id, body, idempotency_key=None):
    student = Actor(school.id, student_id, Role.STUDENT)
    return SubmissionRequest.of(student, body, idempotency_key)


def submit_directly(site, submissions):
    """Stores submission requests from this process, which is much faster than posting each."""
    remaining = iter(submissions)
    while batch := list(islice(remaining, 500)):
        accept(site.runtime, batch)


def vacuum(site):
    """Does PostgreSQL's upkeep after a bulk load, so that it does not start during a timed run."""
    if not site.runtime.database.is_sqlite:
        with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as db:
            db.execute("VACUUM ANALYZE")
            db.execute("CHECKPOINT")
