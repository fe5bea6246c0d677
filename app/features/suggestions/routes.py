from operator import attrgetter

from app.base.identity.actor import STAFF
from app.base.web.api import Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, PageQuery, page_of, paginate_list
from app.features.suggestions import proposals, schemas, service

api = Api("skill_suggestions")


@api.operation(
    "GET /courses/<course_id>/skill-suggestions",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.SkillSuggestionSchema),
)
def list_skill_suggestions(call: Call, course_id: str) -> Page[service.Suggested]:
    """List the questions that have no skill, surest first, each with up to three likely skills."""
    found = service.list_suggestions(call.db, call.actor, course_id)
    return paginate_list(found, attrgetter("question_id"), call.query)


@api.operation("POST /courses/<course_id>/skill-proposal", STAFF, reply=StartedSchema, status=202)
def start_skill_proposal(call: Call, course_id: str) -> dict[str, str]:
    """Ask the language model to propose skills, prerequisites and a skill for each question.

    The model gets the skills' names and prerequisites, and the first 600 characters of each
    untagged question, without its key. An outline with a cycle or an unknown prerequisite is asked
    for again, and a tag of an unknown question or skill is dropped.
    """
    return {"workflow_id": proposals.start_proposal(call.db, call.actor, course_id)}


@api.operation("GET /courses/<course_id>/skill-proposal", STAFF, reply=schemas.SkillProposalSchema)
def get_skill_proposal(call: Call, course_id: str) -> proposals.Proposal:
    """What the latest proposal would still change. It is empty until its workflow completes.

    To accept parts of it, send `skills` to the course and `questions` to its `question-skills`.
    """
    return proposals.read_proposal(call.db, call.actor, course_id)
