"""A scripted LMS that takes scores, and is as strict about them as Moodle and Canvas together."""

import threading
from datetime import datetime

from flask import request
from werkzeug.serving import make_server

from tests.support.lms import GRADE_SCOPE, Lms, Quiet


class GradingLms(Lms):
    def __init__(self, school):
        # The latest score by (line item, user id), and all that were taken, in order.
        self.cells, self.taken = {}, []
        # Called with each score first. What it returns, if anything, is the reply.
        self.intercept = lambda score: None
        self._lock = threading.Lock()
        super().__init__(school)

    def shows(self, user_id, item="quiz0"):
        return self.cells.get((item, user_id), {}).get("scoreGiven")

    def stop(self):
        """From now on, connections are refused."""
        self._server.shutdown()
        self._server.server_close()

    def start(self):
        port = self._server.port
        self._server = make_server(
            "127.0.0.1", port, self.app, threaded=True, request_handler=Quiet
        )
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _add_routes(self):
        super()._add_routes()
        self.app.post("/lineitems/<item>/scores")(self._score)

    def _score(self, item):
        self.require_scope(f"{GRADE_SCOPE}score")
        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        assert request.args["type_id"] == "1"
        score = request.get_json()
        if reply := self.intercept(score):
            return reply
        if "scoreGiven" in score and not score["scoreMaximum"] > 0:
            return {"errors": {"message": "No maximum"}}, 422
        with self._lock:
            before = self.cells.get((item, score["userId"]))
            if before and _seconds(before) >= _seconds(score):
                return {"reason": "An earlier timestamp"}, 409
            self.cells[item, score["userId"]] = score
            self.taken.append(score)
        return "", 204


def _seconds(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())
