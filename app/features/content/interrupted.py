"""Keeps reviewers' notes and edits when a run fails after they have worked on it."""

from sqlalchemy import select

from app.base.workflows import service as workflows
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status
from app.core.runtime import Db
from app.features.content.drafts import numbered
from app.features.content.models import DraftActivity, OutlineMiniConcept, Production

REVIEWERS_WORK = ("title", "body", "expected_seconds", "model", "edited_by", "discarded", "to_mend")


def interrupted_run(db: Db, workflow_type: str, exclusive_key: str) -> Production | None:
    """The failed run that holds this key, if it has been before a reviewer. It is locked."""
    holder = workflows.find_unfinished(db, workflow_type, exclusive_key)
    if not holder or holder.status != Status.FAILED:
        return None
    has_failed = db.need(Workflow, holder.id, "workflow", lock=True).status == Status.FAILED
    production = db.need(Production, holder.id, "production run")
    return production if has_failed and production.revision else None


def carry_over(db: Db, earlier: Production, later: Production) -> None:
    """Give a new run the notes on an earlier run's drafts, and the drafts that a person edited."""
    new_drafts = _by_topic(db, later)
    for topic, old in _by_topic(db, earlier).items():
        if not (new := new_drafts.get(topic)):
            continue
        new.notes, new.as_edited = old.notes, old.as_edited
        if old.edited_by or old.discarded:
            for name in REVIEWERS_WORK:
                setattr(new, name, getattr(old, name))
            forms = [
                form | {"skill_id": later.skill_id}
                if form.get("skill_id") == earlier.skill_id
                else form
                for form in old.questions
            ]
            new.questions = list(numbered(forms, new.quiz_id, later.skill_id, checked=forms))


def _by_topic(db: Db, production: Production) -> dict[tuple[str, str], DraftActivity]:
    rows = select(OutlineMiniConcept.title, DraftActivity).join_from(
        DraftActivity, OutlineMiniConcept
    )
    found = db.execute(rows.where(DraftActivity.workflow_id == production.id))
    return {(topic, draft.type): draft for topic, draft in found}
