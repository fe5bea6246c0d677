from typing import Any

from flask import Response, request

from app.attempts import views
from app.attempts.models import Submission
from app.attempts.saved_answers import by_question
from app.attempts.saving import SaveRequest, save_batcher
from app.attempts.starting import StartRequest, start_batcher
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.base.identity.actor import CLASSROOM, STUDENTS
from app.base.web.api import Api, Call, json_response, runtime
from app.core.catalogue import translate
from app.core.clock import now
from app.core.errors import Invalid
from app.core.logs import add_log_context
from app.core.paging import Page
from app.pipeline import intake, results, schemas
from app.pipeline.finishing import end_if_overdue, finish_batcher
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
    only_batched=True,
)
def submit(call: Call) -> Response:
    """Hand in a quiz. The reply means that it is stored, and will be processed exactly once.

    A question that is left out is blank, and scores 0. The reply is 409 if no attempts are left or
    the quiz is not yet open, and 404 for a draft or a quiz that is set only for other classes. Work
    that arrives after the close is kept, and marked `late`. A `started_at` more than 26 hours ahead
    is 422.

    A quiz with a time limit, a draw or variables is 409 `attempt_required`. For any other, this
    request ends an attempt that the student has open, and keeps its other answers.
    """
    key = request.environ.get("HTTP_IDEMPOTENCY_KEY") or None
    if key and (len(key) > MAX_KEY_LENGTH or "\0" in key):
        problem = Message("bad_idempotency_key", "At most {most} characters, and no NUL.")
        raise Invalid.field("Idempotency-Key", problem.format(most=MAX_KEY_LENGTH))
    receipt = intake.hand_in(runtime(), SubmissionRequest.of(call.actor, call.body, key))
    return json_response(_accepted(receipt), 202)


@api.operation(
    "POST /quizzes/<quiz_id>/attempts",
    STUDENTS,
    body=schemas.StartSchema,
    reply=schemas.AttemptSchema,
    status=201,
    also=200,
)
def start_attempt(call: Call, quiz_id: str) -> Response:
    """Start an attempt, which fixes the paper and the deadline. 200 returns one that is open.

    After its close, a quiz with a time limit is 409 `closed`. Any other can be started, as late
    work.
    """
    start = StartRequest(call.actor, quiz_id, call.body.get("class_id"), now())
    attempt, is_new = start_batcher(runtime())(start)
    if not attempt.takes_answers(start.arrived_at):  # Its time is up, and beat has yet to end it.
        end_if_overdue(runtime(), call.actor.organization_id, [attempt.id], start.arrived_at)
        attempt, is_new = start_batcher(runtime())(start)
    with runtime().reading(call.actor.organization_id) as db:
        return json_response(views.with_questions(db, attempt), 201 if is_new else 200)


@api.operation("GET /attempts/<attempt_id>", CLASSROOM, reply=schemas.AttemptSchema)
def get_attempt(call: Call, attempt_id: str) -> views.AttemptView:
    """Read an attempt: its questions in the student's order, and the answers saved so far."""
    return views.with_questions(call.db, views.need_attempt(call.db, call.actor, attempt_id))


@api.operation(
    "PUT /attempts/<attempt_id>/answers",
    STUDENTS,
    body=schemas.SaveSchema,
    reply=schemas.SavedAttemptSchema,
    is_limited=False,
    only_batched=True,
)
def save_answers(call: Call, attempt_id: str) -> views.AttemptView:
    """Save answers, merged by question. 200 means committed; 409 that the attempt has ended.

    An answer replaces the saved one, and one with no response clears it. One with only `flagged`
    keeps its response.
    """
    return views.without_questions(save_batcher(runtime())(_save_request(call, attempt_id)))


@api.operation(
    "POST /attempts/<attempt_id>/submit",
    STUDENTS,
    body=schemas.FinishSchema,
    reply=schemas.AcceptedSchema,
    status=202,
    is_limited=False,
    only_batched=True,
)
def submit_attempt(call: Call, attempt_id: str) -> Response:
    """Hand in an attempt, with any last answers. A repeat gets the same reply.

    After the attempt has ended, answers that differ from the saved ones are 409.
    """
    receipt = finish_batcher(runtime())(_save_request(call, attempt_id))
    add_log_context(workflow_id=receipt.workflow_id)
    return json_response(_accepted(receipt), 202)


@api.operation(
    "GET /submissions/<submission_id>/results",
    CLASSROOM,
    reply=schemas.ResultsSchema,
    only_batched=True,
)
def get_results(call: Call, submission_id: str) -> results.Results:
    """What is known so far: the score, mastery changes, gaps and a recommendation."""
    return results.results_batcher(runtime())((call.actor, submission_id))


@api.operation(
    "GET /submissions",
    CLASSROOM,
    query=schemas.SubmissionQuery,
    reply=schemas.SubmissionPageSchema,
)
def list_submissions(call: Call) -> Page[Submission]:
    """List submissions, newest first."""
    return results.list_submissions(call.db, call.actor, call.query)


def _save_request(call: Call, attempt_id: str) -> SaveRequest:
    return SaveRequest(call.actor, attempt_id, by_question(call.body["answers"]), now())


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
