"""Times every route, page, form, command and workflow, through real servers, in any size of school.

It lists what it did not reach, and prints the peak memory and the weight of the quiz page.
"""

import argparse
import logging
import re
import subprocess
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from app.base.workflows.definition import workflow_types
from app.base.workflows.models import Workflow
from benchmarks import command_scenarios, grown_school, write_scenarios
from benchmarks.direct_posts import post_directly
from benchmarks.examples import LOG, Examples
from benchmarks.form_scenarios import send_forms
from benchmarks.installation import running_site, signed_in, vacuum
from benchmarks.request_times import request_times, routes_of
from benchmarks.timing import peak_megabytes, process_tree, seconds, timed
from tests.console.reader import PASSWORD, credentials
from tests.lms_grades.gradebook import GradingLms
from tests.suggestions.bank import propose_well, raw_course
from tests.support.classroom import behave
from tests.support.identity_provider import IdentityProvider
from tests.support.receiver import Receiver
from tests.support.scripted_model import ScriptedServer
from tests.support.servers import chromium_program
from tests.support.site import QUIZLOOP

READS_EACH = 3
# A read that takes longer than this is not repeated.
SLOW_READ_SECONDS = 2
# These need a browser that is part of the way through signing in.
OPENED_ELSEWHERE = "<launch_id>|<secret>|^/login/sign-on/"
SETTINGS = {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "localhost,127.0.0.1"}


class Run:
    """One run, and what it has measured so far. Each time is in seconds."""

    def __init__(self, grown, top):
        self.grown, self.site, self.top = grown, grown.school.site, top
        self.workflows, self.commands, self.peaks = {}, {}, {}

    def report(self, title, times):
        print(f"\n{len(times)} {title}: median {median(times.values()) * 1000:,.0f} ms")
        for name in sorted(times, key=times.get, reverse=True)[: self.top]:
            print(f"{times[name] * 1000:10,.0f} ms  {name}", flush=True)

    def job(self, name, workflow_id):
        self.grown.school.settle(3600)
        self.grown.school.wait_for(workflow_id)
        with self.grown.school.reading() as db:
            ended = db.find(Workflow, workflow_id)
        took = (ended.completed_at - ended.started_at).total_seconds()
        print(f"{took:10,.1f} s   {name}", flush=True)

    def reads(self):
        """Reads each URL as each role that may. Returns the pages, each with one such role."""
        browsers = {role: self._browser(role) for role in self.grown.people}
        times, first_times, pages = ({}, {}), {}, {}
        for route in sorted(routes_of(self.site)):
            method, rule = route.split()
            if method != "GET" or re.search(OPENED_ELSEWHERE, rule):
                continue
            path, is_page = self.grown.path_of(rule), not rule.startswith("/api")
            for role, http in browsers.items():
                reply, took = timed(http.get, self.site.url + path)
                if reply.ok:
                    first_times[name := f"{rule} as {role}"] = took
                    repeats = READS_EACH * (took < SLOW_READ_SECONDS)
                    again = [seconds(http.get, self.site.url + path) for _ in range(repeats)]
                    times[is_page][name] = median(again or [took])
                    if is_page and b'method="post"' in reply.content:
                        pages.setdefault(rule, role)
        self.report("API reads", times[False])
        self.report("pages and other reads", times[True])
        self.report("first requests of those reads", first_times)
        return pages.items()

    def write(self, route, body=None, role="admin", file=None, **ids):
        method, rule = route.split()
        path = "/api" + re.sub(r"<(\w+)>", lambda name: (self.grown.ids | ids)[name[1]], rule)
        files = file and {"file": (file, write_scenarios.FILES[file])}
        reply, took = timed(self.grown.people[role].ok, method, path, body, files=files)
        waited = seconds(self.grown.school.settle, 3600)
        if reply and "workflow_id" in reply:
            self.workflows[route] = took + waited
        return reply

    def command(self, line):
        arguments = line.format_map(command_scenarios.Arguments(self.grown)).split()
        where = {"env": self.site.env, "cwd": self.site.folder, "stdout": subprocess.DEVNULL}
        began = time.perf_counter()
        with subprocess.Popen([*QUIZLOOP, *arguments], stderr=subprocess.PIPE, **where) as process:
            threading.Thread(target=self._watch_memory, args=(line, process), daemon=True).start()
            _, complaint = process.communicate()
        self.commands[line] = time.perf_counter() - began
        assert not process.returncode, f"{line}: {complaint.decode()}"
        self.grown.school.settle(3600)

    def weigh_quiz_page(self):
        """What Chromium receives for the course's longest quiz, with nothing cached."""
        if not (chromium := chromium_program()):
            return print("\nThe quiz page was not weighed, because chromium is not installed.")
        quizzes = self.grown.admin.get(f"/api/courses/{self.grown.ids['course_id']}")["quizzes"]
        quiz = max(quizzes, key=lambda one: len(one["questions"]))
        cookies = self._browser("student").cookies.items()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.context.add_cookies(
                [{"name": name, "value": value, "url": self.site.url} for name, value in cookies]
            )
            requests = []
            page.on("requestfinished", lambda request: requests.append(request))
            page.goto(f"{self.site.url}/study/quizzes/{quiz['id']}", wait_until="networkidle")
            assert page.locator("[data-question]").count(), page.content()
            sizes = [request.sizes() for request in requests]
        weight = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
        count = len(quiz["questions"])
        return print(f"\nA quiz of {count} questions: {weight:,} bytes in {len(sizes)} requests")

    def report_memory(self, pids):
        for role in pids.keys() - {"postgres", "redis"}:
            self.peaks[role] = max(peak_megabytes(one.pid) for one in process_tree(pids[role]))
        command = max(self.commands, key=lambda line: self.peaks.get(line, 0))
        print("\nPeak memory of the largest process:")
        for name in (*sorted(self.peaks.keys() & pids.keys()), command):
            print(f"{self.peaks[name]:10,.0f} MB  {name}")

    def report_not_reached(self, times):
        named = {" ".join(line.split()[:n]) for line in self.commands for n in (1, 2)}
        ended = "SELECT DISTINCT workflow_type FROM ops_workflows WHERE status = 'completed'"
        missing = {
            "routes": routes_of(self.site) - times.keys(),
            "commands": command_scenarios.names_of_commands() - named,
            "workflows": workflow_types().keys() - {name for (name,) in self.site.sql(ended)},
        }
        for kind, names in missing.items():
            print(f"\nNot reached: {len(names)} {kind}", *sorted(names), sep="\n    ")

    def _browser(self, role):
        credentials(person := self.grown.people[role])
        http = signed_in(self.site, role, PASSWORD)
        http.headers["Authorization"] = f"Bearer {person.token}"
        return http

    def _watch_memory(self, line, process):
        with suppress(OSError, TypeError):  # It has just ended.
            while process.returncode is None:
                self.peaks[line] = peak_megabytes(process.pid)
                time.sleep(0.01)


