"""The API's refusals that a student can meet, in plain words and in their language."""

from flask_babel import gettext

from app.core.errors import Refusal


def in_words(refusal: Refusal) -> str:
    plainly: dict[str, str] = {
        "not_open": gettext("This quiz is not open yet."),
        "attempts_used_up": gettext("You have used all your attempts"),
        "different_answers": gettext("This attempt was already handed in, with other answers."),
        "unavailable": gettext("The server is busy. Try again in a moment."),
        "internal_error": gettext("Something went wrong on our side."),
    }
    return plainly.get(refusal.code, refusal.message)
