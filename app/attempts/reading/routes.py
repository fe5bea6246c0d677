from dataclasses import replace

from app.attempts.reading import schemas, service
from app.base.identity.actor import STUDENTS
from app.base.web.api import Api, Call
from app.core.catalogue import translate

api = Api("reading")


@api.operation(
    "GET /courses/<course_id>/reading",
    STUDENTS,
    query=schemas.ReadingQuery,
    reply=schemas.ReadingSchema,
)
def get_reading(call: Call, course_id: str) -> service.Reading:
    """How a typed number or expression will be read. It says nothing of any key.

    The reply has `latex`, or else a `problem`.
    """
    locale, typed = service.grading_locale(call.db, call.actor, course_id), call.query["text"]
    if call.query["type"] == "numeric":
        units = list(filter(None, call.query["units"].split(";")))
        reading = service.read_numeric(typed, locale, locale, units)
    else:
        reading = service.read_expression(typed, locale, locale)
    return replace(reading, problem=reading.problem and translate(reading.problem, locale))
