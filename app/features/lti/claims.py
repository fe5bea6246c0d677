"""What the claims of a launch say. Their signature has been verified by now."""

from dataclasses import dataclass
from typing import Any

from app.base.identity.actor import Role
from app.core.errors import Forbidden, RequestError
from app.features.lti.activities import read_target
from app.features.lti.documents import LONGEST_URL, Document, bad_field
from app.features.lti.models import Activity, DeepLinkRequest
from app.features.lti.people import Person, name_in, role_for
from engines.messages import Message

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
VERSION = "1.3.0"
RESOURCE_LINK_REQUEST = "LtiResourceLinkRequest"
DEEP_LINKING_REQUEST = "LtiDeepLinkingRequest"
RESOURCE_LINK_ITEM = "ltiResourceLink"

NO_ROLE = Message("lti_no_role", "Only the teachers and the students of the course can open this.")
NO_CONTEXT = Message("lti_no_context", "Open this from inside a course of the LMS.")
TEACHERS_ONLY = Message("lti_teachers_only", "Only a teacher of the course can choose content.")
TAKES_NO_LINK = Message(
    "lti_takes_no_link", "The LMS takes no activity in this place. Add an external tool instead."
)


@dataclass(frozen=True)
class LaunchMessage:
    deployment_id: str
    person: Person
    context_id: str
    context_title: str
    roster_url: str | None
    language: str | None
    # It has one of these two.
    activity: Activity | None
    deep_link: DeepLinkRequest | None


def read_launch(verified: dict[str, Any]) -> LaunchMessage:
    claims = Document(verified)
    if claims.text(f"{LTI}version") != VERSION:
        raise bad_field("version")
    kind, person = claims.text(f"{LTI}message_type"), _person(claims)
    if kind not in (RESOURCE_LINK_REQUEST, DEEP_LINKING_REQUEST):
        raise bad_field("message_type")
    if kind == DEEP_LINKING_REQUEST and person.role is not Role.TEACHER:
        raise Forbidden(TEACHERS_ONLY)
    context = claims.part(f"{LTI}context")
    if not (context_id := context.text("id")):
        raise RequestError(NO_CONTEXT)
    return LaunchMessage(
        deployment_id=claims.required(f"{LTI}deployment_id"),
        person=person,
        context_id=context_id,
        context_title=context.label("title") or context.label("label") or context_id,
        roster_url=claims.part(ROSTER).url("context_memberships_url"),
        language=(claims.part(f"{LTI}launch_presentation").label("locale") or "")[:2] or None,
        activity=_activity(claims) if kind == RESOURCE_LINK_REQUEST else None,
        deep_link=_deep_link(claims) if kind == DEEP_LINKING_REQUEST else None,
    )


def _person(claims: Document) -> Person:
    if not (role := role_for(claims.texts(f"{LTI}roles"))):
        raise Forbidden(NO_ROLE)
    id_number = claims.part(f"{LTI}lis").label("person_sourcedid")
    return Person(claims.required("sub"), role, name_in(claims), id_number)


def _activity(claims: Document) -> Activity:
    if not (lms_id := claims.part(f"{LTI}resource_link").text("id")):
        raise bad_field("resource_link")
    grades = claims.part(GRADES)
    return Activity(
        lms_id=lms_id,
        target=read_target(claims.part(f"{LTI}custom")),
        line_item_url=grades.url("lineitem"),
        grade_scopes=grades.texts("scope"),
    )


def _deep_link(claims: Document) -> DeepLinkRequest:
    settings = claims.part(f"{DEEP_LINKING}deep_linking_settings")
    return_url = settings.required_url("deep_link_return_url")
    if RESOURCE_LINK_ITEM not in settings.texts("accept_types"):
        raise RequestError(TAKES_NO_LINK)
    accepts_line_item = settings.values.get("accept_lineitem") is not False
    return DeepLinkRequest(return_url, settings.text("data", LONGEST_URL), accepts_line_item)
