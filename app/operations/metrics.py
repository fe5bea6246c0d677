"""Metrics for Prometheus. They are read from SQL, so any web process gives the same ones.

Every query reads open work or the newest end of an index: history does not slow a scrape.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy import exc, func, select

from app.base.webhooks.models import IS_PENDING, Delivery, Endpoint
from app.base.workflows.definition import WorkflowType, workflow_types
from app.base.workflows.models import Workflow, WorkflowStep
from app.base.workflows.states import LEASED, UNFINISHED, Status, has_status
from app.core.clock import earliest_id, now
from app.core.collections import grouped
from app.core.database import is_unavailable
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.lms_grades.models import IS_WAITING, Passback
from app.features.lti.models import Platform
from app.operations import counters
from app.operations.health import broker_is_up
from app.operations.settings import MetricsSettings

log = logging.getLogger(__name__)

BACKLOG = (Status.PENDING, *LEASED)
QUANTILES = (0.5, 0.95, 1)
Samples = dict[tuple[str, ...], float]


@dataclass(frozen=True)
class Scrape:
    runtime: Runtime
    organization_id: str

    def collect(self) -> list[Metric]:
        try:
            with self.runtime.reading(self.organization_id) as db:
                found = [*_open_work(db), *_steps(db), *_counters(db)]
                found += [*_webhooks(db), *_lms_grades(db)]
        except exc.SQLAlchemyError as error:
            if not is_unavailable(error):
                raise
            log.warning("The database is unavailable, so most metrics are missing: %s", error)
            found = []
        return [
            _gauge("database_up", "Whether the database answers.", {(): bool(found)}),
            _gauge("broker_up", "Whether the broker answers.", {(): broker_is_up(self.runtime)}),
            *found,
        ]


def _open_work(db: Db) -> Iterator[Metric]:
    group = Workflow.workflow_type, Workflow.status
    rows = select(*group, func.count(), func.min(Workflow.updated_at))
    counts: Samples = {(name, status): 0 for name in workflow_types() for status in UNFINISHED}
    backlog: Samples = {(name,): 0 for name in workflow_types()}
    waited, reviews = dict(backlog), 0
    for name, status, count, since in db.execute(
        rows.where(has_status(*UNFINISHED)).group_by(*group)
    ):
        counts[name, status] = count
        reviews += count if status == Status.WAITING_HUMAN else 0
        if status in BACKLOG:
            backlog[name,] = backlog.get((name,), 0) + count
            waited[name,] = max(waited.get((name,), 0), (now() - since).total_seconds())
    yield _gauge("workflows", "Unfinished workflows.", counts, "type", "status")
    yield _gauge("backlog", "Workflows that are pending, running or retrying.", backlog, "type")
    meaning = "The longest that a workflow of the backlog has gone without progress."
    yield _gauge("oldest_waiting_seconds", meaning, waited, "type")
    yield _gauge("reviews_waiting", "Workflows that wait for a person.", {(): reviews})


def _steps(db: Db) -> Iterator[Metric]:
    times: Samples = {}
    sizes: Samples = {}
    for kind in workflow_types().values():
        # A cohort's members share one task, which is one observation.
        tasks = _recent_tasks(db, kind)
        for step, own in grouped(tasks, lambda task: task.step_name).items():
            seconds = [(task.completed_at - task.started_at).total_seconds() for task in own]
            times |= _quantiles(seconds, kind.name, step)
        if kind.in_cohorts and tasks:
            sizes |= _quantiles([task.cohort_size for task in tasks], kind.name)
    meaning = "How long recent steps took, each for its whole cohort."
    yield _summary("step_seconds", meaning, times, "type", "step")
    yield _summary("cohort_size", "Members of recent cohorts.", sizes, "type")


def _recent_tasks(db: Db, kind: WorkflowType) -> Sequence[Any]:
    settings, key = db.settings.of(MetricsSettings), WorkflowStep.workflow_id
    first, after = (earliest_id(kind.id_prefix, at) for at in (counters.EARLIEST, counters.LATEST))
    newest = select(key).where(key >= first, key < after).order_by(key.desc())
    # Look across organisations, or a small school's sample would mean scanning a large one's rows.
    with db.runtime.reading(EVERY_ORGANIZATION) as everyone:
        first = everyone.scalar(newest.offset(settings.metrics_sample_steps).limit(1)) or first
    times = WorkflowStep.started_at, WorkflowStep.completed_at
    tasks = select(WorkflowStep.step_name, WorkflowStep.cohort_size, *times).distinct()
    recent = WorkflowStep.completed_at > now() - timedelta(seconds=settings.metrics_window_seconds)
    return db.execute(tasks.where(key >= first, key < after, recent)).all()


def _counters(db: Db) -> Iterator[Metric]:
    totals = grouped(counters.totals(db), lambda count: count.counter)
    for counter in counters.COUNTERS:
        sums: Counter[tuple[str, ...]] = Counter({} if counter.labels else {(): 0})
        for count in totals.get(counter.name, []):
            sums[count.labels] += count.value
        family = CounterMetricFamily(
            f"quizloop_{counter.name}", counter.meaning, labels=counter.labels
        )
        for labels, value in sums.items():
            family.add_metric(labels, value)
        yield family


def _webhooks(db: Db) -> Iterator[Metric]:
    enabled = select(Endpoint.id).where(Endpoint.enabled)
    pending = select(func.count()).select_from(Delivery).where(IS_PENDING)
    waiting = db.scalar(pending.where(Delivery.endpoint_id.in_(enabled))) or 0
    down = len(db.scalars(enabled.where(Endpoint.rounds_down > 0)).all())
    yield _gauge("webhook_deliveries_pending", "Deliveries yet to be made.", {(): waiting})
    yield _gauge("webhook_receivers_down", "Receivers that were not reached.", {(): down})


def _lms_grades(db: Db) -> Iterator[Metric]:
    waiting = select(func.count()).select_from(Passback).where(IS_WAITING)
    enabled = Passback.gradebook_id.in_(select(Platform.id).where(Platform.enabled))
    count = db.scalar(waiting.where(enabled)) or 0
    yield _gauge("lms_grades_waiting", "Grades yet to reach an LMS.", {(): count})


def _gauge(name: str, meaning: str, samples: Samples, *labels: str) -> Metric:
    family = GaugeMetricFamily(f"quizloop_{name}", meaning, labels=labels)
    for values, value in samples.items():
        family.add_metric([str(one) for one in values], value)
    return family


def _summary(name: str, meaning: str, quantiles: Samples, *labels: str) -> Metric:
    family = Metric(f"quizloop_{name}", meaning, "summary")
    for values, value in quantiles.items():
        family.add_sample(family.name, dict(zip((*labels, "quantile"), values, strict=True)), value)
    return family


def _quantiles(values: list[float], *labels: str) -> Samples:
    ranked = sorted(values)
    return {(*labels, str(q)): ranked[round(q * (len(ranked) - 1))] for q in QUANTILES}
