"""The API's refusals that people meet in a form, in plain words and in their language.

Any other is shown as the API words it, in English.
"""

import re

from flask import request
from flask_babel import gettext

from app.console.language import translated
from app.core.errors import Refusal
from engines.messages import Message


def N_(message: str) -> str:
    """Marks a message for the catalogue, by gettext's own name for that."""
    return message


BY_CODE = {
    "not_open": N_("This quiz is not open yet."),
    "attempts_used_up": N_("You have used all your attempts"),
    "different_answers": N_("This attempt was already handed in, with other answers."),
    "not_graded": N_("This work is still being graded. Try again in a moment."),
    "stale_version": N_("Someone changed this package meanwhile. Open it again."),
    "run_open": N_("This package already has drafts that are being written or reviewed."),
    "stale_revision": N_("The drafts have changed since you read them. Read them again."),
    "not_waiting": N_("These drafts are no longer waiting for a review."),
    "empty_draft": N_("An empty draft cannot be published, and at least one draft must be kept."),
    "too_many_requests": N_("That is too many changes in one minute. Wait, then send it again."),
    "unavailable": N_("The server is busy. Try again in a moment."),
    "internal_error": N_("Something went wrong on our side."),
}

# By how the API's sentence starts. Each must make sense beside its field and above the form.
BY_START = {
    r"Missing data|Field may not be null|Needs at least 1 char": N_("A required field is empty."),
    r"Needs at least (?P<least>\d+) char": N_("Use at least %(least)s characters."),
    r"Longer than (?P<most>[\d,]+) char": N_("Use at most %(most)s characters."),
    r"Must be from (?P<least>\S+) to (?P<most>\S+)\.": N_(
        "Give a number from %(least)s to %(most)s."
    ),
    r"Not a (valid )?number": N_("Write the number with a decimal point, like 2.75."),
    r"Not a valid email": N_("That is not an e-mail address."),
    r"Is before opens_at": N_("A quiz cannot close before it opens."),
    r"Give a later closes_at": N_("Give a later time, extra attempts, or both."),
    r"No (option|answer) .* has no key": N_("The question has no right answer."),
    r"Needs at least (?P<least>\d+) entries": N_("Fill in at least %(least)s of the rows."),
    r"The prerequisites go round in a cycle: (?P<skills>.+)": N_(
        "The skills go round in a cycle: %(skills)s"
    ),
    r"The file is empty": N_("The file is empty."),
    r"(Line \d+ is|The file holds NUL .*) not UTF-8": N_(
        "The file is not UTF-8 text. Save it as UTF-8, or a sheet as XLSX."
    ),
    r"This is an old Office file": N_(
        "This is an old Office file, or has a password. Save it as plain XLSX."
    ),
    r"No header row was found: .*? headed (?P<heading>“.+?”)": N_(
        "The table needs a header row, with a column headed %(heading)s."
    ),
}


def in_words(refusal: Refusal) -> str:
    if refusal.code in BY_CODE:
        return str(gettext(BY_CODE[refusal.code]))
    if isinstance(refusal.message, Message):
        return translated(refusal.message)
    path = next(iter(refusal.details), "")
    sentence = refusal.message.removeprefix(f"{path}: ")
    if not (words := _plainly(sentence)):
        return refusal.message
    # A form marks its own fields. Anything else, such as a place in a file, has to be named.
    return words if sentence == refusal.message or path in request.form else f"{words} ({path})"


def problems_of(refusal: Refusal) -> dict[str, str]:
    """By the name of a form's field."""
    return {
        name: " ".join(_plainly(problem) or problem for problem in problems)
        for name, problems in refusal.details.items()
        if isinstance(problems, list) and all(isinstance(one, str) for one in problems)
    }


def _plainly(sentence: str) -> str | None:
    if isinstance(sentence, Message):
        return translated(sentence)
    for start, words in BY_START.items():
        if found := re.match(start, sentence):
            return str(gettext(words, **found.groupdict()))
    return None
