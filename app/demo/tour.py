"""Submits one quiz over HTTP, as a student's app would, and shows what came of it."""

import json
import time
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from rich.console import Console
from rich.table import Table

from app.core.errors import OperatorError
from app.demo.exam import EXAM_ID
from app.demo.school import CLASS_ID, DemoSchool

SUBMISSION = {
    "quiz_id": "qz_8A3f9c",
    "class_id": CLASS_ID,
    "answers": [
        {"question_id": "q_111", "selected_option_id": "opt_111_a"},
        {"question_id": "q_222", "selected_option_id": "opt_222_c"},
    ],
}
TIMEOUT_SECONDS = 60


class Tour:
    def __init__(self, address: str, school: DemoSchool) -> None:
        self.address, self.school = address, school
        self.console = Console(highlight=False, soft_wrap=True)

    def submit_a_quiz(self) -> None:
        self._wait_until_idle()
        began = time.perf_counter()
        accepted = self._call("student", "/api/submissions", SUBMISSION)
        took = (time.perf_counter() - began) * 1000
        self.console.print(f"\n[bold]POST /api/submissions[/] answered 202 in {took:.0f} ms")
        self._wait_until_idle()
        for step in self._call("student", accepted["urls"]["status"])["steps"]:
            self.console.print(f"  {step['step_name']:<24} {step['status']}")
        self._show(self._call("student", accepted["urls"]["results"]))

    def show_logins(self) -> None:
        say = self.console.print
        say(f"\n[bold]Console[/]  {self.address}    [bold]API docs[/]  {self.address}/api/docs")
        logins = Table("Login", "Password", "API token", box=None)
        for role, password in self.school.passwords.items():
            logins.add_row(role, password, self.school.tokens[role])
        say(logins)
        say(
            f"\ncurl {self.address}/api/submissions -H 'Content-Type: application/json' \\\n"
            f"  -H 'Authorization: Bearer {self.school.tokens['student']}' \\\n"
            f"  -d '{json.dumps(SUBMISSION)}'",
            markup=False,
        )

    def show_what_to_try(self) -> None:
        say, password = self.console.print, self.school.passwords["student"]
        say(f"\n[bold]Try it[/]  Sign in as [bold]student[/], with the password {password}")
        say(f"  Sit a timed maths exam    {self.address}/study/quizzes/{EXAM_ID}")
        say(f"  Press Start practising    {self.address}/study")
        say("Then sign out, and in again as [bold]teacher[/]")
        say(f"  See the class's mastery   {self.address}/classes/{CLASS_ID}")

    def _show(self, results: dict[str, Any]) -> None:
        say, names = self.console.print, self.school.skill_names
        say(f"\n[bold]Score[/]           {results['score']:g} / {results['max_score']:g}")
        for update in results["mastery_updates"]:
            change = f"{update['before']:.2f} -> {update['after']:.2f}"
            say(f"[bold]Mastery[/]         {names[update['skill_id']]}: {change}")
        for gap in results["gaps"]:
            label = "Root gap" if gap["is_root"] else "Gap"
            blocks = ", ".join(names[skill_id] for skill_id in gap["blocks"])
            about = f"{names[gap['skill_id']]}: {gap['mastery']:.2f}"
            say(f"[bold]{label:<16}[/]{about}" + (f", which blocks {blocks}" if blocks else ""))
        if recommendation := results["recommendation"]:
            say(f"[bold]Recommendation[/]  {recommendation['title']} ({recommendation['type']})")
            say(f"{'':<16}{recommendation['reason']}")

    def _wait_until_idle(self) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        busy = "/api/workflows?type=evidence_processing&limit=1&status="
        while any(self._call("admin", busy + status)["total"] for status in ("pending", "running")):
            if time.monotonic() > deadline:
                raise OperatorError("The demo's submissions were not processed in time.")
            time.sleep(0.05)

    def _call(self, role: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self.school.tokens[role]}"}
        request = Request(self.address + path, body and json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({})).open(request) as reply:
            return json.load(reply)
