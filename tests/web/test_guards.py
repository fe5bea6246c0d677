"""Walks every route of the API with every role. tests/console does the same for pages."""

import io
import re

from app.base.web.api import Operation
from app.base.web.openapi import operations
from app.console.pages import ConsolePage
from tests.support.courses import choice
from tests.web.furnished import LOG, MARK, furnish

NEITHER_API_NOR_PAGE = {
    "/healthz",
    "/readyz",
    "/metrics",
    "/lti/jwks",
    "/api/openapi.json",
    "/api/docs",
    "/api/docs/",
    "/api/docs/<path:path>",
    "/assets/<path:filename>",
}
# All that a role may reach. Opening another route to it is a decision, and is written here.
STUDENT_WRITES = {
    "POST /api/quizzes/<quiz_id>/attempts",
    "PUT /api/attempts/<attempt_id>/answers",
    "POST /api/attempts/<attempt_id>/submit",
    "POST /api/practice",
    "POST /api/practice/<session_id>/steps/<step_id>",
    "POST /api/practice/<session_id>/steps/<step_id>/hints",
    "POST /api/submissions",
    "POST /api/telemetry",
}
VOLUNTEERS_REACH = re.compile(
    r"GET /api/(me|reviews|courses|courses/<course_id>/images/.*|activities.*|knowledge-packages.*)"
    r"|\w+ /api/workflows/<workflow_id>/(drafts|approve|edit|reject)"
)
# These make what they name if it does not exist, or name nothing that is anyone's.
NO_OWNER = {"PUT /api/courses/<course_id>", "GET /api/templates/<name>"}
NAMES_OUR_SKILL = "PUT /api/knowledge-packages/<package_id>"
CREDENTIAL = re.compile(r"ql_[\w-]{32}|whsec_|\$argon2|PRIVATE KEY")
SHEETS = {
    "roster": b"id,name\n1,One\n",
    "skills": b"id,name\nk9,Nine\n",
    "questions": b"question,a,b,answer\nWhich?,This,That,A\n",
    "past-responses": LOG,
}
FIELDS = {
    "name": "Name",
    "title": "Title",
    "definition": "Text.",
    "reason": "Because.",
    "course_id": "course",
    "skill_id": "k0",
    "score": 1,
    "count": 1,
    "minutes": 1,
    "question_ids": ["q0_0"],
    "revision": 1,
    "keep": "old",
    "starts_on": "2030-01-01",
    "entries": [],
    "decisions": [],
    "skill_ids": [],
    "answers": [],
    "late_accepted": True,
    "drafts": [{"id": "draft", "title": "Title"}],
    "questions": [{"id": "q0_0", "skill_id": "k1"}],
}


def request_for(rule, operation, ids):
    """A request that is valid, so that only its guard can refuse it."""
    path = re.sub(r"<(\w+)>", lambda match: ids[match[1]], rule.rule)
    if "multipart" in str(operation.doc):
        return path, {"files": {"file": ("sheet.csv", io.BytesIO(SHEETS[path.split("/")[4]]))}}
    fields = operation.body.fields if operation.body else {}
    given = FIELDS | {"confirm": ids["student_id"]}
    if rule.rule.endswith("/questions"):
        given["questions"] = [choice("new")]
    needed = [name for name, field in fields.items() if field.required or name == "drafts"]
    body = {name: given.get(name) for name in needed}
    if rule.rule.endswith("/<context_id>/class") and fields:
        body["class_id"] = "class"
    return path, {"json": body | ({"extra_attempts": 1} if "extra_attempts" in fields else {})}


def test_every_route_is_declared_with_its_roles(sqlite_site):
    app = sqlite_site.app
    views = {rule.rule: app.view_functions[rule.endpoint] for rule in app.url_map.iter_rules()}
    plain = {path for path, view in views.items() if not isinstance(view, Operation | ConsolePage)}
    assert plain == NEITHER_API_NOR_PAGE
    for method, rule, operation in operations(app):
        route = f"{method} {rule.rule}"
        if "student" in operation.roles and method != "GET":
            assert route in STUDENT_WRITES
        if "volunteer" in operation.roles:
            assert VOLUNTEERS_REACH.fullmatch(route), route


def test_every_route_refuses_strangers_wrong_roles_and_other_peoples_things(open_site, receiver):
    school, other = open_site.new_school(), open_site.new_school("Other")
    ours = furnish(school, receiver.url)
    outsiders = {
        "admin": [other.admin],
        "volunteer": other.users("volunteer"),
        # Also those of this school who have nothing to do with the class.
        "teacher": other.users("teacher") + school.users("teacher"),
        "student": other.users("student") + school.users("student"),
    }
    secrets = [MARK, *(id for id in ours.ids.values() if len(id) > 20)]
    faults = []

    def expect(client, allowed, **headers):
        path, options = request_for(rule, operation, ours.ids_for(rule))
        reply = client.call(method, path, headers=headers, **options)
        if reply.status_code not in allowed:
            faults.append((client.id, route, reply.status_code, reply.text[:150]))
        # A read-only token can make any GET, so none may give a way to write.
        if method == "GET" and (credential := CREDENTIAL.search(reply.text)):
            faults.append((client.id, route, credential[0]))
        return reply

    for method, rule, operation in operations(open_site.app):
        route = f"{method} {rule.rule}"
        for header in ("", "Bearer ql_wrong"):
            expect(school.admin, {401}, Authorization=header)
        for role, insider in ours.people.items():
            if role not in operation.roles:
                expect(insider, {403})
            elif route in NO_OWNER:
                continue
            elif rule.arguments:
                for outsider in outsiders[role]:
                    expect(outsider, {404, 422} if route == NAMES_OUR_SKILL else {404})
                if method == "GET":
                    expect(insider, {200})
            elif method == "GET":
                for outsider in outsiders[role]:
                    listed = expect(outsider, {200}).text
                    faults += [(outsider.id, route, one) for one in secrets if one in listed]
    assert not faults, "\n".join(map(str, faults))
