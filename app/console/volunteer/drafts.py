"""Editing one draft. Fields are named as the API's edit names them, so refusals find them."""

from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.console.inputs import typed
from app.console.pages import Area, go
from app.console.question_editor import editor_for, typed_changes
from app.content import decisions
from app.content.reviews import Desk, DraftView, read_drafts
from app.content.schemas import DraftsEditSchema
from app.core.errors import NotFound
from app.core.fields import load
from app.identity.actor import REVIEWERS
from app.quizzes.question_schemas import Form
from app.web.api import MEGABYTE, Call

area = Area("reviews_drafts")

DRAFT = "/reviews/<workflow_id>/drafts/<draft_id>"
FIELD = "drafts.0."
NEW_QUESTION = {"type": "single_choice", "points": 1, "options": [{"id": id} for id in "abc"]}


@area.page(f"GET {DRAFT}", REVIEWERS)
def edit(call: Call, workflow_id: str, draft_id: str) -> str:
    desk = read_drafts(call.db, call.actor, workflow_id)
    draft = _draft(desk, draft_id)
    editors = [(form, editor_for(form, prefix), prefix) for prefix, form in _questions(draft)]
    return render_template(
        "console/volunteer/draft.html", run=desk.run, draft=draft, field=FIELD, editors=editors
    )


@area.page(f"POST {DRAFT}", REVIEWERS, form=edit, max_bytes=8 * MEGABYTE)
def save(call: Call, workflow_id: str, draft_id: str) -> Response:
    draft = _draft(read_drafts(call.db, call.actor, workflow_id), draft_id)
    own = ("title", "body") if draft.type == "reading" else ("title",)
    change: dict[str, Any] = {name: typed(FIELD + name).get(FIELD + name, "") for name in own}
    if draft.type == "quiz":
        edited = (form | typed_changes(form, prefix) for prefix, form in _questions(draft))
        change["questions"] = [form for form in edited if form["text"]]
    return _apply(call, workflow_id, draft_id, change)


@area.page(f"POST {DRAFT}/discard", REVIEWERS)
def discard(call: Call, workflow_id: str, draft_id: str) -> Response:
    return _apply(call, workflow_id, draft_id, {"discarded": request.form.get("discarded")})


def _draft(desk: Desk, draft_id: str) -> DraftView:
    if found := next((draft for draft in desk.items if draft.id == draft_id), None):
        return found
    raise NotFound("draft", draft_id)


def _questions(draft: DraftView) -> list[tuple[str, Form]]:
    """Each with the prefix of its fields, and a blank one at the end."""
    forms = [*(draft.questions or ()), NEW_QUESTION] if draft.type == "quiz" else []
    return [(f"{FIELD}questions.{place}.", form) for place, form in enumerate(forms)]


def _apply(call: Call, workflow_id: str, draft_id: str, change: dict[str, Any]) -> Response:
    given = load(DraftsEditSchema(), {**typed("revision"), "drafts": [change | {"id": draft_id}]})
    decisions.edit(call.db, call.actor, workflow_id, **given)
    return go(url_for("console.reviews.show", workflow_id=workflow_id), gettext("Saved."))
