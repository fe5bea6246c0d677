"""What a reviewer does. Each decision names the revision that was read, and is kept on record."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Row

from app.base.identity.actor import Actor
from app.base.workflows import service as workflows
from app.core.clock import new_id
from app.core.errors import Conflict, Invalid
from app.core.runtime import Db
from app.courses.curriculum.editing import editing
from app.features.content import edits, publication
from app.features.content.models import (
    STAGE_WORDS,
    Action,
    Decision,
    Production,
    Stage,
)
from app.features.content.production import (
    GENERATE,
    close,
    content_of,
    drafts_of,
    lock_production,
    package_of,
    require_generator,
    require_in_use,
)
from app.features.content.reviews import RunDetails, check_package, need_run, read_drafts
from app.features.content.secret_copies import REPEATS_A_SECRET, repeats_a_secret
from app.features.content.settings import ProductionSettings
from engines.messages import Message

ALL_DISCARDED = Message("all_drafts_discarded", "Every draft is discarded. Reject the run instead.")
EMPTY_DRAFT = Message("empty_draft", "An empty draft cannot be published. Write it, or discard it.")
NEEDS_OVERRIDE = Message(
    "override_reason_needed",
    "{count} draft(s) failed the quality gate. Say why they should be published.",
)
WRONG_PACKAGE = Message(
    "package_has_errors",
    "The package has an error in its maths. Correct it, or say why it should be published.",
)
UNKNOWN_DRAFTS = Message("send_back_drafts", "Name drafts of this run that are not discarded.")
NEEDS_FEEDBACK = Message("send_back_feedback", "Say what to change in these drafts.")
NOT_WAITING = Message("run_not_waiting", "This run is not waiting for a review: it is {stage}.")
STALE_REVISION = Message(
    "drafts_changed", "The drafts have changed since you read them. Read them again."
)


def approve(
    db: Db,
    actor: Actor,
    workflow_id: str,
    revision: int,
    override_reason: str | None = None,
    trial: bool = True,
) -> Row[Any]:
    """Without `trial`, a sweep's revision goes to all learners at once, as every other run does."""
    production = _lock_waiting(db, actor, workflow_id, revision)
    require_in_use(db, package_of(db, production))
    kept = drafts_of(db, workflow_id, publication.KEPT)
    if not kept:
        raise Conflict(ALL_DISCARDED, code="empty_draft")
    if empty := [draft.id for draft in kept if content_of(draft).is_empty]:
        raise Conflict(EMPTY_DRAFT, {"draft_ids": empty}, code="empty_draft")
    if repeats_a_secret(db, production.course_id, (q for draft in kept for q in draft.questions)):
        raise Conflict(REPEATS_A_SECRET, code="secret_questions")
    if not (override_reason or "").strip():
        _require_passed(db, need_run(db, actor, workflow_id))
    decision = _record(
        db, actor, production, Action.APPROVE, reason=override_reason or None, trial=trial
    )
    carry_out(db, actor, production, decision)
    return need_run(db, actor, workflow_id)


def edit(
    db: Db,
    actor: Actor,
    workflow_id: str,
    revision: int,
    drafts: Sequence[Mapping[str, Any]] = (),
    package: Mapping[str, Any] | None = None,
) -> Row[Any]:
    """The changes are as `DraftsEditSchema` loads them. The run goes on waiting."""
    production = _lock_waiting(db, actor, workflow_id, revision)
    # The list of images hidden from students is cached by the course's revision, so renew that.
    with editing(db, production.course_id):
        if drafts:
            edits.apply(db, actor, production, drafts)
            _record(db, actor, production, Action.EDIT, draft_ids=[one["id"] for one in drafts])
        if package:
            assembled = edits.correct_package(db, actor, production, package)
            _record(db, actor, production, Action.EDIT_PACKAGE, draft_ids=assembled)
    production.revision += 1
    return need_run(db, actor, workflow_id)


def reject(
    db: Db,
    actor: Actor,
    workflow_id: str,
    revision: int,
    reason: str,
    feedback: str | None = None,
    draft_ids: Sequence[str] | None = None,
) -> Row[Any]:
    """Ends the run. With `feedback`, has the drafts written again: all, or those named."""
    production = _lock_waiting(db, actor, workflow_id, revision)
    if feedback := (feedback or "").strip():
        require_generator(db)
        require_in_use(db, package_of(db, production))
        kept = [draft.id for draft in drafts_of(db, workflow_id, publication.KEPT)]
        if not kept or not set(draft_ids or ()) <= set(kept):
            raise Invalid.field("draft_ids", UNKNOWN_DRAFTS)
        action, more = Action.SEND_BACK, {"feedback": feedback, "draft_ids": draft_ids or kept}
    elif draft_ids:
        raise Invalid.field("feedback", NEEDS_FEEDBACK)
    else:
        action, more = Action.REJECT, {}
    carry_out(db, actor, production, _record(db, actor, production, action, reason=reason, **more))
    return need_run(db, actor, workflow_id)


def roll_back(db: Db, actor: Actor, workflow_id: str, reason: str | None = None) -> Row[Any]:
    need_run(db, actor, workflow_id)
    production = lock_production(db, workflow_id)
    publication.roll_back(db, actor, production)
    _record(db, actor, production, Action.ROLL_BACK, reason=reason)
    return need_run(db, actor, workflow_id)


def lock_drafts(db: Db, actor: Actor, workflow_id: str) -> RunDetails:
    """Read a run in order to edit it. Nobody else can change it until the transaction ends."""
    need_run(db, actor, workflow_id)
    lock_production(db, workflow_id)
    return read_drafts(db, actor, workflow_id)


def carry_out(db: Db, actor: Actor, production: Production, decision: Decision) -> None:
    """Let a waiting run, whose workflow is locked, go on as was decided."""
    if decision.action == Action.APPROVE:
        production.stage = Stage.APPROVED.value
        workflows.wake(db, production.id)
    elif decision.action == Action.REJECT:
        close(db, production, Stage.REJECTED)
        db.flush()
        workflows.cancel(db, actor, production.id)
    else:
        production.stage = Stage.DRAFTING.value
        production.last_round = (
            production.round + db.settings.of(ProductionSettings).max_draft_rounds
        )
        production.round += 1
        for draft in drafts_of(db, production.id):
            if decision.feedback and draft.id in (decision.draft_ids or ()):
                draft.to_mend, draft.notes = [], [*draft.notes, decision.feedback]
        workflows.wake(db, production.id, GENERATE)


def _require_passed(db: Db, run: Row[Any]) -> None:
    if run.failed_drafts:
        raise Invalid.field("override_reason", NEEDS_OVERRIDE.format(count=run.failed_drafts))
    if any(finding.is_error for finding in check_package(db, run)):
        raise Invalid.field("override_reason", WRONG_PACKAGE)


def _lock_waiting(db: Db, actor: Actor, workflow_id: str, revision: int) -> Production:
    need_run(db, actor, workflow_id)
    production = lock_production(db, workflow_id)
    if production.stage != Stage.WAITING:
        message = NOT_WAITING.format(stage=STAGE_WORDS[production.stage])
        raise Conflict(message, {"stage": production.stage}, code="not_waiting")
    if revision != production.revision:
        raise Conflict(STALE_REVISION, code="stale_revision")
    return production


def _record(db: Db, actor: Actor, production: Production, action: Action, **more: Any) -> Decision:
    decision = Decision(
        id=new_id("dec"),
        workflow_id=production.id,
        revision=production.revision,
        action=action.value,
        decided_by=actor.id,
        **more,
    )
    db.add(decision)
    return decision
