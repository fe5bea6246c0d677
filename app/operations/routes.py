import hmac

from flask import Blueprint, Response

from app.base.identity.actor import ADMINS
from app.base.web.api import authorize, bearer_token, json_response, runtime
from app.core.runtime import EVERY_ORGANIZATION
from app.operations import health
from app.operations.settings import MetricsSettings

monitoring = Blueprint("monitoring", __name__)


@monitoring.get("/healthz")
def healthz() -> dict[str, str]:
    return {"status": "ok"}


@monitoring.get("/readyz")
def readyz() -> Response:
    """Work is accepted without the broker, so its state is reported but never causes a 503."""
    database = health.database_state(runtime())
    broker = "ok" if health.broker_is_up(runtime()) else "down"
    status = "unavailable" if database != "ok" else "ok" if broker == "ok" else "degraded"
    response = json_response({"status": status, "database": database, "broker": broker}, 200)
    if database != "ok":
        response.status_code, response.headers["Retry-After"] = 503, "2"
    return response


@monitoring.get("/metrics")
def metrics() -> Response:
    """The operator's token reads every organisation's; an admin's token, their own."""
    from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

    from app.operations.metrics import Scrape

    operators = runtime().settings.of(MetricsSettings).metrics_token
    if operators and hmac.compare_digest(bearer_token().encode(), operators.encode()):
        scope = EVERY_ORGANIZATION
    else:
        scope = authorize(ADMINS).organization_id
    return Response(
        generate_latest(Scrape(runtime(), scope)), content_type=CONTENT_TYPE_PLAIN_0_0_4
    )
