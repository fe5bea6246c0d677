"""What the application leaves to its web server, under `serve` and under `web`."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import quote

import psutil
import pytest

from app.hosting.ports import allow_many_connections
from tests.attempts.exams import answers, asked, start, timed_exam, url
from tests.support.servers import listens, until
from tests.support.site import QUIZLOOP


@pytest.mark.parametrize("role", ["serve", "web"])
def test_both_servers_carry_requests_alike(new_site, redis, role):
    site = new_site(REDIS_URL=redis.url)
    process = site.start(role, *(["--workers", "1"] if role == "web" else []))
    admin, id = site.new_school().admin, "lớp 6A%41?+"
    people = json.dumps({"users": [{"id": id, "name": "N", "role": "student"}]}).encode()

    admin.post("/api/users", data=iter([people[:9], people[9:]]))
    assert admin.get(f"/api/users/{quote(id)}")["id"] == id
    assert admin.call("HEAD", "/api/me").content == b""
    assert admin.refused(404, "GET", "/api/users/%ff%00")["code"] == "not_found"
    assert admin.refused(413, "POST", "/api/tokens", data=b" " * 20_000_000)["code"] == "too_large"
    assert admin.refused(413, "POST", "/api/tokens", data=iter([b"[" * 2_000_000]))

    with closing(HTTPConnection("127.0.0.1", site.port)) as kept:
        for size in (10, 500_000):
            body = json.dumps({"user_ids": [id]}).ljust(size)
            kept.request("POST", "/api/tokens", body, {"Authorization": f"Bearer {admin.token}"})
            with kept.getresponse() as reply:
                assert (len(json.load(reply)["tokens"]), reply.will_close) == (1, False)

    spelled = admin.call("GET", "/api/me", headers={"X_Request_Id": "a", "User-Agent": "é"})
    assert (spelled.status_code, spelled.headers["X-Request-Id"] == "a") == (200, False)
    with ExitStack() as uploads:
        for _ in range(100):
            uploads.enter_context(begin(admin, "POST /login", "Content-Length: 999", b"name="))
        assert admin.get("/healthz")

    renamed, chunked = people.replace(b"N", b"M"), "Transfer-Encoding: chunked"
    break_off(admin, "POST /api/users", "Content-Length: 999", renamed)
    break_off(admin, "POST /api/evolution/runs", chunked, b"")
    break_off(admin, "PUT /api/courses/half", chunked, b"b\r\ntitle: Half\r\n")
    admin.put("/api/courses/whole", data=iter([b"title: ", b"Whole"]))
    assert [course["id"] for course in admin.get("/api/courses")["items"]] == ["whole"]
    second = site.cli(role, "--port", site.port, check=False, timeout=60)
    assert second.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{site.port}" in second.stderr
    assert admin.get(f"/api/users/{quote(id)}")["name"] == "N"
    assert admin.get("/api/workflows")["items"] == []
    assert '"level":"error"' not in site.log.read_text()

    family = psutil.Process(process.pid).children()
    process.kill()
    until(lambda: not listens(site.port), "the port's release")
    until(lambda: not any(map(is_alive, family)), "the orphans' end")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def break_off(*request):
    with begin(*request):
        pass


@contextmanager
def begin(client, route, framing, begun):
    """Sends the start of a body, once the server is reading it, and hangs up at the end."""
    head = f"{route} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {client.token}\r\n{framing}"
    with socket.create_connection(("127.0.0.1", client.school.site.port), timeout=30) as line:
        line.sendall(f"{head}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in line.recv(1000)
        line.sendall(begun)
        yield


def test_an_exam_goes_on_while_every_thread_is_busy(new_site):
    site = new_site("postgres", QUIZLOOP_WEB_THREADS=1)
    site.start("serve")
    school = site.new_school()
    _, [student] = school.open_class(timed_exam())
    attempt = start(student)
    waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor(1) as pool, site.runtime.database.writer.begin() as db:
        db.exec_driver_sql("LOCK lti_platforms")
        stuck = pool.submit(school.admin.get, "/api/lti/platforms")
        until(lambda: site.sql(f"{waiting} AND query LIKE '%ORDER BY lti_platforms.%'"))
        given = answers(**{asked(attempt)[0]: "a"})
        assert len(student.put(url(attempt, "/answers"), given)["answers"]) == 1
        assert student.post(url(attempt, "/submit"), {})["status"] == "accepted"
        assert not stuck.done()


def test_there_is_a_connection_for_each_student_of_a_large_exam(new_site):
    site = new_site()
    allow_many_connections()
    limited = ("sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh", *QUIZLOOP)
    site.start("serve", program=limited)
    with ExitStack() as stack:
        for _ in range(950):
            kept = stack.enter_context(closing(HTTPConnection("127.0.0.1", site.port, timeout=30)))
            kept.request("GET", "/healthz")
            with kept.getresponse() as reply:
                assert (reply.status, bool(reply.read())) == (200, True)
