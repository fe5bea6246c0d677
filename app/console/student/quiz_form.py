"""Reads a quiz's whole form, as its Save and Hand in buttons send it."""

from flask import request

from app.attempts.saved_answers import Given, responses_in
from app.attempts.saving import SaveRequest, save_batcher
from app.attempts.store import AttemptRow
from app.base.identity.actor import Actor
from app.base.web.api import runtime
from app.console.answers import require_clear_answers
from app.console.forms.sending import require_unchanged
from app.console.saved_fields import fields_of, read_saves
from app.console.student.sittings import attempt_of_form
from app.core.clock import now
from app.core.errors import Invalid
from app.courses.quizzes.papers import load_paper


def read_form(student: Actor, quiz_id: str) -> tuple[AttemptRow, SaveRequest]:
    """The attempt, and the answers that changed, for the caller to save or to hand in.

    If an answer is unclear, they are saved here, and the form comes back.
    """
    arrived_at = now()
    attempt = attempt_of_form(student, quiz_id)
    with runtime().reading(student.organization_id) as db:
        questions = load_paper(db, attempt.paper_id).for_student(attempt.seed)
    given, problems = read_saves(questions, request.form, attempt.locale)
    changes = SaveRequest(student, attempt.id, _changed(given, attempt), arrived_at)
    if attempt.takes_answers(arrived_at):
        if changes.answers:
            require_unchanged(fields_of(attempt.answers))
        try:
            require_clear_answers(questions, request.form, attempt.locale)
            for question_id, problem in problems.items():
                raise Invalid.field(question_id, problem)
        except Invalid:
            save_changes(changes)
            raise
    return attempt, changes


def save_changes(changes: SaveRequest) -> None:
    if changes.answers:
        save_batcher(runtime())(changes)


def _changed(given: Given, attempt: AttemptRow) -> Given:
    """The others keep their time, so they do not replace what another device has yet to send."""
    saved = {id: (one.response, one.flagged) for id, one in attempt.answers.items()}
    return {
        id: given[id]
        for id, response in responses_in(given).items()
        if (response, given[id]["flagged"]) != saved.get(id, ({}, False))
    }
