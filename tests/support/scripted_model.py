"""An OpenAI-compatible server on a local port that answers from a script."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from app.base.llm.client import Model
from app.base.llm.prompting import BUILT_IN, instructions
from app.base.llm.settings import LlmSettings

API_KEY = "sk-scripted-0123456789abcdef"
TRUE_NAME = "scripted-2027-01"


@dataclass
class Raw:
    """A response as it goes over the wire. `hold` keeps it back until that event is set."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    hold: threading.Event | None = None
    trickle: bool = False


@dataclass
class Request:
    body: dict
    headers: dict
    path: str

    @property
    def prompt(self):
        if named := self.body.get("response_format", {}).get("json_schema"):
            return named["name"]
        text = self.body["messages"][0]["content"]
        names = (path.stem for path in BUILT_IN.glob("*.md"))
        return next(name for name in names if text.startswith(instructions(name, "")))

    @property
    def material(self):
        return json.loads(self.body["messages"][-1]["content"].rpartition("\n")[2])

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")

    @property
    def limit(self):
        return self.body.get("max_tokens") or self.body["max_completion_tokens"]

    @property
    def prompt_tokens(self):
        return sum(len(message["content"]) for message in self.body["messages"]) // 4


def completion(content, finish_reason="stop", refusal=None, **options):
    text = json.dumps(content) if isinstance(content, dict | list) else content
    message = {"role": "assistant", "content": text, "refusal": refusal}
    body = {
        "model": TRUE_NAME,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 120, "completion_tokens": 30},
    }
    return Raw(body, **options)


def error(status, message="Something went wrong.", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Raw({"error": {"message": message, "code": code}}, status, headers)


class ScriptedServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.calls = []
        # A provider's rules: a function that returns a `Raw` for a request that it rejects.
        self.habit = lambda request: None
        self.closing = threading.Event()
        self._script = defaultdict(deque)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def on(self, prompt, *replies):
        """Each reply is a document, a `Raw`, or a function of the material. The last repeats."""
        self._script[prompt] = deque(replies)

    def asked(self, prompt):
        return [request.material for request in self.requests if request.prompt == prompt]

    @property
    def variables(self):
        return {
            "QUIZLOOP_LLM_BASE_URL": self.url,
            "QUIZLOOP_LLM_MODEL": "scripted",
            "QUIZLOOP_LLM_API_KEY": API_KEY,
        }

    def model(self, role, **settings):
        given = {"llm_base_url": self.url, "llm_model": "scripted", "llm_api_key": API_KEY}
        chosen = LlmSettings(**given | settings)
        return Model(role, chosen.endpoint(role), chosen, self.calls.append)

    def reply_to(self, request):
        self.requests.append(request)
        if rejection := self.habit(request):
            return rejection
        replies = self._script[request.prompt]
        if not replies:
            return error(400, f"The script has no reply to {request.prompt}.")
        reply = replies.popleft() if len(replies) > 1 else replies[0]
        reply = reply(request.material) if callable(reply) else reply
        return reply if isinstance(reply, Raw) else completion(reply)


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Request(body, headers, self.path))
        while reply.hold and not reply.hold.wait(0.05) and not self.server.closing.is_set():
            pass
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            while reply.trickle and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            raw = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.wfile.write(raw)

    def log_message(self, *_):
        pass
