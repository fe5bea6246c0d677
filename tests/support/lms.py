"""A small LTI 1.3 platform on loopback. The site must allow its host as a private one."""

import json
import secrets
import threading
import time
from functools import cache
from html import escape
from urllib.parse import urlencode

import requests
from flask import Flask, abort, request
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from werkzeug.serving import WSGIRequestHandler, make_server

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
GRADE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ROLES = "http://purl.imsglobal.org/vocab/lis/v2/"
INSTRUCTOR, LEARNER = f"{ROLES}membership#Instructor", f"{ROLES}membership#Learner"


@cache
def key_named(name):
    return RSAKey.generate_key(2048, {"kid": name})


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Lms:
    """It is at `localhost`, so for a browser it is another site than quizloop at 127.0.0.1."""

    def __init__(self, school):
        self.school, self.app = school, Flask("lms")
        self.client_id, self.deployment_id = secrets.token_hex(8), "1"
        self.key = key_named("first")
        # By user id, in the form of Names and Roles. `enrol` adds to it.
        self.members, self.page_size = {}, 2
        self.paths_called, self.content_items, self.registration = [], [], None
        self._messages, self._scopes_by_token = {}, {}
        self._add_routes()
        self._server = make_server("127.0.0.1", 0, self.app, threaded=True, request_handler=Quiet)
        self.url = f"http://localhost:{self._server.port}"
        # Keys are cached by their address, and an earlier test may have had the same port.
        self._jwks_url = f"{self.url}/jwks?client={self.client_id}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()

    def details(self):
        """What an admin enters to register it by hand."""
        return {
            "name": "Our LMS",
            "issuer": self.url,
            "client_id": self.client_id,
            "deployment_ids": [self.deployment_id],
            "authorization_url": f"{self.url}/authorize",
            "token_url": f"{self.url}/token",
            "jwks_url": self._jwks_url,
            "offers_school_courses": True,
        }

    def register(self, **changes):
        self.id = self.school.admin.post("/api/lti/platforms", self.details() | changes)["id"]
        return self

    def enrol(self, user_id, name=None, roles=(LEARNER,), **more):
        named = {"name": name} if name else {}
        self.members[user_id] = {"user_id": user_id, "roles": list(roles), **named, **more}

    def resource_link(self, user_id, custom=None, link_id="link", context="c1"):
        """The claims of a launch. `custom` is that of a content item, like {"quiz_id": "q"}."""
        return self._claims(user_id, context, "LtiResourceLinkRequest") | {
            f"{LTI}resource_link": {"id": link_id},
            f"{LTI}custom": custom or {},
            GRADES: {
                "scope": [f"{GRADE_SCOPE}score", f"{GRADE_SCOPE}lineitem"],
                "lineitems": f"{self.url}/lineitems?type_id=1",
                "lineitem": f"{self.url}/lineitems/{link_id}?type_id=1",
            },
        }

    def deep_link(self, user_id, context="c1"):
        """The claims of a request to choose content."""
        return self._claims(user_id, context, "LtiDeepLinkingRequest") | {
            f"{DEEP_LINKING}deep_linking_settings": {
                "deep_link_return_url": f"{self.url}/chosen",
                "accept_types": ["ltiResourceLink"],
                "data": "opaque",
            }
        }

    def login_query(self, claims):
        self._messages[hint := secrets.token_hex(8)] = claims
        return {
            "iss": self.url,
            "client_id": self.client_id,
            "login_hint": "someone",
            "lti_message_hint": hint,
            "target_link_uri": f"{self.school.site.url}/lti/launch",
        }

    def page_with(self, claims):
        """The address of a page of the LMS that launches in a frame."""
        return f"{self.url}/page?{urlencode(self.login_query(claims))}"

    def signed(self, claims):
        return jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims, self.key)

    def answer(self, query):
        """The form that the browser posts to the tool, for an authentication request."""
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        assert (fixed | {"client_id": self.client_id}).items() <= dict(query).items()
        claims = {"nonce": query["nonce"], **self._messages.pop(query["lti_message_hint"])}
        return {"state": query["state"], "id_token": self.signed(claims)}

    def from_tool(self, token):
        """The claims of a token that the tool signed."""
        with requests.Session() as http:
            http.trust_env = False
            if self.school.in_process:
                key_set = self.school.site.app.test_client().get("/lti/jwks").json
            else:
                key_set = http.get(f"{self.school.site.url}/lti/jwks", timeout=30).json()
        claims = jwt.decode(token, KeySet.import_key_set(key_set), ["RS256"]).claims
        assert claims["iss"] == self.client_id
        assert claims["iat"] <= time.time() < claims["exp"]
        return claims

    def require_scope(self, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if scope not in self._scopes_by_token.get(token, ()):
            abort(401)

    def revoke_tokens(self):
        self._scopes_by_token.clear()

    def _claims(self, user_id, context, message_type):
        member, at = self.members[user_id], int(time.time())
        return {
            "iss": self.url,
            "aud": self.client_id,
            "sub": user_id,
            "iat": at,
            "exp": at + 300,
            **{name: member[name] for name in ("name", "email") if name in member},
            f"{LTI}message_type": message_type,
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": self.deployment_id,
            f"{LTI}roles": member["roles"],
            f"{LTI}lis": {"person_sourcedid": member.get("lis_person_sourcedid", "")},
            f"{LTI}context": {"id": context, "title": f"Maths {context}"},
            ROSTER: {"context_memberships_url": f"{self.url}/members/{context}"},
        }

    def _add_routes(self):
        self.app.before_request(lambda: self.paths_called.append(request.path))
        for name in ("jwks", "page", "authorize", "configuration", "members/<context>"):
            self.app.get(f"/{name}")(getattr(self, f"_{name.partition('/')[0]}"))
        for name in ("token", "chosen", "registrations"):
            self.app.post(f"/{name}")(getattr(self, f"_{name}"))
        self.app.get("/favicon.ico")(lambda: ("", 204))

    def _jwks(self):
        return KeySet([self.key]).as_dict(private=False)

    def _page(self):
        form = _posting(f"{self.school.site.url}/lti/login", request.args, target="tool")
        return f'<iframe name="tool" style="width: 100%; height: 95vh"></iframe>{form}'

    def _authorize(self):
        return _posting(request.args["redirect_uri"], self.answer(request.args))

    def _token(self):
        claims = self.from_tool(request.form["client_assertion"])
        assert (claims["sub"], claims["aud"]) == (self.client_id, f"{self.url}/token")
        self._scopes_by_token[token := secrets.token_hex(8)] = request.form["scope"].split()
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def _members(self, context):
        self.require_scope(ROSTER_SCOPE)
        start, members = int(request.args.get("from", 0)), list(self.members.values())
        end = start + self.page_size
        more = {"Link": f'<{request.base_url}?from={end}>; rel="next"'} if members[end:] else {}
        return {"context": {"id": context}, "members": members[start:end]}, more

    def _chosen(self):
        claims = self.from_tool(request.form["JWT"])
        assert (claims["aud"], claims[f"{DEEP_LINKING}data"]) == (self.url, "opaque")
        self.content_items += claims[f"{DEEP_LINKING}content_items"]
        return "<h1>Added</h1>"

    def _configuration(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": self._jwks_url,
            "registration_endpoint": f"{self.url}/registrations",
        }

    def _registrations(self):
        if request.headers.get("Authorization") != "Bearer welcome":
            abort(401)
        self.registration = json.loads(request.data)
        return {"client_id": self.client_id, TOOL: {"deployment_id": self.deployment_id}}


def _posting(url, fields, target="_self"):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    form = f'<form method="post" action="{url}" target="{target}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"
