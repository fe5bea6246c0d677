from app.base.identity.actor import ADMINS
from app.base.web.api import Api, Call
from app.base.webhooks import schemas, service
from app.base.webhooks.models import Delivery, Endpoint
from app.base.webhooks.payloads import BODIES
from app.base.webhooks.schemas import DeliverySchema, WebhookSchema, WebhookWithSecretSchema
from app.core.paging import Page, PageQuery, page_of

api = Api("webhooks", webhooks=BODIES)

ONE = "/webhooks/<webhook_id>"
DELIVERY = f"{ONE}/deliveries/<delivery_id>"


@api.operation(
    "POST /webhooks",
    ADMINS,
    body=schemas.NewWebhookSchema,
    reply=WebhookWithSecretSchema,
    status=201,
)
def create_webhook(call: Call) -> Endpoint:
    """Register a receiver for some events, or for all."""
    return service.create_endpoint(call.db, call.body)


@api.operation("GET /webhooks", ADMINS, query=PageQuery, reply=page_of(WebhookSchema))
def list_webhooks(call: Call) -> Page[Endpoint]:
    """List webhooks, without their secrets."""
    return service.list_endpoints(call.db, call.query)


@api.operation(f"GET {ONE}", ADMINS, reply=WebhookSchema)
def get_webhook(call: Call, webhook_id: str) -> Endpoint:
    """Read a webhook."""
    return service.get_endpoint(call.db, webhook_id)


@api.operation(f"PATCH {ONE}", ADMINS, body=schemas.WebhookChangeSchema, reply=WebhookSchema)
def change_webhook(call: Call, webhook_id: str) -> Endpoint:
    """Change a webhook. While it is disabled, no events are kept for it."""
    return service.change_endpoint(call.db, webhook_id, call.body)


@api.operation(f"DELETE {ONE}", ADMINS)
def delete_webhook(call: Call, webhook_id: str) -> None:
    """Delete a webhook. What it has not been sent is dropped."""
    service.delete_endpoint(call.db, webhook_id)


@api.operation(f"POST {ONE}/rotate-secret", ADMINS, reply=WebhookWithSecretSchema)
def rotate_secret(call: Call, webhook_id: str) -> Endpoint:
    """Replace the secret. Calls that the receiver refuses meanwhile are retried."""
    return service.rotate_secret(call.db, webhook_id)


@api.operation(f"POST {ONE}/ping", ADMINS, reply=DeliverySchema, status=202)
def ping_webhook(call: Call, webhook_id: str) -> Delivery:
    """Send a `webhook.ping`, to try the receiver."""
    return service.ping(call.db, webhook_id)


@api.operation(
    f"GET {ONE}/deliveries", ADMINS, query=schemas.DeliveryQuery, reply=page_of(DeliverySchema)
)
def list_deliveries(call: Call, webhook_id: str) -> Page[Delivery]:
    """List a webhook's deliveries, newest first."""
    return service.list_deliveries(call.db, webhook_id, call.query)


@api.operation(f"GET {DELIVERY}", ADMINS, reply=DeliverySchema)
def get_delivery(call: Call, webhook_id: str, delivery_id: str) -> Delivery:
    """Read a delivery."""
    return service.get_delivery(call.db, webhook_id, delivery_id)


@api.operation(f"POST {DELIVERY}/resend", ADMINS, reply=DeliverySchema, status=202)
def resend_delivery(call: Call, webhook_id: str, delivery_id: str) -> Delivery:
    """Send a delivery again now, under the same id and with a full set of attempts."""
    return service.resend(call.db, webhook_id, delivery_id)


@api.operation(f"POST {ONE}/resend", ADMINS, reply=schemas.ResentSchema, status=202)
def resend_undelivered(call: Call, webhook_id: str) -> dict[str, int]:
    """Send again, now, every delivery that has failed or waits for a retry."""
    return {"resent": service.resend_undelivered(call.db, webhook_id)}
