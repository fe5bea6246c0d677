from typing import Any

from app.core.errors import Invalid
from app.identity.actor import ADMINS
from app.privacy import schemas, service
from app.web.api import Api, Call
from engines.messages import Message

api = Api("privacy")


@api.operation("GET /learners/<student_id>/export", ADMINS, reply=schemas.ExportSchema)
def export(call: Call, student_id: str) -> dict[str, Any]:
    """Everything that is held about a learner."""
    return service.export(call.db, call.actor, student_id)


@api.operation(
    "POST /learners/<student_id>/erase",
    ADMINS,
    body=schemas.ErasureSchema,
    reply=schemas.ErasedSchema,
)
def erase(call: Call, student_id: str) -> dict[str, Any]:
    """Delete a learner's account, work, marks and history. This cannot be undone."""
    if call.body["confirm"] != student_id:
        problem = Message("erasure_not_confirmed", "Must be the id of the learner to erase.")
        raise Invalid.field("confirm", problem)
    return {"erased": service.erase(call.db, call.actor, student_id)}