def time_everything(run, pids):
    grown, site = run.grown, run.site
    with request_times(site) as times:
        print("\nLong jobs:")
        write_scenarios.long_jobs(grown, run.job)
        grown.link_sign_on()
        grown.link_lms()
        grown.open_links()
        grown.open_attempt()
        vacuum(site)
        pages = run.reads()
        run.weigh_quiz_page()
        files = write_scenarios.FILES | {"more.csv": LOG + b"u,q,k0,0\n"}
        for name, content in files.items():
            (site.folder / name).write_bytes(content)
        for line in command_scenarios.COMMANDS:
            run.command(line)
        write_scenarios.writes(grown, run.write)
        run.write("PUT /courses/<course_id>", raw_course(), course_id="raw")
        run.write("POST /courses/<course_id>/skill-proposal", course_id="raw")
        grown.link_sign_on()
        grown.link_lms()
        post_directly(grown)
        send_forms(grown, pages)
        write_scenarios.removals(run.write)
    if site.runtime.database.is_sqlite:
        run.command(command_scenarios.ON_SQLITE_ONLY)
    run.command(command_scenarios.LAST)
    run.report("commands", run.commands)
    sent = {route: max(own) for route, own in times.items() if not route.startswith("GET")}
    run.report("API writes", {route: took for route, took in sent.items() if " /api" in route})
    run.report("forms", {route: took for route, took in sent.items() if " /api" not in route})
    run.report("requests with a workflow, until it ends", run.workflows)
    run.report_memory(pids)
    run.report_not_reached(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--students", type=int, default=20_000, help="0 for the demo as it is")
    parser.add_argument("--course", type=Path, help="a course's JSON, to add to the demo's")
    parser.add_argument("--keep", type=Path, help="a file to save the school in, or load it from")
    parser.add_argument("--top", type=int, default=8, help="how many of the slowest to list")
    options, began = parser.parse_args(), time.perf_counter()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    is_kept = options.keep and options.keep.exists()
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedServer())
        behave(model)
        propose_well(model)
        load = (lambda site: grown_school.restore(site, options.keep)) if is_kept else None
        made = running_site(not options.embedded, load=load, **SETTINGS, **model.variables)
        site, pids = stack.enter_context(made)
        if not is_kept:
            grown_school.grow(site, options.students, options.course)
            if options.keep:
                grown_school.keep(site, options.keep)
        vacuum(site)
        print(f"The school was ready after {time.perf_counter() - began:.0f} s.")
        school = grown_school.school_on(site)
        lms, provider, receiver = (
            stack.enter_context(closing(one))
            for one in (GradingLms(school), IdentityProvider(), Receiver(200))
        )
        grown = Examples(school, lms, provider, receiver.url)
        time_everything(Run(grown, options.top), pids)
    print(f"\nAll of it took {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    main()
