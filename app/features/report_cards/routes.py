from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, page_of
from app.features.report_cards import schemas, service
from app.features.report_cards.models import ReportCard

api = Api("report_cards")

CARDS = "/classes/<class_id>/terms/<term_id>/report-cards"


@api.operation(
    f"POST {CARDS}", STAFF, body=schemas.CardRequestSchema, reply=StartedSchema, status=202
)
def start_report_cards(call: Call, class_id: str, term_id: str) -> dict[str, str]:
    """Make a report card for each student, in place of the term's last set."""
    return {"workflow_id": service.start_cards(call.db, call.actor, class_id, term_id, **call.body)}


@api.operation(
    f"GET {CARDS}", STAFF, query=schemas.CardQuery, reply=page_of(schemas.ReportCardSchema)
)
def list_report_cards(call: Call, class_id: str, term_id: str) -> Page[ReportCard]:
    """A term's report cards, as they were when they were made."""
    return service.list_cards(call.db, call.actor, class_id, term_id, call.query)
