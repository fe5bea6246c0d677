"""The API of the LMS link. What a browser or an LMS opens under /lti/ is in `app/console/lms`."""

from dataclasses import asdict
from operator import attrgetter
from typing import Any

from flask import Blueprint, Response, request

from app.base.identity.actor import ADMINS, STAFF
from app.base.web.api import Api, Call, json_response, runtime
from app.base.web.openapi import ErrorSchema, describe_response
from app.core.paging import Page, PageQuery, page_of, paginate_list
from app.features.lti import contexts, keys, matching, platforms, registration, rosters, schemas
from app.features.lti.addresses import ToolAddresses
from app.features.lti.models import Context, Platform, UserLink

api = Api("lti")
public = Blueprint("lti_public", __name__)

PLATFORM = "/lti/platforms/<platform_id>"
CONTEXT = "/lti/contexts/<context_id>"


def tool_addresses() -> ToolAddresses:
    return ToolAddresses.at(request.url_root)


@public.get("/lti/jwks")
def key_set() -> Response:
    return json_response(keys.public_key_set(runtime()), 200)


@api.operation("GET /lti/tool", ADMINS, reply=schemas.LmsToolSchema)
def get_lms_tool(call: Call) -> dict[str, Any]:
    """Read the addresses and the public keys that an LMS needs."""
    return asdict(tool_addresses()) | {"signing_keys": keys.published_keys(call.db)}


@api.operation(
    "POST /lti/keys", ADMINS, body=schemas.LmsKeyRotationSchema, reply=schemas.LmsToolSchema
)
def rotate_lms_key(call: Call) -> dict[str, Any]:
    """Sign with a new key from now on."""
    keys.rotate(call.db, call.body["overlap_seconds"])
    return get_lms_tool(call)


@api.operation("POST /lti/invitations", ADMINS, reply=schemas.LmsInvitationSchema, status=201)
def invite_lms(call: Call) -> registration.IssuedInvitation:
    """Make an address for dynamic registration. Older ones stop working."""
    return registration.invite(call.db, request.url_root)


@api.operation("GET /lti/platforms", ADMINS, query=PageQuery, reply=page_of(schemas.PlatformSchema))
def list_lms_platforms(call: Call) -> Page[Platform]:
    """List the registered platforms."""
    return platforms.list_platforms(call.db, call.query)


@api.operation(
    "POST /lti/platforms",
    ADMINS,
    body=schemas.NewPlatformSchema,
    reply=schemas.PlatformSchema,
    status=201,
)
def create_lms_platform(call: Call) -> Platform:
    """Register a platform by hand."""
    return platforms.create_platform(call.db, call.body)


@api.operation(f"GET {PLATFORM}", ADMINS, reply=schemas.PlatformSchema)
def get_lms_platform(call: Call, platform_id: str) -> Platform:
    """Read a platform's registration."""
    return platforms.get_platform(call.db, platform_id)


@api.operation(
    f"PATCH {PLATFORM}", ADMINS, body=schemas.PlatformChangeSchema, reply=schemas.PlatformSchema
)
def change_lms_platform(call: Call, platform_id: str) -> Platform:
    """Change a registration, or turn it off."""
    return platforms.change_platform(call.db, platform_id, call.body)


@api.operation(f"DELETE {PLATFORM}", ADMINS)
def delete_lms_platform(call: Call, platform_id: str) -> None:
    """Remove a registration. Its users, classes and work are kept."""
    platforms.delete_platform(call.db, platform_id)


@api.operation(
    "GET /lti/contexts",
    STAFF,
    query=schemas.LmsContextQuery,
    reply=page_of(schemas.LmsContextSchema),
)
def list_lms_contexts(call: Call) -> Page[Context]:
    """List the LMS courses that a teacher has launched from."""
    return contexts.list_contexts(call.db, call.actor, call.query)


@api.operation(
    f"PUT {CONTEXT}/class", STAFF, body=schemas.LmsClassChoiceSchema, reply=schemas.LmsContextSchema
)
def link_lms_context(call: Call, context_id: str) -> Context:
    """Link an LMS course to a class, or to a new class of a course."""
    return contexts.link(call.db, call.actor, context_id, call.body)


@api.operation(f"DELETE {CONTEXT}/class", STAFF)
def unlink_lms_context(call: Call, context_id: str) -> None:
    """Unlink an LMS course. The class keeps its members and their work."""
    contexts.unlink(call.db, call.actor, context_id)


@api.operation(
    f"POST {CONTEXT}/roster",
    STAFF,
    reply=schemas.LmsContextSchema,
    doc={"responses": {502: describe_response(502, ErrorSchema)}},
)
def read_lms_roster(call: Call, context_id: str) -> Context:
    """Read the roster from the LMS now, and make the class follow it."""
    return rosters.read_roster(runtime(), call.actor, context_id)


@api.operation(
    f"GET {CONTEXT}/matches", STAFF, query=PageQuery, reply=page_of(schemas.LmsMatchSchema)
)
def list_lms_matches(call: Call, context_id: str) -> Page[matching.OpenMatch]:
    """List the people of the LMS who may be students that the class already had."""
    found = matching.open_matches(call.db, call.actor, context_id)
    return paginate_list(found, attrgetter("subject"), call.query)


@api.operation(f"POST {CONTEXT}/matches", STAFF, body=schemas.LmsDecisionsSchema)
def decide_lms_matches(call: Call, context_id: str) -> None:
    """Say which student each of these people is."""
    choices = {one["subject"]: one["student_id"] for one in call.body["decisions"]}
    matching.decide(call.db, call.actor, context_id, choices)


@api.operation(
    "GET /lti/user-links",
    ADMINS,
    query=schemas.LmsUserLinkQuery,
    reply=page_of(schemas.LmsUserLinkSchema),
)
def list_lms_user_links(call: Call) -> Page[UserLink]:
    """List which account each person of an LMS opens."""
    return matching.list_user_links(call.db, call.query)


@api.operation(
    "POST /lti/user-links",
    ADMINS,
    body=schemas.NewLmsUserLinkSchema,
    reply=schemas.LmsUserLinkSchema,
)
def link_lms_user(call: Call) -> UserLink:
    """Let a person of an LMS open an account that a teacher or a student already has."""
    issuer = platforms.get_platform(call.db, call.body["platform_id"]).issuer
    return matching.link_user(call.db, issuer, call.body["subject"], call.body["user_id"])


@api.operation("DELETE /lti/user-links/<link_id>", ADMINS)
def unlink_lms_user(call: Call, link_id: str) -> None:
    """Unlink an account and end its sessions. The person's next launch counts as their first."""
    matching.unlink_user(call.db, link_id)
