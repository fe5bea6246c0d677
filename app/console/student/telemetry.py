"""Passes on what `activity.js`, or an activity's own form, says happened."""

from flask import request

from app.core.fields import load
from app.evolution.schemas import EventSchema
from app.evolution.telemetry import record_events
from app.web.api import Call


def report(call: Call, activity_id: str, event_type: str) -> None:
    event = {
        "activity_id": activity_id,
        "event_type": event_type,
        "time_spent_secs": request.form.get("seconds") or None,
    }
    record_events(call.db, call.actor, [load(EventSchema(), event)])
