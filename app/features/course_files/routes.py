from typing import Any

from flask import Response, request

from app.base.files.transfer import describe_file
from app.base.identity.actor import EVERYONE, STAFF
from app.base.web.api import Api, Call, json_body
from app.core.paging import Page, PageQuery, page_of
from app.courses import schemas
from app.courses.classes.access import need_course
from app.courses.curriculum.models import Activity, Course, Image
from app.courses.materials import activities
from app.courses.schemas import ActivitySchema, CourseSchema
from app.features.authoring.templates import checking_templates
from app.features.course_files import image_access, listing, service
from app.features.course_files.course_yaml import parse_yaml
from app.features.course_files.listing import CourseSummarySchema

api = Api("curriculum")


def json_or_yaml() -> Any:
    if request.is_json:
        return json_body()
    return parse_yaml(request.get_data(cache=False))


def image_response(image: Image) -> Response:
    """Sandboxed, so that an SVG that is opened on its own can run no script."""
    headers = {
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, max-age=300",
    }
    return Response(schemas.image_bytes(image.data), headers=headers, mimetype=image.media_type)


@api.operation(
    "PUT /courses/<course_id>",
    STAFF,
    body=CourseSchema,
    reply=CourseSummarySchema,
    max_bytes=schemas.MAX_COURSE_BYTES,
    parse=checking_templates(json_or_yaml),
)
def save_course(call: Call, course_id: str) -> Course:
    """Create or update a course: all or nothing. What is left out stays as it is.

    The body may also be YAML, sent as `application/yaml`.

    To withdraw a skill, quiz or package, say `retired: true`; for an activity, `status: retired`. A
    skill's `prerequisites`, where given, replace the earlier ones, and a cycle is 422. A list that
    names all of its items sets their order. Otherwise new items go last.

    A question is given whole, and becomes a new version if it differs from the stored one. A voided
    question stays so until it says `voided: false`. A quiz that rewrites a question which it does
    not list is 409: use `ref`.

    An id that belongs to another course is 409, unless the file is a copy. It is taken as one if
    this course is new or empty, more than half of the file's items have the same id and wording
    there, and either they are more than half of that course too or the title is the same.
    Otherwise, name the original in `copy_of`. Later files may use the original's ids or the copy's.
    Homework or an exam that has closed in the original, or is set there for particular classes,
    arrives as a draft unless the file gives it other dates. Loading the file again keeps the mode
    and dates that the copy has by then.
    """
    return service.save_course(call.db, call.actor, course_id, call.body)


@api.operation("GET /courses", EVERYONE, query=PageQuery, reply=page_of(CourseSummarySchema))
def list_courses(call: Call) -> Page[Course]:
    """List your courses."""
    return listing.list_courses(call.db, call.actor, call.query)


@api.operation("GET /courses/<course_id>", STAFF, reply=CourseSchema)
def read_course(call: Call, course_id: str) -> dict[str, Any]:
    """The whole course, keys included, as PUT accepts it."""
    return service.read_course(call.db, call.actor, course_id)


@api.operation("DELETE /courses/<course_id>", STAFF)
def retire_course(call: Call, course_id: str) -> None:
    """Retire a course. Students no longer see it; their work stays."""
    need_course(call.db, call.actor, course_id)
    service.save_course(call.db, call.actor, course_id, {"retired": True})


@api.operation(
    "GET /courses/<course_id>/images/<name>",
    EVERYONE,
    doc=describe_file(*schemas.IMAGE_TYPES),
)
def get_image(call: Call, course_id: str, name: str) -> Response:
    """An image that the course's Markdown refers to as `image:NAME`.

    A student gets a question's image once the quiz has opened for them, an image in feedback once
    they see the keys, and a lesson's while the lesson is active. They cannot fetch one that only
    unpublished text shows. An image that nothing shows is open to the whole course.
    """
    return image_response(image_access.need_image(call.db, call.actor, course_id, name))


@api.operation(
    "GET /activities", EVERYONE, query=schemas.ActivityQuery, reply=page_of(ActivitySchema)
)
def list_activities(call: Call) -> Page[Activity]:
    """List activities. A student sees only active ones."""
    return activities.list_activities(call.db, call.actor, call.query)


@api.operation("GET /activities/<activity_id>", EVERYONE, reply=ActivitySchema)
def get_activity(call: Call, activity_id: str) -> Activity:
    """Read an activity."""
    return activities.need_activity(call.db, call.actor, activity_id)


@api.operation("DELETE /activities/<activity_id>", STAFF)
def retire_activity(call: Call, activity_id: str) -> None:
    """Retire an activity. It is no longer shown or recommended."""
    service.retire_activity(call.db, call.actor, activity_id)
