"""Databases, Redis servers and proxies as hosting companies provide them."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.resources import files
from unittest.mock import patch

import flask_migrate
import psycopg
import pytest
import redis
from alembic.script import ScriptDirectory
from flask import request
from kombu.exceptions import OperationalError

from app.cli import web
from app.core.broker import Broker
from app.core.errors import OperatorError
from app.core.runtime import Runtime
from app.core.settings import Settings
from app.hosting.migrations import migration_app
from app.hosting.schema_state import REVISIONS
from tests.attempts.exams import sit, start, timed_exam
from tests.support.courses import ladder, picks
from tests.support.servers import (
    PgBouncer,
    Redis,
    free_port,
    listens,
    pgbouncer_program,
    self_signed,
    until,
)

needs_redis = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


def take_quizzes_together(site):
    _, students = site.new_school().open_class(ladder(), 10)
    with ThreadPoolExecutor(len(students)) as pool:
        results = list(pool.map(lambda one: one.take("quiz0", picks(0, "aabb")), students))
    assert [result["score"] for result in results] == [2] * 10
    assert '"level":"error"' not in site.log.read_text()


def sit_an_exam_that_gets_more_time(site):
    teacher, [student] = site.new_school().open_class(timed_exam())
    attempt = start(student)
    teacher.patch("/api/quizzes/exam", {"time_limit_seconds": 1200})
    assert start(student)["deadline"] > attempt["deadline"]
    assert sit(student, "exam")["score"] == 4


@pytest.mark.skipif(not pgbouncer_program(), reason="needs pgbouncer")
def test_it_works_through_a_pooler_and_leaves_nothing_in_the_servers_session(new_site, postgres):
    # With one session on the server, every client shares it.
    with closing(PgBouncer(postgres, server_connections=1)) as pooler:
        url = pooler.new_database()
        with psycopg.connect(url.replace(str(pooler.port), str(postgres.port), 1)) as direct:
            direct.execute(f"ALTER DATABASE {direct.info.dbname} SET timezone = 'Asia/Ho_Chi_Minh'")
        site = new_site(DATABASE_URL=url)
        site.start("serve")
        take_quizzes_together(site)
        sit_an_exam_that_gets_more_time(site)

        with site.runtime.database.writer.begin() as own:
            assert own.exec_driver_sql("SHOW lock_timeout").scalar() == "5s"
        with psycopg.connect(url) as other:
            changed = "SELECT name FROM pg_settings WHERE source = 'session'"
            assert other.execute(changed).fetchall() == []
            assert other.execute("SELECT name FROM pg_prepared_statements").fetchall() == []


@needs_redis
def test_every_role_together_fits_in_a_redis_for_twenty_clients(new_site):
    with closing(Redis("--port {port} --maxclients 20")) as small:
        site, port = new_site("postgres", REDIS_URL=small.url), free_port()
        site.start("flower", "--port", str(port))
        site.start("beat")
        site.start("worker", "--concurrency", "1")
        site.start("web", "--workers", "1")
        until(lambda: listens(port), "Flower")
        take_quizzes_together(site)
        with redis.Redis(host="127.0.0.1", port=small.port) as client:
            until(lambda: len(client.client_list("pubsub")) == 5, "four workers and Flower")
            take_quizzes_together(site)
            assert client.info("clients")["connected_clients"] <= 20


@needs_redis
@pytest.mark.parametrize(
    ("name", "query", "is_trusted"),
    [
        ("IP:127.0.0.1", "", False),
        ("IP:127.0.0.1", "ssl_ca_certs={cert}", True),
        ("IP:127.0.0.1", "ssl_ca_certs={cert}&ssl_cert_reqs=CERT_REQUIRED", True),
        ("DNS:other.test", "ssl_ca_certs={cert}", False),
        ("DNS:other.test", "ssl_cert_reqs=none", True),
        ("DNS:other.test", "ssl_cert_reqs=CERT_NONE", True),
    ],
)
def test_celery_and_the_flags_trust_the_same_certificates(tmp_path, name, query, is_trusted):
    self_signed(tmp_path, name)
    files = f"--tls-cert-file {tmp_path}/cert --tls-key-file {tmp_path}/key --tls-auth-clients no"
    with closing(Redis("--port 0 --tls-port {port} " + files)) as server:
        url = f"rediss://127.0.0.1:{server.port}/1?{query.format(cert=tmp_path / 'cert')}"
        broker = Broker(Settings({"REDIS_URL": url}))
        if is_trusted:
            broker.celery.send_task("any", queue="jobs")
            assert broker.redis.llen("jobs") == 1
            return
        with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
            broker.celery.send_task("any", queue="jobs")
        with pytest.raises(redis.ConnectionError, match="CERTIFICATE_VERIFY_FAILED"):
            broker.redis.ping()


@pytest.mark.parametrize("scheme", ["https", "https, http"])
def test_the_scheme_passes_two_proxies_whether_or_not_they_add_to_it(new_site, scheme):
    app = new_site(QUIZLOOP_TRUSTED_PROXIES=2).app
    app.get("/seen")(lambda: f"{request.remote_addr} {request.host_url}")
    headers = {
        "X-Forwarded-For": "203.0.113.66, 198.51.100.7, 192.0.2.1",
        "X-Forwarded-Proto": scheme,
        "X-Forwarded-Host": "school.test",
    }
    assert (
        app.test_client().get("/seen", headers=headers).text == "198.51.100.7 https://school.test/"
    )


def test_a_worker_that_starts_before_the_migration_waits_for_it(new_site, redis):
    site = new_site("postgres", migrate=False, REDIS_URL=redis.url)
    with migration_app(site.runtime).app_context():
        flask_migrate.upgrade(revision="0001")
    site.start("beat")
    site.start("worker", "--concurrency", "1", "--queues", "grading")
    until(lambda: "Waiting for the database" in site.log.read_text(), "the worker")
    assert "Working on" not in site.log.read_text()
    site.start("web", "--migrate", "--workers", "1")
    take_quizzes_together(site)


@pytest.mark.parametrize(
    ("variables", "host"),
    [({}, "127.0.0.1"), ({"DYNO": "web.1"}, "0.0.0.0"), ({"DYNO": "1", "QUIZLOOP_HOST": "a"}, "a")],
)
def test_web_listens_beyond_loopback_by_default_only_in_a_dyno(variables, host):
    with patch.dict(os.environ, variables | {"PORT": "5123"}, clear=True):
        options = web.command.make_context("web", []).params
    assert (options["host"], options["port"]) == (host, 5123)


def test_web_takes_its_address_and_processes_from_a_file_of_settings(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("QUIZLOOP_HOST=a\nPORT=5123\nWEB_CONCURRENCY=7\n")
    monkeypatch.chdir(tmp_path)
    with patch.dict(os.environ, {"PORT": "5124"}, clear=True):
        options = web.command.make_context("web", []).params
    assert (options["host"], options["port"], options["workers"]) == ("a", 5124, 7)


def test_web_is_unavailable_until_the_migration_and_its_metrics_say_so(new_site):
    site = new_site("postgres", migrate=False, QUIZLOOP_METRICS_TOKEN="token")
    with migration_app(site.runtime).app_context():
        flask_migrate.upgrade(revision="0001")
    http = site.app.test_client()
    http.environ_base["HTTP_AUTHORIZATION"] = "Bearer token"
    assert http.get("/api/me").status_code == 503
    assert "quizloop_database_up 0" in http.get("/metrics").text


def test_an_old_sqlite_is_refused_by_its_version(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(OperatorError, match=r"SQLite 3\.34\.1, and quizloop needs 3\.35"):
        Runtime(Settings({"QUIZLOOP_DATA_DIR": str(tmp_path)}))


def test_the_names_of_the_migrations_sort_in_the_order_in_which_they_run():
    newest_first = ScriptDirectory(str(files("migrations"))).walk_revisions()
    assert [script.revision for script in newest_first] == REVISIONS[::-1]
