"""Stores the grades to send, in the same transaction as the change that they report."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import select

from app.attempts.scores.reading import Key, Readings
from app.base.webhooks import leases
from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.models import SchoolClass
from app.features.lms_grades.models import Grade, Gradebook, Passback, Status
from app.features.lti.gradebooks import STUDENTS, scores_go_to
from app.features.lti.models import Context, ResourceLink, UserLink

SEND = "lms_grades.send"

# If none of these has changed, there is nothing new to send.
CONTENT = ("student_id", "gradebook_id", "line_item_url", "grade")


def enqueue(db: Db, scores: Mapping[Key, Readings]) -> None:
    if not (wanted := list(_wanted(db, scores))):
        return
    stored = _stored(db, wanted)
    changed = [row for row in wanted if _is_news(row, stored.get((row["link_id"], row["subject"])))]
    gradebook_ids = sorted({row["gradebook_id"] for row in changed})
    db.insert_missing(Gradebook, [{"id": id} for id in gradebook_ids])
    # Everyone locks these rows in the order of their keys.
    db.upsert_many(Passback, sorted(changed, key=itemgetter("link_id", "subject")), **due_now())
    notify(db, gradebook_ids)


def due_now() -> dict[str, Any]:
    """The columns of a grade that has not been tried yet."""
    times = {"scheduled_at": now(), "due_at": now()}
    return {"status": Status.WAITING.value, "refusals": 0, "error": None, **times}


def notify(db: Db, gradebook_ids: Collection[str]) -> None:
    tell_a_worker = partial(leases.notify, db.runtime, SEND, db.organization_id)
    db.on_commit += [partial(tell_a_worker, id) for id in gradebook_ids]


def _wanted(db: Db, scores: Mapping[Key, Readings]) -> Iterator[dict[str, Any]]:
    """A row for each cell that shows one of these scores."""
    students = db.execute(STUDENTS.where(in_list(UserLink.user_id, {id for id, _ in scores})))
    if not (by_context := grouped(students, attrgetter("context_id"))):
        return
    for link in _links(db, by_context, {id for _, id in scores}):
        for _, student_id, subject in by_context[link.context_id]:
            if (url := scores_go_to(link)) and (score := scores.get((student_id, link.quiz_id))):
                cell = {"link_id": link.id, "subject": subject, "student_id": student_id}
                place = {"gradebook_id": link.platform_id, "line_item_url": url}
                yield {**cell, **place, "grade": _grade(score)}


def _links(db: Db, context_ids: Collection[str], quiz_ids: Collection[str]) -> list[ResourceLink]:
    """An archived class's grades are final, even if its students take the quiz in another."""
    links = (
        select(ResourceLink)
        .join_from(ResourceLink, Context)
        .join_from(Context, SchoolClass)
        .where(in_list(Context.id, context_ids), in_list(ResourceLink.quiz_id, quiz_ids))
        .where(~SchoolClass.retired)
    )
    # The lock only keeps them from being deleted before this transaction ends.
    return list(db.scalars(links.with_for_update(read=True, key_share=True, of=ResourceLink)))


def _grade(readings: Readings) -> Grade:
    """Students see the LMS's gradebook, so it gets no total that they may not see here."""
    score, work = readings.shown
    if work:
        at = work.submitted_at
        return Grade(score.score, score.max_score, score.awaiting_marking, submitted_at=at)
    # Not the time of the attempt that counts, which would tell which of them scored highest.
    at = readings.first_submitted_at
    return Grade(held_back=True, submitted_at=at) if readings.counted.work else Grade()


def _stored(db: Db, wanted: list[dict[str, Any]]) -> dict[tuple[str, str], Any]:
    rows = select(Passback.link_id, Passback.subject, *(getattr(Passback, n) for n in CONTENT))
    rows = rows.where(in_list(Passback.link_id, {row["link_id"] for row in wanted}))
    rows = rows.where(in_list(Passback.subject, {row["subject"] for row in wanted}))
    return {(row.link_id, row.subject): row for row in db.execute(rows)}


def _is_news(row: dict[str, Any], stored: Any) -> bool:
    if stored is None:
        return bool(row["grade"] != Grade())
    return any(row[name] != getattr(stored, name) for name in CONTENT)
