"""Fetches a context's roster from Names and Role Provisioning Services, page by page."""

import time
from collections.abc import Iterator
from urllib.parse import urljoin

import httpx2

from app.base.outgoing.calls import CallFailed
from app.core.runtime import Runtime
from app.features.lti.addresses import origin_of
from app.features.lti.documents import Document, LmsFailed, bad_field
from app.features.lti.models import Platform
from app.features.lti.people import Person, name_in, role_for
from app.features.lti.services import call_service
from engines.messages import Message

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MOST_PEOPLE = 50_000
LONGEST_SECONDS = 300

TOO_LONG = Message(
    "lti_roster_too_long",
    "The roster has over {people:,} people, or takes over {seconds} s to read.",
)
EMPTY = Message("lti_roster_empty", "The LMS listed nobody, so the class was left as it is.")


def fetch_roster(runtime: Runtime, platform: Platform, url: str) -> list[Person]:
    """All of the active teachers and students, or an error. Never a part of them."""
    people, deadline = [], time.monotonic() + LONGEST_SECONDS
    for page in _pages(runtime, platform, url):
        people += [person for member in page.parts("members") if (person := _person(member))]
        if len(people) > MOST_PEOPLE or time.monotonic() > deadline:
            raise LmsFailed(TOO_LONG.format(people=MOST_PEOPLE, seconds=LONGEST_SECONDS))
    if not people:  # An LMS may say so of a course that has ended.
        raise LmsFailed(EMPTY)
    return people


def _pages(runtime: Runtime, platform: Platform, url: str) -> Iterator[Document]:
    origin, seen = origin_of(url), set()
    while True:
        seen.add(url)
        try:
            request = httpx2.Request("GET", url, headers={"Accept": MEDIA_TYPE})
            reply = call_service(runtime, platform, [SCOPE], request)
            yield Document.of_reply(reply, url)
            if "next" not in reply.links:
                return
            url = urljoin(url, reply.links["next"]["url"])
        except CallFailed as error:
            raise LmsFailed(error.message) from None
        except (ValueError, httpx2.InvalidURL):
            raise bad_field("Link") from None
        # The access token goes to no other site.
        if url in seen or origin_of(url) != origin:
            raise bad_field("Link")


def _person(member: Document) -> Person | None:
    role = role_for(member.texts("roles"))
    if not role or (member.text("status") or "Active").lower() != "active":
        return None
    id_number = member.label("lis_person_sourcedid")
    return Person(member.required("user_id"), role, name_in(member), id_number)
