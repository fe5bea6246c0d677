from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.core.paging import Page, PageQuery, page_of, paginate_list
from app.features.printing import schemas, service
from app.features.printing.models import PrintSet

api = Api("printing")

SETS = "/quizzes/<quiz_id>/print-sets"


@api.operation(
    f"POST {SETS}", STAFF, body=schemas.NewPrintSetSchema, reply=schemas.PrintSetSchema, status=201
)
def make_print_set(call: Call, quiz_id: str) -> PrintSet:
    """Make variants of a quiz to print, each with a new code."""
    return service.make_set(call.db, call.actor, quiz_id, **call.body)


@api.operation(f"GET {SETS}", STAFF, query=PageQuery, reply=page_of(schemas.PrintSetSchema))
def list_print_sets(call: Call, quiz_id: str) -> Page[PrintSet]:
    """List the sets of variants that were made of a quiz, newest first."""
    return service.list_sets(call.db, call.actor, quiz_id, call.query)


@api.operation(
    "GET /print-sets/<set_id>/variants",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.VariantSchema),
)
def list_variants(call: Call, set_id: str) -> Page[service.Variant]:
    """Each variant's questions as they were printed, and their keys."""
    variants = service.variants_of(call.db, service.need_set(call.db, call.actor, set_id))
    return paginate_list(variants, lambda variant: str(variant.code), call.query)
