"""Counters that are right across processes and restarts, and cost the work they count nothing.

Rows with ids that sort by time are counted afterwards. A job adds the older ones to stored totals.
So a scrape counts only the last few minutes' rows, and a counter outlives the rows themselves.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Select, func, select, update
from sqlalchemy.exc import IntegrityError

from app.attempts.models import Submission
from app.base.llm.models import LlmCall
from app.base.workflows.models import WorkflowLog
from app.core.clock import earliest_id, now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.operations.models import Count, CounterTotals

EVERY_SECONDS = 30
# A transaction that made an id this long ago has committed or has been ended by the database.
SETTLED = timedelta(minutes=2)
TOTALS_ID = "all"
# The span of time that an id can hold.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(2112, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Counted:
    name: str
    meaning: str
    model: Any
    id_prefix: str
    # Selects the value, and then the labels by their names.
    rows: Select[Any]

    @property
    def labels(self) -> list[str]:
        return list(self.rows.selected_columns.keys())[1:]


def _logged(name: str, meaning: str, *which: Any) -> Counted:
    return Counted(name, meaning, WorkflowLog, "log", select(func.count()).where(*which))


def _called(name: str, meaning: str, value: Any, *labels: Any) -> Counted:
    return Counted(name, meaning, LlmCall, "llm", select(value, LlmCall.model, *labels))


WARNING = WorkflowLog.level == "warn"
COUNTERS = (
    Counted("submissions", "Submissions accepted.", Submission, "sub", select(func.count())),
    _logged("step_retries", "Steps retried.", WARNING, WorkflowLog.trace.is_not(None)),
    _logged(
        "recoveries",
        "Workflows taken up again after a worker or a message was lost.",
        WARNING & WorkflowLog.trace.is_(None),
    ),
    _logged("workflow_failures", "Workflows that failed.", WorkflowLog.level == "error"),
    _called("model_calls", "Calls to a model.", func.count(), LlmCall.outcome),
    _called("model_prompt_tokens", "Tokens sent to a model.", func.sum(LlmCall.prompt_tokens)),
    _called(
        "model_completion_tokens", "Tokens a model wrote.", func.sum(LlmCall.completion_tokens)
    ),
)


def totals(db: Db) -> list[Count]:
    """Every counter's value, for the organisation that `db` sees or for all of them."""
    stored = db.get(CounterTotals, TOTALS_ID)
    earlier = [
        count
        for count in (stored.counts if stored else [])
        if db.organization_id in (count.organization_id, EVERY_ORGANIZATION)
    ]
    return _summed([*earlier, *_between(db, stored.through if stored else EARLIEST, LATEST)])


def advance(runtime: Runtime, through: datetime | None = None) -> None:
    """Add older rows to the stored totals. If two calls run at once, only one takes effect."""
    through = through or now() - SETTLED
    with runtime.reading(EVERY_ORGANIZATION) as db:
        stored = db.get(CounterTotals, TOTALS_ID)
        since, earlier = (stored.through, stored.counts) if stored else (EARLIEST, [])
        fresh = list(_between(db, since, through))
    if not fresh:
        return
    values = {"through": through, "counts": _summed([*earlier, *fresh])}
    with suppress(IntegrityError), runtime.writing(EVERY_ORGANIZATION) as db:
        if stored:
            db.execute(update(CounterTotals).filter_by(id=TOTALS_ID, through=since).values(values))
        else:
            db.add(CounterTotals(id=TOTALS_ID, **values))


def _between(db: Db, start: datetime, end: datetime) -> Iterator[Count]:
    for counter in COUNTERS:
        model = counter.model
        first, after = (earliest_id(counter.id_prefix, time) for time in (start, end))
        rows = counter.rows.add_columns(model.organization_id).select_from(model)
        rows = rows.where(model.id >= first, model.id < after)
        for value, *labels, owner in db.execute(rows.group_by(*list(rows.selected_columns)[1:])):
            yield Count(owner, counter.name, tuple(labels), int(value or 0))


def _summed(counts: Iterable[Count]) -> list[Count]:
    sums: Counter[tuple[str, str, tuple[str, ...]]] = Counter()
    for count in counts:
        sums[count[:3]] += count.value
    return [Count(*key, value) for key, value in sums.items()]
