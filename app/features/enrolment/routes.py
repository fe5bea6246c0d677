from app.base.identity.actor import CLASSROOM, STAFF
from app.base.web.api import MEGABYTE, Api, Call
from app.core.changes import changes_of
from app.core.paging import Page
from app.courses.classes.models import SchoolClass
from app.courses.classes.schemas import ClassQuery, ClassSchema
from app.features.enrolment import service

api = Api("classes")


@api.operation(
    "PUT /classes/<class_id>", STAFF, body=ClassSchema, reply=ClassSchema, max_bytes=8 * MEGABYTE
)
def save_class(call: Call, class_id: str) -> service.ClassDetail:
    """Create or change a class. A teacher can attach only their own courses and students."""
    return service.save_class(call.db, call.actor, class_id, call.body)


@api.operation("GET /classes", CLASSROOM, query=ClassQuery, reply=changes_of(ClassSchema))
def list_classes(call: Call) -> Page[SchoolClass]:
    """List your classes, without their members."""
    return service.list_classes(call.db, call.actor, call.query)


@api.operation("GET /classes/<class_id>", STAFF, reply=ClassSchema)
def get_class(call: Call, class_id: str) -> service.ClassDetail:
    """Read a class."""
    return service.get_class(call.db, call.actor, class_id)


@api.operation("DELETE /classes/<class_id>", STAFF)
def retire_class(call: Call, class_id: str) -> None:
    """Retire a class. Its students can hand in no more work; what they did stays."""
    service.retire_class(call.db, call.actor, class_id)
