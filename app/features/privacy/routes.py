from typing import Any

from app.base.identity.actor import ADMINS
from app.base.web.api import Api, Call
from app.core.errors import Invalid
from app.features.privacy import schemas, service
from engines.messages import Message

api = Api("privacy")


@api.operation("GET /learners/<student_id>/export", ADMINS, reply=schemas.ExportSchema)
def export_learner(call: Call, student_id: str) -> dict[str, Any]:
    """Everything that is held about a learner."""
    return service.export(call.db, call.actor, student_id)


@api.operation(
    "POST /learners/<student_id>/erase",
    ADMINS,
    body=schemas.ErasureSchema,
    reply=schemas.ErasedSchema,
)
def erase_learner(call: Call, student_id: str) -> dict[str, Any]:
    """Delete a learner's account, work, marks and history. This cannot be undone."""
    if call.body["confirm"] != student_id:
        problem = Message("erasure_not_confirmed", "Must be the id of the learner to erase.")
        raise Invalid.field("confirm", problem)
    return {"erased": service.erase(call.db, call.actor, student_id)}
