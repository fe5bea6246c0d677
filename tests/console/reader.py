"""The console without a browser: quick, and in this process, so that its SQL can be counted."""

import requests
from lxml import html
from werkzeug import Client, Request, Response

PASSWORD = "correct horse"


def credentials(client):
    """Gives the user a password, and returns what the login form takes."""
    client.school.admin.patch(f"/api/users/{client.id}", {"password": PASSWORD})
    return {"login": client.id, "password": PASSWORD, "school": client.school.id}


def forwarding_to(site):
    @Request.application
    def forward(request):
        sent = {"data": request.get_data(), "headers": dict(request.headers), "timeout": 60}
        with requests.Session() as http:
            http.trust_env = False
            url = site.url + request.full_path
            reply = http.request(request.method, url, allow_redirects=False, **sent)
        return Response(reply.content, reply.status_code, list(reply.raw.headers.items()))

    return forward


class Reader:
    """Keeps cookies, follows redirects and sends the CSRF token. A reply has its `page` parsed.

    `served` goes to the running server instead. A workflow that is started from this process
    waits some seconds for the reconciler.
    """

    def __init__(self, site, served=False):
        self.http = Client(forwarding_to(site)) if served else site.app.test_client()

    @classmethod
    def signed_in(cls, client, served=False):
        reader = cls(client.school.site, served)
        reader.post("/login", credentials(client), status=303, follow_redirects=False)
        return reader

    def get(self, path, status=200, **options):
        return self.open("GET", path, status, **options)

    def post(self, path, fields=None, status=200, **options):
        [token] = self.get("/login").page.xpath("//input[@name='csrf_token']/@value")
        return self.open(
            "POST", path, status, data={"csrf_token": token, **(fields or {})}, **options
        )

    def open(self, method, path, status, **options):
        """A status of None accepts any."""
        reply = self.http.open(path, method=method, **{"follow_redirects": True, **options})
        if reply.mimetype == "text/html" and reply.data:
            reply.page = html.fromstring(reply.text)
            reply.words = " ".join(reply.page.text_content().split())
        said = getattr(reply, "words", "")
        assert status in (None, reply.status_code), f"{path}: {reply.status} {said}"
        return reply
