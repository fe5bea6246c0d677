"""The two steps of a round: write what is due, then put it through the gate.

With a model, a step handles one draft, commits it, and runs again. So a fault repeats only one
draft's calls, each draft has its own retries, and a long run does not block others in the queue.
"""

from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import delete, select

from app.base.llm.client import Model
from app.base.llm.service import model_for
from app.base.llm.settings import ModelRole
from app.base.workflows.definition import Outcome, Run, Then
from app.core.clock import new_id
from app.core.runtime import Db, Runtime
from app.core.sql import in_list
from app.features.content import assembly, critic, generator
from app.features.content.additions import with_existing
from app.features.content.drafts import Brief, Draft
from app.features.content.models import DraftActivity, Production, QualityReview
from app.features.content.production import (
    GENERATE,
    REVIEW,
    briefs_of,
    content_of,
    drafts_of,
    need_production,
)
from app.features.content.settings import ProductionSettings
from engines import quality_gate as gate
from engines.messages import Message

# In a checkpoint's label, between the step's name and the round's number.
IN_ROUND = " - Round "
TO_WRITE = DraftActivity.to_mend.is_not(None)
TO_REVIEW = DraftActivity.review_id.is_(None)
PASSED = {
    gate.GateResult.PASSED: True,
    gate.GateResult.FAILED: False,
    gate.GateResult.UNSCORED: None,
}

NO_GENERATOR = Message(
    "drafts_assembled", "No model was used: the drafts are assembled from the package's own text."
)
NO_CRITIC = Message(
    "drafts_unscored", "No model scored the drafts, so the gate checked only their maths."
)


def write(runtime: Runtime, run: Run) -> dict[str, Draft]:
    model = model_for(runtime, run, ModelRole.GENERATOR)
    settings = runtime.settings.of(ProductionSettings)
    with runtime.reading(run.organization_id) as db:
        production = need_production(db, run.id)
        due = [
            (row, with_existing(db, production, row, brief))
            for row, brief in _due(db, run, model, TO_WRITE)
        ]
    return {
        row.id: _written(model, brief, row, production, settings)
        if model
        else assembled(brief, row, settings)
        for row, brief in due
    }


def save_drafts(db: Db, run: Run) -> Outcome:
    written: dict[str, Draft] = run.prepared
    rows = [{"id": id, **asdict(draft)} for id, draft in written.items()]
    db.update_many(DraftActivity, rows, to_mend=None, review_id=None, flags=[])
    rewritten = [{"id": id} for id, draft in written.items() if draft.model]
    db.update_many(DraftActivity, rewritten, edited_by=None)
    _drop_needless_practice(db, run)
    if drafts_of(db, run.id, TO_WRITE):
        return Outcome(then=Then.AGAIN)
    models = {draft.model for draft in written.values()}
    authors = ", ".join(map(str, models)) or "a reviewer"
    return Outcome(
        summary=NO_GENERATOR if None in models else f"Written by {authors}.",
        label=f"{GENERATE}{IN_ROUND}{need_production(db, run.id).round}",
    )


def judge(runtime: Runtime, run: Run) -> dict[str, critic.Review]:
    model, limits = model_for(runtime, run, ModelRole.CRITIC), runtime.settings.of(gate.GateLimits)
    with runtime.reading(run.organization_id) as db:
        due = _due(db, run, model, TO_REVIEW)
    return {row.id: critic.review(model, brief, content_of(row), limits) for row, brief in due}


def save_reviews(db: Db, run: Run) -> Outcome:
    production = need_production(db, run.id)
    for draft_id, review in run.prepared.items():
        draft = db.need(DraftActivity, draft_id, "draft")
        db.add(stored := _stored(review, draft, production.round))
        draft.review_id, draft.flags = stored.id, list(review.flags)
        if stored.is_passed is False or draft.broken:
            _ask_to_mend(production, draft, review)
    if drafts_of(db, run.id, TO_REVIEW):
        return Outcome(then=Then.AGAIN)
    outcome = Outcome(_summary(db, run), label=f"{REVIEW}{IN_ROUND}{production.round}")
    if drafts_of(db, run.id, TO_WRITE):
        production.round += 1
        outcome.then = GENERATE
    return outcome


