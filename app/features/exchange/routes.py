"""Import and export routes. Views import their slow XML, HTML and sheet libraries on first use."""

from typing import Any

from flask import Response, request
from marshmallow import Schema

from app.base.files.basics import File
from app.base.files.transfer import describe_download, describe_upload, download, uploaded
from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.core.fields import load
from app.features.exchange import schemas
from app.features.exchange.exports import bank_gift, course_yaml, quiz_gift

api = Api("exchange")


def upload_with(options: type[Schema]) -> tuple[File, dict[str, Any]]:
    """The upload, and options from the query or form. An unknown option is an error."""
    file = uploaded()
    return file, load(options(), request.values.to_dict())


@api.operation(
    "POST /courses/<course_id>/questions/import",
    STAFF,
    reply=schemas.ImportedBankSchema,
    doc=describe_upload(schemas.BankOptions),
)
def import_questions(call: Call, course_id: str) -> object:
    """Import a paper (Word, text, LaTeX) or a bank (GIFT, Aiken, Moodle XML, QTI, spreadsheet).

    Importing a file again updates its questions and makes no duplicates.
    A new quiz with no mode, times or limit is a draft.

    With a `quiz_id` or `title`, or if it is named like a quiz, the file goes into that quiz. So
    does a file with another name that has all the questions of an earlier import and no other
    rules. Any other file makes a new quiz, with its own copies.

    Without `quiz_id` or `title`, a file that has another name or only some of the quiz's questions
    never changes the quiz's rules, and never puts back a key that was corrected. If it is named
    like the quiz and gives other rules, it is 409. `mode` applies only to a new quiz or a draft.
    Nothing is removed: `not_in_file` lists the quiz's other questions. A numbered file that a quiz
    got as Aiken is read as Aiken again, and not as a paper.

    With `to_bank`, a question that the course already has is not added again. A stored question is
    updated if the file names its id, or if it came from a file with the same name or `title`.

    To mend the questions in `waiting`, send the file again with `mends`, such as `[{"number": 2,
    "question": {...}}, {"number": 3, "pictures": {"1": "BASE64"}}]`. An empty text in place of a
    picture leaves it out. If a mend leaves its question unfinished, the reply is 422 and nothing is
    imported.
    """
    from app.features.exchange.bank_import import import_bank
    from app.features.exchange.banks.mending import listed_mends

    file, options = upload_with(schemas.BankOptions)
    mends = listed_mends(options.get("mends", ()))
    return import_bank(call.db, call.actor, course_id, file, options, mends)


@api.operation(
    "POST /courses/<course_id>/skills/import",
    STAFF,
    reply=schemas.ImportedSkillsSchema,
    doc=describe_upload(schemas.PreviewOption),
)
def import_skills(call: Call, course_id: str) -> object:
    """Import skills and their prerequisites from a spreadsheet: all or nothing."""
    from app.features.exchange.skill_import import import_skills

    file, options = upload_with(schemas.PreviewOption)
    return import_skills(call.db, call.actor, course_id, file, **options)


@api.operation(
    "POST /classes/<class_id>/roster",
    STAFF,
    reply=schemas.ImportedRosterSchema,
    doc=describe_upload(schemas.PreviewOption),
)
def import_roster(call: Call, class_id: str) -> object:
    """Add the students of a spreadsheet. New ones get a login link, shown only now.

    A roster never changes a user who exists, nor issues a login for one. An existing student joins
    the class if the id and the name agree. Otherwise the row is skipped, with the reason.
    """
    from app.features.exchange.roster_import import import_roster

    file, options = upload_with(schemas.PreviewOption)
    return import_roster(call.db, call.actor, class_id, file, request.url_root, **options)


@api.operation("GET /templates/<name>", STAFF, doc=describe_download("csv", "xlsx"))
def get_template(call: Call, name: str) -> Response:
    """A sheet to fill in: `questions`, `roster` or `skills`, ending in `.csv` or `.xlsx`."""
    from app.features.exchange.templates import template

    return download(template(name))


@api.operation("GET /quizzes/<quiz_id>/export.gift", STAFF, doc=describe_download("gift"))
def export_quiz(call: Call, quiz_id: str) -> Response:
    """A quiz as GIFT, keys included. Its first comments list what differs in Moodle.

    It has every question that the quiz can draw. Keys are in the order that gives the same marks in
    Moodle, and weights are from Moodle's list, so 35% becomes 33.33333%. A passage becomes a
    description, and a cloze with one gap a missing word.

    It reads back as the same questions, except that option ids and image names are made anew in
    another quiz, and a tolerance in percent becomes the same interval in absolute terms.
    """
    file, _notes = quiz_gift(call.db, call.actor, quiz_id)
    return download(file)


@api.operation(
    "GET /courses/<course_id>/questions/export.gift", STAFF, doc=describe_download("gift")
)
def export_bank(call: Call, course_id: str) -> Response:
    """Every question of a course's bank as GIFT, keys included."""
    file, _notes = bank_gift(call.db, call.actor, course_id)
    return download(file)


@api.operation("GET /courses/<course_id>/export.yaml", STAFF, doc=describe_download("yaml"))
def export_course(call: Call, course_id: str) -> Response:
    """A whole course as YAML that PUT accepts."""
    return download(course_yaml(call.db, call.actor, course_id))


def _declare_class_sheets(format: str) -> None:
    def gradebook(call: Call, class_id: str) -> Response:
        """A class's scores: a row for each student and a column for each quiz."""
        from app.features.exchange.class_sheets import gradebook_sheet

        return download(gradebook_sheet(call.db, call.actor, class_id, format))

    def mastery(call: Call, class_id: str) -> Response:
        """A class's mastery: a row for each student and a column for each skill."""
        from app.features.exchange.class_sheets import mastery_sheet

        return download(mastery_sheet(call.db, call.actor, class_id, format))

    for view in (gradebook, mastery):
        route = f"GET /classes/<class_id>/{view.__name__}.{format}"
        view.__name__ = f"export_{view.__name__}_{format}"
        api.operation(route, STAFF, doc=describe_download(format))(view)


_declare_class_sheets("csv")
_declare_class_sheets("xlsx")
