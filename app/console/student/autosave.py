"""What `static/quiz.js` calls while a student sits a quiz. Each reply is the attempt's state."""

from typing import Any

from flask import flash, request, url_for

from app.attempts.saving import SaveRequest, attempt_reader, save_batcher
from app.attempts.store import AttemptRow
from app.attempts.views import need_attempt, open_attempt_ids
from app.base.identity.actor import STUDENTS
from app.base.web.api import MEGABYTE, Call, runtime
from app.console.errors import in_words
from app.console.language import translated
from app.console.pages import Area
from app.console.saved_fields import fields_of, read_saves
from app.console.student.sittings import QUIZ_CHANGED, attempt_of_form, state_of
from app.core.clock import now
from app.core.errors import Conflict, Invalid, NotFound, TooManyRequests
from engines.messages import Message

area = Area("quizzes_autosave")

State = dict[str, Any]


@area.page("POST /study/quizzes/<quiz_id>/attempt", STUDENTS, is_limited=False)
def start(call: Call, quiz_id: str) -> State:
    """Start the attempt with the first answer to a quiz that shows its questions at once."""
    try:
        attempt = attempt_of_form(call.actor, quiz_id)
    except (Conflict, NotFound, TooManyRequests) as error:
        if error.code != QUIZ_CHANGED.code:
            return {"refusal": in_words(error)}
        flash(in_words(error), "warn")
        return {"reload": True}
    return state_of(attempt) | {"address": url_for(".save", attempt_id=attempt.id)}


@area.page("GET /study/quizzes/<quiz_id>/attempt", STUDENTS)
def poll_before_start(call: Call, quiz_id: str) -> State:
    """Another tab or device may have started the attempt since the page was opened."""
    has_started = quiz_id in open_attempt_ids(call.db, call.actor.id)
    return {"reload": True} if has_started else state_of(None)


@area.page("GET /study/attempts/<attempt_id>", STUDENTS)
def poll(call: Call, attempt_id: str) -> State:
    """With `fields` in the query, the reply also has the saved answers."""
    attempt = need_attempt(call.db, call.actor, attempt_id)
    if "fields" in request.args:
        return state_of(attempt) | {"fields": fields_of(attempt.answers).to_dict(flat=False)}
    return state_of(attempt)


@area.batched_post("/study/attempts/<attempt_id>", STUDENTS, max_bytes=4 * MEGABYTE)
def save(call: Call, attempt_id: str) -> State:
    """Save the questions that the form names. One with a problem does not hold up the others."""
    empty = SaveRequest(call.actor, attempt_id, {}, now())
    attempt, paper = attempt_reader(runtime())(empty)
    ids = paper.questions.keys() & request.form.getlist("question")
    asked = [paper.question_for(id, attempt.seed).for_student(attempt.seed) for id in ids]
    given, problems = read_saves(asked, request.form, attempt.locale)
    saved = _save(empty._replace(answers=given), problems) if given else None
    return state_of(saved or attempt) | {
        "saved": list(given) if saved else [],
        "problems": {id: translated(problem) for id, problem in problems.items()},
    }


def _save(save: SaveRequest, problems: dict[str, Message]) -> AttemptRow | None:
    try:
        return save_batcher(runtime())(save)
    except Invalid as error:
        problems |= dict.fromkeys(save.answers, next(problem for _, problem in error.problems()))
    except Conflict:  # The attempt has ended, as this state or the next will say.
        pass
    return None
