"""An organisation's daily limit on model calls. Days are those of UTC.

Every request counts before it is sent, whatever comes of it, so no more than the limit are made.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select, update

from app.base.llm.models import LlmDay, LlmLimit
from app.base.llm.settings import LlmSettings
from app.base.workflows import service as workflows
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status, has_status
from app.core.clock import now
from app.core.errors import Invalid
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from engines.messages import Message

CHECK_SECONDS = 10
WAITING = has_status(Status.WAITING_QUOTA)

LIMIT_REACHED = Message(
    "model_limit_reached",
    "The school has reached its daily limit on model calls. This work goes on by itself when the "
    "limit allows. The count starts again at 00:00 UTC, and an admin can change the limit.",
)
OVER_CEILING = Message("model_limit_over_ceiling", "This server allows at most {most} calls a day.")


@dataclass(frozen=True)
class Quota:
    # The school's own choice, and the operator's. None is no limit.
    daily_limit: int | None
    ceiling: int | None
    calls_today: int
    resets_at: datetime

    @property
    def effective_limit(self) -> int | None:
        return min((n for n in (self.daily_limit, self.ceiling) if n is not None), default=None)

    @property
    def is_used_up(self) -> bool:
        return self.effective_limit is not None and self.calls_today >= self.effective_limit


def read_quota(db: Db) -> Quota:
    today = _today()
    calls = db.scalar(select(LlmDay.calls).where(LlmDay.day == today)) or 0
    return Quota(*_limits(db), calls, today + timedelta(days=1))


def set_daily_limit(db: Db, daily_limit: int | None) -> Quota:
    _, ceiling = _limits(db)
    if ceiling is not None and (daily_limit or 0) > ceiling:
        raise Invalid.fields({"daily_limit": [OVER_CEILING.format(most=ceiling)]})
    db.upsert_many(LlmLimit, [{"daily_limit": daily_limit}])
    _resume_if_allowed(db)
    return read_quota(db)


def take_call(db: Db) -> bool:
    """Count one call, unless the limit is reached. One statement decides, so workers may race."""
    today, limit = _today(), read_quota(db).effective_limit
    db.insert_missing(LlmDay, [{"day": today, "calls": 0}])
    count = update(LlmDay).where(LlmDay.day == today).values(calls=LlmDay.calls + 1)
    if limit is not None:
        count = count.where(LlmDay.calls < limit)
    return db.scalar(count.returning(LlmDay.calls)) is not None


def resume_waiting(runtime: Runtime) -> None:
    """Beat's job: let work go on wherever a new day or a higher limit allows it."""
    with runtime.reading(EVERY_ORGANIZATION) as db:
        organizations = set(db.scalars(select(Workflow.organization_id).where(WAITING)))
    for organization_id in organizations:
        with runtime.writing(organization_id) as db:
            _resume_if_allowed(db)


def _resume_if_allowed(db: Db) -> None:
    if not read_quota(db).is_used_up:
        workflows.resume_waiting_for_quota(db)


def _limits(db: Db) -> tuple[int | None, int | None]:
    ceiling = db.settings.of(LlmSettings).llm_max_daily_calls
    return db.scalar(select(LlmLimit.daily_limit)), ceiling


def _today() -> datetime:
    return now().replace(hour=0, minute=0, second=0, microsecond=0)
