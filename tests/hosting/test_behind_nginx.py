"""Both servers behind two real proxies."""

import re
import socket
import ssl
from contextlib import ExitStack, closing
from http.client import HTTPSConnection
from urllib.parse import urlencode

import psutil
import pytest

from tests.hosting import nginx
from tests.support.servers import until

STALLED = 100


@pytest.mark.skipif(not nginx.PROGRAM, reason="needs nginx")
@pytest.mark.parametrize("role", ["serve", "web"])
def test_it_knows_the_scheme_and_the_client_and_outlasts_stalled_bodies(
    new_site, redis, tmp_path, role
):
    site = new_site(REDIS_URL=redis.url, QUIZLOOP_TRUSTED_PROXIES=2)
    site.start(role, *(["--workers", "1"] if role == "web" else []))
    with ExitStack() as stack:
        proxies = stack.enter_context(closing(nginx.TwoProxies(tmp_path, site.port)))
        trust = ssl.create_default_context(cafile=proxies.certificate)

        def call(method, path, body=None, headers=None, source="127.0.0.1"):
            options = {"context": trust, "timeout": 30, "source_address": (source, 0)}
            with closing(HTTPSConnection("127.0.0.1", proxies.port, **options)) as line:
                line.request(method, path, body, headers or {})
                reply = line.getresponse()
                return reply, reply.read().decode()

        reply, page = call("GET", "/login")
        cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
        assert "Secure" in attributes

        def addresses_after_a_wrong_password(source, claimed):
            token = re.search(r'name="csrf_token" value="([^"]+)"', page)[1]
            form = urlencode({"csrf_token": token, "login": "nobody", "password": "wrong"})
            headers = {"Cookie": cookie, "Content-Type": "application/x-www-form-urlencoded"}
            headers["Referer"] = f"https://127.0.0.1:{proxies.port}/login"
            assert call("POST", "/login", form, headers | claimed, source)[0].status == 422
            return len(set(site.sql("SELECT address FROM iam_login_tries")))

        assert addresses_after_a_wrong_password("127.0.0.2", {}) == 1
        for name in ("X-Forwarded-For", "X_Forwarded_For"):
            assert addresses_after_a_wrong_password("127.0.0.2", {name: "203.0.113.9"}) == 1
        assert addresses_after_a_wrong_password("127.0.0.3", {}) == 2

        for _ in range(STALLED):
            plain = socket.create_connection(("127.0.0.1", proxies.port), timeout=30)
            line = stack.enter_context(trust.wrap_socket(plain, server_hostname="127.0.0.1"))
            line.sendall(b"POST /login HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\nlogin=")

        def passed_on():
            lines = psutil.Process(proxies.process.pid).net_connections()
            return sum(1 for one in lines if one.raddr and one.raddr.port == site.port)

        until(lambda: passed_on() >= STALLED, "the stalled requests")
        assert call("GET", "/healthz")[0].status == 200
