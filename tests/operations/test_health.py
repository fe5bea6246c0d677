from contextlib import closing

from tests.support.servers import Postgres


def ready(site):
    reply = site.app.test_client().get("/readyz")
    return reply.status_code, reply.json["database"], reply.json["broker"]


def test_readiness_needs_the_database_and_only_tells_of_the_broker(postgres, new_site, redis):
    with closing(Postgres()) as own:
        site = new_site(
            DATABASE_URL=own.new_database(), REDIS_URL=redis.url, QUIZLOOP_METRICS_TOKEN="token"
        )
        assert ready(site) == (200, "ok", "ok")
        redis.close()
        assert ready(site) == (200, "ok", "down")
        own.stop()
        assert ready(site) == (503, "down", "down")
        client = site.app.test_client()
        assert client.get("/healthz").status_code == 200
        metrics = client.get("/metrics", headers={"Authorization": "Bearer token"})
        assert "quizloop_database_up 0" in metrics.text


def test_a_database_that_was_never_migrated_is_not_ready(new_site):
    site = new_site()
    site.sql("DROP TABLE alembic_version")
    assert ready(site) == (503, "not_migrated", "ok")


def test_a_reply_carries_the_callers_request_id_or_a_new_one(sqlite_school):
    def id_of(**headers):
        return sqlite_school.admin.call("GET", "/nowhere", headers=headers).headers["X-Request-Id"]

    assert id_of() != id_of()
    assert id_of(**{"X-Request-Id": "from-the-proxy"}) == "from-the-proxy"
    assert id_of(**{"X-Request-Id": "<not fit>"}).startswith("req_")
