from typing import Any

from app.base.identity.actor import ADMINS, STAFF, STUDENTS
from app.base.web.api import Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, page_of
from app.features.evolution import judging, reports, schemas, sweeps, telemetry

api = Api("evolution")


@api.operation(
    "POST /telemetry",
    (*STUDENTS, *ADMINS),
    body=schemas.TelemetrySchema,
    reply=schemas.TelemetryReceiptSchema,
    status=202,
)
def record_events(call: Call) -> telemetry.EventCounts:
    """Report that learners started, finished or left activities, or asked for hints.

    An event that repeats a student's `id`, or its activity, type and `occurred_at`, is dropped. A
    repeat with neither field is stored, and can raise only the count of hints.
    """
    return telemetry.record_events(call.db, call.actor, call.body["events"])


@api.operation(
    "POST /evolution/runs", ADMINS, body=schemas.SweepSchema, reply=StartedSchema, status=202
)
def start_sweep(call: Call) -> dict[str, str]:
    """Sweep the telemetry for weak activities now, without waiting for the daily run."""
    return {"workflow_id": sweeps.start_sweep(call.db, call.actor, **call.body)}


@api.operation(
    "GET /content-analytics",
    STAFF,
    query=schemas.AnalyticsQuery,
    reply=page_of(schemas.ContentAnalyticsSchema),
)
def list_analytics(call: Call) -> Page[Any]:
    """Each activity's figures and verdict, as of the latest sweep.

    A learner is complete if they ever completed the activity or handed in its quiz. They are a
    dropout if they last sent `dropout`, or have been silent for a day. Any other is `in_progress`,
    outside `sample_size` and the rates.
    """
    return reports.list_analytics(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/findings",
    STAFF,
    query=schemas.FindingQuery,
    reply=page_of(schemas.FindingSchema),
)
def list_findings(call: Call) -> Page[Any]:
    """The packages that sweeps found weak, and what was done about each, newest first.

    With the default settings, the results mean:

    - `proposed`: the model proposed a version, and its production has started.
    - `needs_person`: there is no model, or it failed at this package in the last 14 days.
    - `open_run`: the package is already in production.
    - `in_trial`: a revision of it is on trial.
    - `cooldown`: its last proposal was decided under 14 days ago.
    - `no_new_evidence`: its last proposal was turned down, and under 10 learners have come since.
    - `deferred`: five weaker packages came first, or a teacher changed it meanwhile.
    """
    return reports.list_findings(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/shortages",
    STAFF,
    query=schemas.ShortageQuery,
    reply=page_of(schemas.ShortageSchema),
)
def list_shortages(call: Call) -> Page[Any]:
    """The skills where practice ran out of questions or learners were stuck, at the last sweep.

    The results are those of findings. Learners are counted since the skill's newest practice
    question or drafted reading. No templates are drafted if homework, an exam or a draft quiz draws
    from the whole skill, which would keep them from practice. No reading is drafted if the skill
    has three lessons, or if they are being revised or tried.
    """
    return reports.list_shortages(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/effects",
    STAFF,
    query=schemas.PackageFilter,
    reply=page_of(schemas.RevisionEffectSchema),
)
def list_revision_effects(call: Call) -> Page[Any]:
    """The dropout before and after each revision that had no trial. This is no verdict."""
    return reports.list_revision_effects(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/trials", STAFF, query=schemas.TrialQuery, reply=page_of(schemas.TrialSchema)
)
def list_trials(call: Call) -> Page[Any]:
    """The trials of revisions, newest first, with their figures as of the latest sweep.

    `finishing` is the share finished, of the lessons or quizzes that a learner opened. Only the
    kind that the sweep found weak counts. `score` is from their first later answers on the skill,
    allowing for each question's difficulty and their earlier score. The two versions' own quizzes
    are left out.

    A trial is `stopped` if a teacher chose a version or rolled the run back, and `interrupted` if
    one version was archived or newer lessons were published. A course's export or copy leaves out a
    revision that is on trial. Practice does not use its questions, but homework and exams can draw
    them.
    """
    return reports.list_trials(call.db, call.actor, call.query)


@api.operation("GET /evolution/trials/<workflow_id>", STAFF, reply=schemas.TrialSchema)
def get_trial(call: Call, workflow_id: str) -> Any:
    """Read the trial of a production run."""
    return reports.need_trial(call.db, call.actor, workflow_id)


@api.operation(
    "POST /evolution/trials/<workflow_id>/stop",
    STAFF,
    body=schemas.StopTrialSchema,
    reply=schemas.TrialSchema,
)
def stop_trial(call: Call, workflow_id: str) -> Any:
    """End a running trial with no verdict, and give one version to all learners."""
    judging.stop_trial(call.db, call.actor, workflow_id, **call.body)
    return reports.need_trial(call.db, call.actor, workflow_id)
