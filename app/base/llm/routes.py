from app.base.identity.actor import ADMINS
from app.base.llm import quota
from app.base.llm.schemas import ModelLimitSchema, ModelUsageSchema
from app.base.web.api import Api, Call

api = Api("models")


@api.operation("GET /model-usage", ADMINS, reply=ModelUsageSchema)
def get_model_usage(call: Call) -> quota.Quota:
    """Read the daily limit on calls to language models, and today's count."""
    return quota.read_quota(call.db)


@api.operation("PUT /model-usage", ADMINS, body=ModelLimitSchema, reply=ModelUsageSchema)
def set_model_limit(call: Call) -> quota.Quota:
    """Set the daily limit. Work that waits for it goes on at once if the new limit allows."""
    return quota.set_daily_limit(call.db, call.body["daily_limit"])
