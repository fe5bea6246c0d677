from operator import attrgetter

from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.core.paging import Page, page_of, paginate_list
from app.features.lms_grades import schemas, service

api = Api("lms_grades")

GRADES = "/classes/<class_id>/lms-grades"


@api.operation(
    f"GET {GRADES}", STAFF, query=schemas.LmsGradeQuery, reply=page_of(schemas.LmsGradeSchema)
)
def list_lms_grades(call: Call, class_id: str) -> Page[service.GradeState]:
    """Whether each student's grade has reached the LMS, for each quiz that is an activity there.

    - `waiting`: it is on its way. A newer score replaces it.
    - `failed`: the LMS refused it as often as a webhook is tried. `error` says why.
    - `sent`: the LMS has taken it.
    - `held_back`, `no_score`: the student may not see a total yet, or no attempt counts.
    - `unknown_student`: the student is not in the LMS course.
    - `not_graded_in_lms`: the activity has no column there.
    """
    cells = service.cells_of(call.db, call.actor, class_id, call.query.get("quiz_id"))
    if status := call.query.get("status"):
        cells = [cell for cell in cells if cell.status == status]
    page = paginate_list(cells, attrgetter("key"), call.query)
    return page.with_items(service.states_of(call.db, page.items))


@api.operation(f"POST {GRADES}/resend", STAFF, body=schemas.ResendGradesSchema, status=204)
def resend_lms_grades(call: Call, class_id: str) -> None:
    """Send now the grades that have failed or are waiting."""
    service.resend(call.db, call.actor, class_id, **call.body)
