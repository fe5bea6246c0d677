"""One organisation, and clients for its people."""

from dataclasses import dataclass
from functools import partialmethod
from itertools import count
from typing import Any

import requests
from requests.adapters import BaseAdapter
from requests.structures import CaseInsensitiveDict

from app.base.identity import tokens
from tests.support.servers import until


class InProcess(BaseAdapter):
    """Sends requests to Flask's test client instead of a server."""

    def __init__(self, app):
        self.app = app

    def send(self, request, **_):
        reply = self.app.test_client().open(
            request.path_url,
            method=request.method,
            headers=dict(request.headers),
            data=request.body,
        )
        response = requests.Response()
        response.status_code, response._content = reply.status_code, reply.data
        response.headers, response.request = CaseInsensitiveDict(reply.headers), request
        return response

    def close(self):
        pass


@dataclass
class Client:
    """Calls the API as one user.

    `get`, `post` and the like assert success and return the JSON body. `call` returns the whole
    response, whatever its status.
    """

    school: Any
    id: str
    token: str

    def call(self, method, path, json=None, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        with requests.Session() as http:
            http.trust_env = False
            if self.school.in_process:
                http.mount("http://", InProcess(self.school.site.app))
            url = self.school.site.url + path
            return http.request(method, url, json=json, headers=headers, timeout=60, **options)

    def ok(self, method, path, json=None, **options):
        reply = self.call(method, path, json, **options)
        assert reply.status_code < 300, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json() if reply.content else None

    get = partialmethod(ok, "GET")
    post = partialmethod(ok, "POST")
    put = partialmethod(ok, "PUT")
    patch = partialmethod(ok, "PATCH")
    delete = partialmethod(ok, "DELETE")

    def refused(self, status, method, path, json=None, **options):
        """Asserts that the response has this status, and returns its error."""
        reply = self.call(method, path, json, **options)
        assert reply.status_code == status, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json()["error"]

    def hand_in(self, quiz_id, answers, **fields):
        """Submits a new attempt, even if the answers repeat. Returns the body of the 202."""
        key = {"Idempotency-Key": f"test-{next(self.school.numbers)}"}
        body = {"quiz_id": quiz_id, "answers": answers, **fields}
        return self.post("/api/submissions", body, headers=key)

    def results(self, accepted):
        return self.get(accepted["urls"]["results"])

    def take(self, quiz_id, answers, **fields):
        """Submits an attempt, waits until it is processed, and returns its results."""
        accepted = self.hand_in(quiz_id, answers, **fields)
        self.school.wait_for(accepted["workflow_id"])
        return self.results(accepted)


class School:
    def __init__(self, site, organization_id, admin_token, in_process):
        self.site, self.id, self.in_process = site, organization_id, in_process
        self.admin = Client(self, "admin", admin_token)
        self.numbers = count(1)

    def users(self, role, how_many=1, **fields):
        ids = [f"{role}{next(self.numbers)}" for _ in range(how_many)]
        people = [{"id": id, "name": id.title(), "role": role, **fields} for id in ids]
        self.admin.post("/api/users", {"users": people})
        issued = self.admin.post("/api/tokens", {"user_ids": ids})["tokens"]
        return [Client(self, one["user_id"], one["token"]) for one in issued]

    def open_class(self, course=None, students=1, id="class", course_id="course", **fields):
        """Loads the course if one is given. Returns the class's teacher, and its students."""
        if course:
            self.admin.put(f"/api/courses/{course_id}", course)
        [teacher], pupils = self.users("teacher"), self.users("student", students, **fields)
        members = {"student_ids": [pupil.id for pupil in pupils], "teacher_ids": [teacher.id]}
        self.admin.put(f"/api/classes/{id}", {"name": id, "course_id": course_id, **members})
        return teacher, pupils

    def status(self, workflow_id):
        return self.admin.get(f"/api/workflows/{workflow_id}/status")

    def logs(self, workflow_id):
        return self.admin.get(f"/api/workflows/{workflow_id}/logs")["logs"]

    def wait_for(self, workflow_id, status="completed", seconds=60):
        def reached():
            report = self.status(workflow_id)
            ended = report["status"] in {"completed", "failed", "cancelled"} - {status}
            assert not ended, f"{report['status']}: {self.logs(workflow_id)[-1]}"
            return report if report["status"] == status else None

        return until(reached, f"{workflow_id} {status}", seconds)

    def count(self, table, where="1 = 1"):
        own = f"SELECT count(*) FROM {table} WHERE organization_id = :id AND {where}"
        return self.site.sql(own, id=self.id)[0][0]

    def settle(self, seconds=60):
        """Waits until no workflow of this school has work to do."""
        busy = "status IN ('pending', 'running', 'retrying')"
        until(lambda: not self.count("ops_workflows", busy), "the workflows", seconds, pause=0.03)

    def reading(self):
        return self.site.runtime.reading(self.id)

    def writing(self):
        return self.site.runtime.writing(self.id)


def link_for(school, user_id):
    with school.writing() as db:
        [issued] = tokens.issue(db, [user_id], 3600, tokens.Purpose.LOGIN_LINK)
    return f"/login/link/{issued.token}"


def client_of(school, user_id):
    [issued] = school.admin.post("/api/tokens", {"user_ids": [user_id]})["tokens"]
    return Client(school, user_id, issued["token"])