def check_again(db: Db, draft: DraftActivity, brief: Brief, before: Draft) -> None:
    """After an edit. If it mends the proved errors or makes one, the gate's outcome changes."""
    limits, had_errors = db.settings.of(gate.GateLimits), any(one.is_error for one in draft.flags)
    draft.flags = critic.flags_after_edit(draft.flags, brief, before, content_of(draft), limits)
    if draft.review_id and had_errors != any(one.is_error for one in draft.flags):
        last = db.need(QualityReview, draft.review_id, "quality review")
        outcome = gate.judge(last.scores, limits, draft.flags)
        feedback, model = last.feedback_details["feedback"], last.reviewer_model
        review = critic.Review(outcome, tuple(draft.flags), last.scores, feedback, model)
        db.add(stored := _stored(review, draft, last.round))
        draft.review_id = stored.id


def assembled(brief: Brief, row: DraftActivity, settings: ProductionSettings) -> Draft:
    if row.edited_by or row.model or row.type == "practice":
        # Assembly cannot act on feedback, and must not undo an author's work.
        return content_of(row)
    if row.type == "reading":
        return assembly.assemble_reading(brief)
    return assembly.assemble_quiz(brief, row.quiz_id, settings.questions_per_quiz)


def _due(
    db: Db, run: Run, model: Model | None, condition: Any
) -> list[tuple[DraftActivity, Brief]]:
    briefs = briefs_of(db, need_production(db, run.id))
    rows = drafts_of(db, run.id, condition)
    return [(row, briefs[row.mini_concept_id]) for row in (rows[:1] if model else rows)]


def _written(
    model: Model,
    brief: Brief,
    row: DraftActivity,
    production: Production,
    settings: ProductionSettings,
) -> Draft:
    feedback = [*row.notes, *(row.to_mend or ())]
    redo = generator.Redo(content_of(row), feedback, row.as_edited) if feedback else None
    if row.type == "reading":
        return generator.write_reading(model, brief, redo)
    if row.type == "practice" and settings.templates_per_topic:
        count = settings.templates_per_topic
        draft = generator.write_templates(model, brief, row.quiz_id, count, redo)
        if draft.questions or draft.broken or not production.is_addition:
            return draft
    # A skill that needs more questions, and has nothing to calculate, gets fixed ones.
    quiz = generator.write_quiz(model, brief, row.quiz_id, settings.questions_per_quiz, redo)
    return replace(quiz, type=content_of(row).type)


def _drop_needless_practice(db: Db, run: Run) -> None:
    """A topic with nothing to calculate gets no templates, and the reviewer no empty draft."""
    production = need_production(db, run.id)
    if production.round == 1 and not production.is_addition:
        needless = [
            id
            for id, draft in run.prepared.items()
            if draft.type == "practice" and draft.is_empty and not draft.broken
        ]
        db.execute(delete(DraftActivity).where(in_list(DraftActivity.id, needless)))


def _ask_to_mend(production: Production, draft: DraftActivity, review: critic.Review) -> None:
    # Without a model, another round would only assemble the same draft again.
    if draft.model and not draft.edited_by and production.round < production.last_round:
        problems = [f"A template cannot be used. {each.problem}" for each in draft.broken]
        draft.to_mend = [*problems, *review.feedback_for_author(content_of(draft))]
    elif draft.type == "practice" and not draft.questions:
        # The lessons can be approved without it.
        draft.discarded = True


def _stored(review: critic.Review, draft: DraftActivity, round: int) -> QualityReview:
    scores = asdict(review.scores) if review.scores else {}
    return QualityReview(
        id=new_id("qr"),
        workflow_id=draft.workflow_id,
        activity_id=draft.id,
        round=round,
        reviewer_model=review.model,
        is_passed=PASSED[review.outcome],
        feedback_details={"feedback": review.feedback, "flags": review.flags},
        **{f"{criterion}_score": score for criterion, score in scores.items()},
    )


def _summary(db: Db, run: Run) -> str:
    latest = select(QualityReview.is_passed).join(
        DraftActivity, DraftActivity.review_id == QualityReview.id
    )
    passed = db.scalars(latest.where(DraftActivity.workflow_id == run.id)).all()
    return NO_CRITIC if None in passed else f"{passed.count(True)} of {len(passed)} drafts passed."
