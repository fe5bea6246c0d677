"""What a student hands in, and the receipt that they get for it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

import msgspec

from app.base.identity.actor import Actor
from app.core.clock import now
from app.core.errors import Invalid
from app.courses.quizzes.papers import Paper
from engines.grading import InvalidResponse, Response
from engines.messages import Message

# A device with the wrong time zone is up to this far ahead, and its work must not be refused.
LARGEST_CLOCK_ERROR = timedelta(hours=26)


@dataclass(slots=True)
class SubmissionRequest:
    student: Actor
    quiz_id: str
    class_id: str | None
    started_at: datetime | None
    idempotency_key: str | None
    # By question id: the fields of a `Response`, as they were given.
    responses: dict[str, dict[str, Any]]
    seconds_spent: dict[str, float]
    # A hash of the quiz and the responses. It leaves out times, which may differ in a retry.
    digest: str
    arrived_at: datetime
    # The paper that the student opened, if the quiz was withdrawn while they answered it.
    withdrawn_paper_id: str | None = None

    @classmethod
    def of(
        cls, student: Actor, body: Mapping[str, Any], idempotency_key: str | None = None
    ) -> Self:
        """From what `HandInSchema` loads."""
        arrived_at, started_at = now(), body.get("started_at")
        if started_at and started_at > arrived_at + LARGEST_CLOCK_ERROR:
            raise Invalid.field("started_at", Message("in_the_future", "Is in the future."))
        responses: dict[str, dict[str, Any]] = {}
        seconds = {}
        for index, answer in enumerate(body["answers"]):
            given = {name: value for name, value in answer.items() if value is not None}
            id = given.pop("question_id")
            if id in responses:
                problem = Message("answered_twice", "{id!r} is answered twice.", id=id)
                raise Invalid.field(f"answers.{index}.question_id", problem)
            if "time_spent_seconds" in given:
                seconds[id] = given.pop("time_spent_seconds")
            responses[id] = given
        content = msgspec.json.encode([body["quiz_id"], responses], order="sorted")
        digest = hashlib.blake2b(content, digest_size=12).hexdigest()
        return cls(
            student=student,
            quiz_id=body["quiz_id"],
            class_id=body.get("class_id"),
            started_at=started_at,
            idempotency_key=idempotency_key,
            responses=responses,
            seconds_spent=seconds,
            digest=digest,
            arrived_at=arrived_at,
        )

    @property
    def attempt_key(self) -> str:
        """Tells one attempt from another: by its start time, or else by its answers."""
        return self.started_at.isoformat() if self.started_at else self.digest

    def check_against(self, paper: Paper) -> None:
        for index, (id, given) in enumerate(self.responses.items()):
            if (question := paper.questions.get(id)) is None:
                problem = Message("no_such_question", "The quiz has no question {id!r}.", id=id)
                raise Invalid.field(f"answers.{index}.question_id", problem)
            try:
                question.check(Response(**given))
            except InvalidResponse as error:
                raise Invalid.field(f"answers.{index}.{error.field}", error.message) from None


@dataclass(frozen=True, slots=True)
class Receipt:
    submission_id: str
    workflow_id: str
    attempt_number: int
    late: bool
    locale: str
