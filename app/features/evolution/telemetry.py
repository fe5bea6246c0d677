"""Records what learners do with activities."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor, Role
from app.base.identity.directory import users_by_id
from app.core.clock import now
from app.core.errors import Forbidden, Invalid, NotFound
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.materials.publishing import courses_of_activities
from app.features.evolution.models import TelemetryEvent
from app.learners.following import finish_activities
from engines.messages import Message

EVENT_TYPES = ("start", "hint", "complete", "dropout")
Event = Mapping[str, Any]
NOT_YOUR_EVENTS = Message(
    "events_for_another", "Only an admin can send events on behalf of a student."
)
WHOSE_EVENT = Message("event_needs_student", "Say whose event this is.")


@dataclass(frozen=True)
class EventCounts:
    accepted: int
    repeated: int


def record_events(db: Db, actor: Actor, events: Sequence[Event]) -> EventCounts:
    """Store the events that are not repeats. Each is as `EventSchema` loads it."""
    students, courses = _students(db, actor, events), _courses(db, actor, events)
    at = now()
    rows = {row["id"]: row for row in map(_row, events, students, [at] * len(events))}
    stored = select(TelemetryEvent.id).where(in_list(TelemetryEvent.id, rows))
    for repeated in db.scalars(stored).all():
        del rows[repeated]
    # In id order, so that two batches which overlap cannot deadlock.
    db.insert_missing(TelemetryEvent, [rows[id] for id in sorted(rows)], created_at=at)
    finished = [
        (row["student_id"], courses[row["activity_id"]], row["activity_id"], row["occurred_at"])
        for row in rows.values()
        if row["event_type"] == "complete"
    ]
    if finished:
        finish_activities(db, finished)
    return EventCounts(len(rows), len(events) - len(rows))


def replace_event(db: Db, actor: Actor, event: Event) -> None:
    """Store an event instead of the one with the same `id`, even if that one arrives later."""
    [student_id] = _students(db, actor, [event])
    _courses(db, actor, [event])
    at = now()
    db.upsert_many(TelemetryEvent, [_row(event, student_id, at)], created_at=at)


def _row(event: Event, student_id: str, at: datetime) -> dict[str, Any]:
    return {
        "id": blake2b(f"{student_id}/{_identity(event)}".encode(), digest_size=12).hexdigest(),
        "student_id": student_id,
        "activity_id": event["activity_id"],
        "event_type": event["event_type"],
        "time_spent_secs": event.get("time_spent_secs"),
        # A device's clock may be ahead of ours.
        "occurred_at": min(event.get("occurred_at") or at, at),
    }


def _identity(event: Event) -> str:
    """With no id and no time, a second hint cannot be told from a repeat of the first."""
    if event.get("id"):
        return str(event["id"])
    when = event.get("occurred_at") or secrets.token_hex(8)
    return f"{event['activity_id']}/{event['event_type']}/{when}"


def _students(db: Db, actor: Actor, events: Sequence[Event]) -> list[str]:
    if not actor.is_admin:
        if actor.role is not Role.STUDENT or any(
            event.get("student_id") not in (None, actor.id) for event in events
        ):
            raise Forbidden(NOT_YOUR_EVENTS)
        return [actor.id] * len(events)
    named = [event.get("student_id") or "" for event in events]
    known = {id for id, user in users_by_id(db, set(named)).items() if user.role == Role.STUDENT}
    for index, id in enumerate(named):
        if id not in known:
            problem = NotFound("student", id).message if id else WHOSE_EVENT
            raise Invalid.field(f"events.{index}.student_id", problem)
    return named


def _courses(db: Db, actor: Actor, events: Sequence[Event]) -> dict[str, str]:
    """Find each activity's course. A retired one is accepted: someone may still be reading it."""
    courses = courses_of_activities(db, actor, {event["activity_id"] for event in events})
    for index, event in enumerate(events):
        if (id := event["activity_id"]) not in courses:
            raise Invalid.field(f"events.{index}.activity_id", NotFound("activity", id).message)
    return courses
