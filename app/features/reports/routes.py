from operator import attrgetter

from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.core.paging import Page, PageQuery, page_of, paginate_list
from app.features.reports import schemas, service

api = Api("reports")


@api.operation(
    "GET /classes/<class_id>/mastery", STAFF, query=PageQuery, reply=schemas.MasteryGridSchema
)
def get_mastery_grid(call: Call, class_id: str) -> service.MasteryGrid:
    """Each student's mastery of each skill, and how the class stands on each."""
    return service.mastery_grid(call.db, call.actor, class_id, call.query)


@api.operation(
    "GET /classes/<class_id>/gaps", STAFF, query=PageQuery, reply=page_of(schemas.GapGroupSchema)
)
def list_gap_groups(call: Call, class_id: str) -> Page[service.GapGroup]:
    """A class's students, grouped by the root gap that they are stuck on."""
    groups = service.gap_groups(call.db, call.actor, class_id)
    return paginate_list(groups, attrgetter("skill_id"), call.query)


@api.operation(
    "GET /classes/<class_id>/missing-material",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.MissingMaterialSchema),
)
def list_missing_material(call: Call, class_id: str) -> Page[service.MissingMaterial]:
    """Skills with no lesson or no quiz to recommend, those that most students need first."""
    skills = service.missing_material(call.db, call.actor, class_id)
    return paginate_list(skills, attrgetter("skill_id"), call.query)
