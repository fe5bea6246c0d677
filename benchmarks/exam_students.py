"""What a student's device sends in an exam: through the API, or as a browser on the console."""

import json
import random
import re
from html import unescape
from urllib.parse import urlencode

from benchmarks.load_generator import Connection, encode

COOKIE = re.compile(rb"set-cookie: (quizloop=[^;]*)", re.I)
LOCATION = re.compile(rb"location: (\S+)", re.I)
HIDDEN = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')


class Student:
    """`waits` collects the seconds that each kind of request took."""

    def __init__(self, port, secret, quiz_id, waits):
        self.connection, self.waits = Connection(port), waits
        self.secret, self.quiz_id = secret, quiz_id
        self.question_ids, self.picked = [], {}

    async def send(self, kind, request):
        reply = await self.connection.send(request)
        assert reply.status < 400, (kind, reply)
        self.waits[kind].append(reply.seconds)
        return reply

    def pick(self):
        """Answers the next question, and returns its id."""
        id = self.question_ids[len(self.picked) % len(self.question_ids)]
        self.picked[id] = random.choice("abc")
        return id

    def pick_the_rest(self):
        while len(self.picked) < len(self.question_ids):
            self.pick()


class ApiStudent(Student):
    async def start(self):
        start = encode(f"/api/quizzes/{self.quiz_id}/attempts", {}, self.secret)
        attempt = json.loads((await self.send("start", start)).body)
        self.url = f"/api/attempts/{attempt['id']}"
        self.question_ids = [question["id"] for question in attempt["questions"]]

    async def save(self):
        answers = self._answers([self.pick()])
        await self.send("save", encode(f"{self.url}/answers", answers, self.secret, "PUT"))

    async def hand_in(self):
        self.pick_the_rest()
        answers = self._answers(self.picked)
        await self.send("hand in", encode(f"{self.url}/submit", answers, self.secret))

    def _answers(self, ids):
        return {
            "answers": [{"question_id": id, "selected_option_id": self.picked[id]} for id in ids]
        }


class ConsoleStudent(Student):
    """Its secret is the cookie of a session. It has the page's scripts and styles already."""

    async def start(self):
        self.url = f"/study/quizzes/{self.quiz_id}"
        await self._open("rules page", self.url)
        await self._request("start", f"{self.url}/start", self.hidden)
        page = await self._open("quiz page", self.url)
        self.question_ids = re.findall(r'data-answer="([^"]+)"', page)
        [self.save_url] = re.findall(r'data-save="([^"]+)"', page)

    async def save(self):
        id = self.pick()
        fields = {"csrf_token": self.hidden["csrf_token"], "question": id, **self._answers([id])}
        reply = await self._request("save", self.save_url, fields)
        assert json.loads(reply.body)["saved"] == [id]

    async def hand_in(self):
        self.pick_the_rest()
        reply = await self._request("hand in", self.url, self.hidden | self._answers(self.picked))
        await self._request("result page", LOCATION.search(reply.head)[1].decode())

    def _answers(self, ids):
        return {f"answer/{id}": self.picked[id] for id in ids}

    async def _open(self, kind, url):
        """Keeps the hidden fields of the page's own form."""
        page = (await self._request(kind, url)).body.decode()
        form = page[page.index("<main") :]
        self.hidden = {name: unescape(value) for name, value in HIDDEN.findall(form)}
        return page

    async def _request(self, kind, url, fields=None):
        body = urlencode(fields or {})
        head = (
            f"{'POST' if fields else 'GET'} {url} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Cookie: {self.secret}\r\nContent-Length: {len(body)}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n\r\n"
        )
        reply = await self.send(kind, (head + body).encode())
        if renewed := COOKIE.search(reply.head):
            self.secret = renewed[1].decode()
        return reply
