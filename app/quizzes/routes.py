from app.classes.schemas import CourseFilter
from app.core.paging import Page, page_of
from app.identity.actor import CLASSROOM
from app.quizzes import service
from app.quizzes.schemas import QuizViewSchema
from app.web.api import Api, Call

api = Api("quizzes")


@api.operation("GET /quizzes", CLASSROOM, query=CourseFilter, reply=page_of(QuizViewSchema))
def list_quizzes(call: Call) -> Page[service.QuizView]:
    """List quizzes, without their questions."""
    return service.list_quizzes(call.db, call.actor, call.query)


@api.operation("GET /quizzes/<quiz_id>", CLASSROOM, reply=QuizViewSchema)
def get_quiz(call: Call, quiz_id: str) -> service.QuizView:
    """Read a quiz. A student gets it once it is open, without keys or feedback."""
    return service.get_quiz(call.db, call.actor, quiz_id)
