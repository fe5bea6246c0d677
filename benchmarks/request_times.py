"""Times every HTTP request that this process sends to a site, whoever sends it."""

from collections import defaultdict
from contextlib import contextmanager, suppress
from unittest.mock import patch
from urllib.parse import urlsplit

from requests.adapters import HTTPAdapter
from werkzeug.exceptions import HTTPException

from benchmarks.timing import timed


def routes_of(site):
    """Each is like "GET /api/users/<user_id>"."""
    return {
        f"{method} {rule.rule}"
        for rule in site.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def route_of(site, method, url):
    with suppress(HTTPException):
        rule, _ = site.app.url_map.bind("").match(urlsplit(url).path, method, return_rule=True)
        return f"{method} {rule.rule}"


@contextmanager
def request_times(site):
    """Yields the seconds that each request took, by route. A refused request is left out."""
    times, send = defaultdict(list), HTTPAdapter.send

    def whole_reply(adapter, request, **options):
        reply = send(adapter, request, **options)
        return reply, reply.content

    def timed_send(adapter, request, **options):
        (reply, _), took = timed(whole_reply, adapter, request, **options)
        to_sign_in = reply.headers.get("Location", "").startswith("/login?")
        if request.url.startswith(site.url) and reply.ok and not to_sign_in:
            times[route_of(site, request.method, request.url)].append(took)
        return reply

    with patch.object(HTTPAdapter, "send", timed_send):
        yield times
