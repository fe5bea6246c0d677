"""The console without a browser: quick, and in this process, so that its SQL can be counted."""

from lxml import html

PASSWORD = "correct horse"


def credentials(client):
    """Gives the user a password, and returns what the login form takes."""
    client.school.admin.patch(f"/api/users/{client.id}", {"password": PASSWORD})
    return {"login": client.id, "password": PASSWORD, "school": client.school.id}


class Reader:
    """Keeps cookies, follows redirects and sends the CSRF token. A reply has its `page` parsed."""

    def __init__(self, site):
        self.http = site.app.test_client()

    @classmethod
    def signed_in(cls, client):
        reader = cls(client.school.site)
        reader.post("/login", credentials(client), status=303, follow_redirects=False)
        return reader

    def get(self, path, status=200, **options):
        return self._open("GET", path, status, **options)

    def post(self, path, fields=None, status=200, **options):
        [token] = self.get("/login").page.xpath("//input[@name='csrf_token']/@value")
        return self._open(
            "POST", path, status, data={"csrf_token": token, **(fields or {})}, **options
        )

    def _open(self, method, path, status, **options):
        reply = self.http.open(path, method=method, **{"follow_redirects": True, **options})
        if reply.mimetype == "text/html" and reply.data:
            reply.page = html.fromstring(reply.text)
            reply.words = " ".join(reply.page.text_content().split())
        assert reply.status_code == status, f"{path}: {reply.status} {getattr(reply, 'words', '')}"
        return reply
