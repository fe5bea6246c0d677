from functools import partial
from typing import Any

from flask import Flask, Response, current_app, request

from app.attempts.models import Submission
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.base.identity.actor import CLASSROOM, STUDENTS
from app.base.web.api import Api, Call, json_response
from app.core.batcher import Batcher
from app.core.catalogue import translate
from app.core.errors import Invalid, NotFound
from app.core.logs import mention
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


def install(web: Flask) -> None:
    runtime = web.extensions["runtime"]

    def look_up(asks: list[results.Ask]) -> list[results.Results | NotFound]:
        with runtime.reading(asks[0][0].organization_id) as db:
            return results.results_for(db, asks)

    web.extensions["results"] = Batcher(look_up, apart=lambda ask: ask[0].organization_id)
    web.extensions["hand_in"] = Batcher(
        partial(intake.accept, runtime),
        apart=lambda handin: handin.student.organization_id,
        pause=0.015,
    )


def hand_in(handin: SubmissionRequest) -> Receipt:
    """It commits on its own, with whatever else arrives now. Hold no transaction around it."""
    receipt: Receipt = current_app.extensions["hand_in"](handin)
    mention(workflow_id=receipt.workflow_id)
    return receipt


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
    return json_response(_accepted(hand_in(SubmissionRequest.of(call.actor, call.body, key))), 202)


@api.operation("GET /submissions/<submission_id>/results", CLASSROOM, reply=schemas.ResultsSchema)
def get_results(call: Call, submission_id: str) -> results.Results:
    """What is known so far: the score, mastery changes, gaps and a recommendation."""
    found: results.Results = current_app.extensions["results"]((call.actor, submission_id))
    return found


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
