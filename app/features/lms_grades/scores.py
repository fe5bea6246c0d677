"""Posts scores to a platform. Call it outside a transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

import httpx2
import msgspec

from app.base.outgoing.calls import CallFailed, call_together
from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks.leases import OVERLOADED
from app.core.clock import now
from app.core.fields import UNSTORABLE
from app.core.runtime import Runtime
from app.features.lms_grades.models import Grade, Passback
from app.features.lti.gradebooks import SCORE_SCOPE
from app.features.lti.models import Platform
from app.features.lti.services import access_token
from engines.messages import Message

MEDIA_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
# Open edX answers a token that it no longer accepts with 403.
TOKEN_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
LONGEST_REASON = 200

IS_DOWN = Message("lms_grades_down", "The LMS takes no grades at present (status {status}).")
REFUSED = Message("lms_grades_refused", "The LMS refused the grade (status {status}).")
REFUSED_BECAUSE = Message(
    "lms_grades_refused_because", "The LMS refused the grade (status {status}): {reason}"
)

Reply = httpx2.Response | CallFailed


@dataclass(frozen=True)
class Outcome:
    error: Message | None = None
    # The error is the platform's, and says nothing about this grade.
    is_down: bool = False


def next_timestamp(row: Passback) -> datetime:
    """Every call gets a later one, so the LMS ignores a slow call that a newer one has overtaken.

    Moodle compares whole seconds, and answers 409 unless the new time is later.
    """
    return max(now(), row.stamped_at + timedelta(seconds=1)) if row.stamped_at else now()


def post_scores(runtime: Runtime, platform: Platform, rows: Sequence[Passback]) -> list[Outcome]:
    try:
        replies = _post(runtime, platform, rows, renew=False)
    except CallFailed as error:
        return [_outcome(error)] * len(rows)
    if refused := [row for row, reply in replies.items() if _refuses_token(reply)]:
        try:
            replies |= _post(runtime, platform, refused, renew=True)
        except CallFailed as error:
            replies |= dict.fromkeys(refused, error)
    return [_outcome(replies[row]) for row in rows]


def _post(
    runtime: Runtime, platform: Platform, rows: Sequence[Passback], *, renew: bool
) -> dict[Passback, Reply]:
    token = access_token(runtime, platform, [SCORE_SCOPE], renew=renew)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": MEDIA_TYPE}
    requests = [
        httpx2.Request("POST", _scores_url(row.line_item_url), headers=headers, json=_score(row))
        for row in rows
    ]
    replies = call_together(requests, runtime.settings.of(OutgoingSettings))
    return dict(zip(rows, replies, strict=True))


def _scores_url(line_item_url: str) -> str:
    """Moodle's line items have a query string, which stays at the end."""
    path, mark, query = line_item_url.partition("#")[0].partition("?")
    return f"{path.rstrip('/')}/scores{mark}{query}"


def _score(row: Passback) -> dict[str, Any]:
    assert row.stamped_at
    grade = row.grade
    score: dict[str, Any] = {
        "userId": row.subject,
        "timestamp": _written(row.stamped_at),
        "activityProgress": "Completed" if grade.submitted_at else "Initialized",
        "gradingProgress": _grading_progress(grade),
        # Without this, Canvas counts every regrade as an attempt, and refuses it after the last.
        CANVAS_SUBMISSION: {"new_submission": is_new_work(row)},
    }
    if grade.score is not None:
        score |= {"scoreGiven": grade.score, "scoreMaximum": grade.max_score}
    if grade.submitted_at:  # Or else Canvas calls work late if its grade came after the due date.
        score["submission"] = {"submittedAt": _written(grade.submitted_at)}
    return score


def is_new_work(row: Passback) -> bool:
    submitted_at, known = row.grade.submitted_at, row.known_submitted_at
    return submitted_at is not None and (known is None or submitted_at > known)


def _grading_progress(grade: Grade) -> str:
    if grade.score is None:
        return "Pending" if grade.held_back else "NotReady"
    return "PendingManual" if grade.awaiting_marking else "FullyGraded"


def _written(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")


def _refuses_token(reply: Reply) -> bool:
    return isinstance(reply, httpx2.Response) and reply.status_code in TOKEN_REFUSALS


def _outcome(reply: Reply) -> Outcome:
    if isinstance(reply, CallFailed):
        return Outcome(reply.message, is_down=True)
    # An LMS whose database is down may answer 500.
    if reply.status_code in OVERLOADED or reply.is_server_error or _is_holding_page(reply):
        return Outcome(IS_DOWN.format(status=reply.status_code), is_down=True)
    if reply.is_success:
        return Outcome()
    if reason := _reason(reply):
        return Outcome(REFUSED_BECAUSE.format(status=reply.status_code, reason=reason))
    return Outcome(REFUSED.format(status=reply.status_code))


def _is_holding_page(reply: httpx2.Response) -> bool:
    """A proxy may answer for an LMS that is down with a page, and with the status 200."""
    is_html = reply.headers.get("Content-Type", "").startswith("text/html")
    return reply.is_success and is_html and bool(reply.content.strip())


class _CanvasError(msgspec.Struct):
    message: str


class _Refusal(msgspec.Struct):
    """Canvas gives `errors`, Moodle `reason`, and Open edX `detail`."""

    errors: _CanvasError | None = None
    reason: str = ""
    detail: str = ""


def _reason(reply: httpx2.Response) -> str:
    try:
        refusal = msgspec.json.decode(reply.content, type=_Refusal)
    except (ValueError, RecursionError):
        return ""
    reason = refusal.errors.message if refusal.errors else refusal.reason or refusal.detail
    return UNSTORABLE.sub("", reason[:LONGEST_REASON])
