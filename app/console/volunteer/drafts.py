"""Editing one draft, or the package. Fields have the API's names, so an error finds its field."""

import re
from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext, ngettext

from app.base.identity.actor import REVIEWERS
from app.base.web.api import MEGABYTE, Call
from app.console.inputs import typed
from app.console.package_form import typed_package
from app.console.pages import Area, go
from app.console.question_editor import editor_for, path_in_form, typed_changes
from app.core.errors import Invalid, InvalidFields, NotFound
from app.core.fields import load
from app.courses.quizzes.question_schemas import Form
from app.features.content import decisions
from app.features.content.reviews import DraftView, RunDetails, read_drafts
from app.features.content.schemas import DraftsEditSchema, OnRevisionSchema, PackageEditSchema
from engines.messages import Message

area = Area("reviews_drafts")

DRAFT = "/reviews/<workflow_id>/drafts/<draft_id>"
PACKAGE = "/reviews/<workflow_id>/package"
FIELD = "drafts.0."
NEW_QUESTION = {"type": "single_choice", "points": 1, "options": [{"id": id} for id in "abc"]}
IN_A_QUESTION = re.compile(r"drafts\.0\.questions\.(?P<number>\d+)\.?(?P<rest>.*)")
IN_QUESTION = Message("draft_question_problem", "Question {number}: {problem}")
NO_QUESTIONS = Message(
    "draft_needs_question", "A quiz needs at least one question. To drop it, discard the draft."
)


@area.page(f"GET {DRAFT}", REVIEWERS)
def edit(call: Call, workflow_id: str, draft_id: str) -> str:
    details = read_drafts(call.db, call.actor, workflow_id)
    draft = _draft(details, draft_id)
    editors = [
        (form, editor_for(form, prefix, _is_whole(form)), prefix)
        for prefix, form in _questions(draft)
    ]
    return render_template(
        "console/volunteer/draft.html", run=details.run, draft=draft, field=FIELD, editors=editors
    )


@area.page(f"POST {DRAFT}", REVIEWERS, form=edit, max_bytes=8 * MEGABYTE)
def save(call: Call, workflow_id: str, draft_id: str) -> Response:
    details = decisions.lock_drafts(call.db, call.actor, workflow_id)
    draft = _draft(details, draft_id)
    own = ("title", "body") if draft.type == "reading" else ("title",)
    change: dict[str, Any] = {name: typed(FIELD + name).get(FIELD + name, "") for name in own}
    if draft.type == "reading":
        _apply(call, details, draft_id, change)
        return _saved(workflow_id)
    kept = _typed_questions(draft)
    try:
        _apply(call, details, draft_id, change | {"questions": list(kept.values())})
    except InvalidFields as error:
        raise _renumbered(error, draft, list(kept)) from None
    removed = [index for index in range(len(draft.questions or ())) if index not in kept]
    return _saved(workflow_id, removed=len(removed))


@area.page(f"POST {DRAFT}/discard", REVIEWERS)
def discard(call: Call, workflow_id: str, draft_id: str) -> Response:
    details = decisions.lock_drafts(call.db, call.actor, workflow_id)
    _apply(call, details, draft_id, {"discarded": request.form.get("discarded")})
    return _saved(workflow_id)


@area.page(f"GET {PACKAGE}", REVIEWERS)
def edit_package(call: Call, workflow_id: str) -> str:
    details = read_drafts(call.db, call.actor, workflow_id)
    package = details.version.content
    return render_template("console/volunteer/package.html", run=details.run, package=package)


@area.page(f"POST {PACKAGE}", REVIEWERS, form=edit_package, max_bytes=8 * MEGABYTE)
def save_package(call: Call, workflow_id: str) -> Response:
    content = read_drafts(call.db, call.actor, workflow_id).version.content
    package = load(PackageEditSchema(), {"title": ""} | typed_package(content))
    given = load(OnRevisionSchema(), typed("revision"))
    decisions.edit(call.db, call.actor, workflow_id, package=package, **given)
    return _saved(workflow_id)


def _draft(details: RunDetails, draft_id: str) -> DraftView:
    if found := next((draft for draft in details.items if draft.id == draft_id), None):
        return found
    raise NotFound("draft", draft_id)


def _questions(draft: DraftView) -> list[tuple[str, Form]]:
    """Each question with the prefix of its fields' names, and a blank question at the end."""
    forms = [*(draft.questions or ()), NEW_QUESTION] if draft.type != "reading" else []
    return [(f"{FIELD}questions.{index}.", form) for index, form in enumerate(forms)]


def _is_whole(form: Form) -> bool:
    """Whether its editor shows variables and hints too."""
    return "variables" in form or "hints" in form


def _typed_questions(draft: DraftView) -> dict[int, Form]:
    """The questions by their index in the form. An old one whose text was emptied is left out."""
    typed_forms = [
        form | typed_changes(form, prefix, _is_whole(form)) for prefix, form in _questions(draft)
    ]
    *old, new = typed_forms
    kept = {index: form for index, form in enumerate(old) if form["text"]}
    if new["text"] or new["options"] or new["feedback"]:
        kept[len(old)] = new
    if not kept:
        raise Invalid(NO_QUESTIONS)
    return kept


def _renumbered(error: InvalidFields, draft: DraftView, indexes: list[int]) -> Invalid:
    """Renumber an error's questions: it counts those kept, but the form still shows them all."""
    by_field: dict[str, list[Message]] = {}
    sentences: list[Message] = []
    for path, problem in error.problems():
        if found := IN_A_QUESTION.fullmatch(path):
            index = indexes[int(found["number"])]
            prefix, form = _questions(draft)[index]
            field = path_in_form(form, found["rest"], prefix, _is_whole(form))
            by_field.setdefault(field, []).append(problem)
            sentences.append(IN_QUESTION.format(number=index + 1, problem=problem))
        else:
            by_field.setdefault(path, []).append(problem)
            sentences.append(problem)
    return Invalid(sentences[0], by_field)


def _apply(call: Call, details: RunDetails, draft_id: str, change: dict[str, Any]) -> None:
    given = load(DraftsEditSchema(), {**typed("revision"), "drafts": [change | {"id": draft_id}]})
    # The form shows one draft, so another reviewer's change to a different one is no conflict.
    if not details.has_changed(draft_id, since_revision=given["revision"]):
        given["revision"] = details.run.revision
    decisions.edit(call.db, call.actor, details.run.id, **given)


def _saved(workflow_id: str, removed: int = 0) -> Response:
    said = gettext("Saved.")
    if removed:
        said = ngettext(
            "Saved. %(num)s question was removed.",
            "Saved. %(num)s questions were removed.",
            removed,
        )
    return go(url_for("console.reviews.show", workflow_id=workflow_id), said)
