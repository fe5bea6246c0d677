"""Each role as a supervisor meets it: what it logs, and how it stops."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import requests

from app.hosting.scaled import MOST_ENDS_IN_A_MINUTE
from tests.support.courses import ladder, picks
from tests.support.receiver import DRIP, Receiver
from tests.support.servers import free_port, listens, until
from tests.support.site import QUIZLOOP


def log_lines(site):
    return [json.loads(line) for line in site.log.read_text().splitlines()]


def flower(port, path, **options):
    with requests.Session() as http:
        http.trust_env = False
        return http.get(f"http://127.0.0.1:{port}{path}", timeout=20, **options)


def takes_new_requests(site):
    """A server that is stopping refuses a new connection, or leaves it unanswered."""
    with requests.Session() as http, suppress(requests.ConnectionError, requests.Timeout):
        http.trust_env = False
        return http.get(f"http://127.0.0.1:{site.port}/healthz", timeout=1).ok
    return False


def test_the_scaled_roles_log_json_show_their_tasks_in_flower_and_stop_cleanly(new_site, redis):
    site, port = new_site("postgres", REDIS_URL=redis.url, QUIZLOOP_LOG_LEVEL="debug"), free_port()
    roles = [site.start("flower", "--port", str(port))]
    until(lambda: listens(port), "Flower")
    for role in (["beat"], ["worker", "--concurrency", "1"], ["web", "--workers", "1"]):
        site.env["QUIZLOOP_HEARTBEAT_FILE"] = role[0]
        roles.append(site.start(*role))
    login = ("operator", (site.folder / "flower_password").read_text())
    until(lambda: "grading" in flower(port, "/workers?json=1", auth=login).text, "its workers")
    school = site.new_school()
    _, [student] = school.open_class(ladder())
    workflow_id = student.take("quiz0", picks(0, "ab"))["workflow_id"]

    def task(step):
        reply = flower(port, f"/api/task/info/{step['task_id']}", auth=login)
        return reply.ok and reply.json()["name"]

    names = [until(lambda s=s: task(s), "a task") for s in school.status(workflow_id)["steps"]]
    steps = ("grade", "evidence", "mastery", "diagnose", "recommend")
    assert names == [f"post_quiz.{step}" for step in steps]
    assert [flower(port, path).status_code for path in ("/", "/api/tasks")] == [401, 401]
    assert not flower(port, "/metrics").ok

    until(lambda: all((site.folder / role).exists() for role in ("beat", "worker")), "heartbeats")

    for role in roles:
        os.killpg(role.pid, signal.SIGTERM)
    assert [role.wait(60) for role in roles] == [0] * 4
    lines = log_lines(site)
    assert {"celery", "app"} <= {line["logger"].split(".")[0] for line in lines}
    assert [line for line in lines if line["level"] in ("error", "critical")] == []
    [request] = [line for line in lines if line.get("workflow_id") == workflow_id]
    assert (request["status"], request["request_id"][:4]) == (202, "req_")
    assert [line["task"] for line in lines if line.get("workflow_ids") == [workflow_id]] == names
    for secret in (student.token, login[1], site.env["QUIZLOOP_SECRET_KEY"]):
        assert secret not in site.log.read_text()


@pytest.mark.parametrize("role", ["serve", "web"])
def test_a_request_that_has_begun_is_answered_before_the_exit(new_site, redis, role):
    site = new_site(REDIS_URL=redis.url)
    process = site.start(role, *(["--workers", "1"] if role == "web" else []))
    school = site.new_school()
    _, [student] = school.open_class(ladder())
    body = json.dumps({"quiz_id": "quiz0", "answers": picks(0, "a")})
    head = f"POST /api/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {student.token}\r\n"
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as line:
        line.sendall(f"{head}Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in line.recv(1000)
        process.terminate()
        until(lambda: not takes_new_requests(site), "the start of the shutdown")
        line.sendall(body.encode())
        assert b" 202 " in line.recv(1000)
    assert (process.wait(60), school.count("lrn_submissions")) == (0, 1)
    assert {line["level"] for line in log_lines(site)} == {"info"}
    assert not any("request_id" in line for line in log_lines(site))


@pytest.mark.parametrize("role", ["serve", "worker"])
def test_a_call_that_hangs_does_not_keep_a_role_from_stopping(request, new_site, redis, role):
    site = new_site(
        REDIS_URL=redis.url,
        QUIZLOOP_SHUTDOWN_SECONDS=1,
        QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1",
        QUIZLOOP_WEBHOOK_TIMEOUT_SECONDS=600,
    )
    process = site.start(role, *(["--queues", "webhooks"] if role == "worker" else []))
    school, receiver = site.new_school(in_process=role == "worker"), Receiver(DRIP)
    request.addfinalizer(receiver.close)
    school.admin.post(receiver.subscribe(school) + "/ping")
    until(lambda: receiver.calls, "the call")
    process.terminate()
    assert process.wait(60) == 0
    assert school.count("ops_webhook_deliveries", "status = 'pending'") == 1


def test_web_says_which_free_port_it_took(new_site, redis):
    site = new_site(REDIS_URL=redis.url)
    command = [*QUIZLOOP, "web", "--port", "0", "--workers", "2"]
    output = {"stderr": subprocess.PIPE, "start_new_session": True}
    site.processes.append(web := subprocess.Popen(command, env=site.env, cwd=site.folder, **output))
    with web.stderr as log:
        port = int(json.loads(log.readline())["message"].rstrip(".").rpartition(":")[2])
        assert port
        until(lambda: listens(port), "the port that it named")


def test_web_processes_that_cannot_start_say_why_in_json_and_end_the_role(new_site, redis):
    site = new_site(REDIS_URL=f"rediss://127.0.0.1:{redis.port}?ssl_cert_reqs=maybe")
    ended = site.cli("web", "--port", site.port, "--workers", 1, check=False, timeout=60)
    lines = [json.loads(line) for line in ended.stderr.splitlines()]
    assert ended.returncode == 1
    assert any("ssl_cert_reqs must be" in line.get("trace", "") for line in lines)


@pytest.mark.parametrize(
    ("failure", "cause"), [("error", "OSError: The disk is too slow."), ("killed", "were killed")]
)
def test_web_ends_with_the_cause_however_long_a_start_takes_to_fail(new_site, failure, cause):
    site = new_site(migrate=False, REDIS_URL=f"redis://127.0.0.1:{free_port()}", FAILURE=failure)
    command = [sys.executable, "-m", "tests.hosting.slow_to_fail", "web", "--workers", "1"]
    ended = subprocess.run(
        [*command, "--port", "0"], env=site.env, cwd=site.folder, capture_output=True, timeout=120
    )
    last = json.loads(ended.stderr.splitlines()[-1])
    assert (ended.returncode, last["level"]) == (1, "error")
    assert cause in last["message"]


def test_a_worker_that_ends_is_started_again_unless_it_keeps_ending(new_site, redis):
    site = new_site("postgres", REDIS_URL=redis.url)
    role = site.start("worker", "--queues", "grading", "--concurrency", "1")
    school, killed = site.new_school(in_process=True), set()
    _, [student] = school.open_class(ladder())

    def kill_the_worker():
        [worker] = until(lambda: set(psutil.Process(role.pid).children()) - killed)
        killed.add(worker)
        worker.kill()

    student.take("quiz0", picks(0, "aabb"))
    kill_the_worker()
    until(lambda: "started again" in site.log.read_text())
    assert student.take("quiz0", picks(0, "aaaa"))["score"] == 4
    for _ in range(MOST_ENDS_IN_A_MINUTE - 1):
        kill_the_worker()
    assert role.wait(30) == 1
