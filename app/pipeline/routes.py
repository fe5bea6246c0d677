from typing import Any

from flask import Response, request

from app.attempts.models import Submission
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.base.identity.actor import CLASSROOM, STUDENTS
from app.base.web.api import Api, Call, json_response, runtime
from app.core.catalogue import translate
from app.core.errors import Invalid
from app.core.paging import Page, page_of
from app.pipeline import intake, results, schemas
from engines.messages import Message

api = Api("submissions")

RECEIVED = Message("received", "Submission received and queued for processing.")
MAX_KEY_LENGTH = 255
IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "Send the same key with a retry, and it gets the first reply again.",
    "schema": {"type": "string", "maxLength": MAX_KEY_LENGTH},
}


@api.operation(
    "POST /submissions",
    STUDENTS,
    body=schemas.HandInSchema,
    reply=schemas.AcceptedSchema,
    status=202,
    doc={"parameters": [IDEMPOTENCY_KEY]},
)
def submit(call: Call) -> Response:
    """Hand in a quiz. The reply means that it is stored, and will be processed exactly once."""
    key = request.environ.get("HTTP_IDEMPOTENCY_KEY") or None
    if key and (len(key) > MAX_KEY_LENGTH or "\0" in key):
        problem = Message("bad_idempotency_key", "At most {most} characters, and no NUL.")
        raise Invalid.field("Idempotency-Key", problem.format(most=MAX_KEY_LENGTH))
    receipt = intake.hand_in(runtime(), SubmissionRequest.of(call.actor, call.body, key))
    return json_response(_accepted(receipt), 202)


@api.operation("GET /submissions/<submission_id>/results", CLASSROOM, reply=schemas.ResultsSchema)
def get_results(call: Call, submission_id: str) -> results.Results:
    """What is known so far: the score, mastery changes, gaps and a recommendation."""
    return results.results_batcher(runtime())((call.actor, submission_id))


@api.operation(
    "GET /submissions",
    CLASSROOM,
    query=schemas.SubmissionQuery,
    reply=page_of(schemas.SubmissionSchema),
)
def list_submissions(call: Call) -> Page[Submission]:
    """List submissions, newest first."""
    return results.list_submissions(call.db, call.actor, call.query)


def _accepted(receipt: Receipt) -> dict[str, Any]:
    submission_id, workflow_id = receipt.submission_id, receipt.workflow_id
    return {
        "status": "accepted",
        "message": translate(RECEIVED, receipt.locale),
        "submission_id": submission_id,
        "workflow_id": workflow_id,
        "urls": {
            "status": f"/api/workflows/{workflow_id}/status",
            "results": f"/api/submissions/{submission_id}/results",
        },
        "submission": {
            "id": submission_id,
            "attempt_number": receipt.attempt_number,
            "status": "submitted",
            "late": receipt.late,
        },
        "workflow": {"id": workflow_id, "status": "queued"},
    }
