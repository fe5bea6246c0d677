"""Times every route, page, command and workflow, through real servers, in a school of any size."""

import argparse
import re
from contextlib import closing
from pathlib import Path
from statistics import median

from app.base.web.openapi import operations
from benchmarks import write_scenarios
from benchmarks.grown_school import grow
from benchmarks.installation import running_site, signed_in
from benchmarks.timing import seconds, timed
from tests.support.receiver import Receiver

READS_EACH = 3


def path_of(rule, ids):
    """Fills in a URL rule. Some parameters mean different things in different routes."""
    if rule == "/study/reading":
        rule += "?course_id=<course_id>&typed=1,250"
    elif "templates" in rule:
        ids = ids | {"name": "roster.xlsx"}
    elif rule.startswith("/lessons/"):
        ids = ids | {"activity_id": ids["lesson_id"]}
    elif kind := re.search("regrade|review|drafts", rule):
        ids = ids | {"workflow_id": ids["regrade_id" if kind[0] == "regrade" else "review_id"]}
    return re.sub(r"<(\w+)>", lambda name: ids[name[1]], rule)


def browser_for(grown, role):
    http = signed_in(grown.school.site, role, grown.passwords[role])
    http.headers["Authorization"] = f"Bearer {grown.people[role].token}"
    return http


def time_reads(grown):
    """Reads each URL as each role that is allowed to. Returns the times of the API and of pages."""
    site, times = grown.school.site, ({}, {})
    browsers = {role: browser_for(grown, role) for role in grown.people}
    for rule in site.app.url_map.iter_rules():
        if "GET" not in rule.methods or {"filename", "path", "secret"} & rule.arguments:
            continue
        url, allowed = site.url + path_of(rule.rule, grown.ids), False
        for role, http in browsers.items():
            if http.get(url).ok:
                runs, allowed = [seconds(http.get, url) for _ in range(READS_EACH)], True
                times[not rule.rule.startswith("/api")][f"{rule.rule} as {role}"] = median(runs)
        assert allowed, url
    return times


def time_writes(grown):
    """Returns the requests' times, and those of the workflows that they start."""
    times, workflows = {}, {}

    def write(route, body=None, role="admin", file=None, **ids):
        method, rule = route.split()
        path = "/api" + re.sub(r"<(\w+)>", lambda name: (grown.ids | ids)[name[1]], rule)
        files = file and {"file": (file, write_scenarios.FILES[file])}
        reply, times[route] = timed(grown.people[role].ok, method, path, body, files=files)
        waited = seconds(grown.school.settle, 3600)
        if reply and "workflow_id" in reply:
            workflows[route] = times[route] + waited
        return reply

    write_scenarios.writes(grown, write)
    every = {
        f"{m} {rule.rule[4:]}" for m, rule, _ in operations(grown.school.site.app) if m != "GET"
    }
    # These need a workflow that has failed, or a submission cancelled before a worker reached it.
    untimed = {f"POST /workflows/<workflow_id>/{action}" for action in ("resume", "restart")}
    untimed.add("POST /courses/<course_id>/skill-proposal")  # Its time is a language model's.
    assert every - times.keys() == untimed, every - times.keys()
    return times, workflows


def time_commands(grown):
    site = grown.school.site
    for name, content in write_scenarios.FILES.items():
        (site.folder / name).write_bytes(content)
    return {
        line: seconds(site.cli, *line.format(**grown.ids).split())
        for line in write_scenarios.COMMANDS
    }


def report(title, times, top):
    print(f"\n{len(times)} {title}: median {median(times.values()) * 1000:,.0f} ms")
    for name in sorted(times, key=times.get, reverse=True)[:top]:
        print(f"{times[name] * 1000:10,.0f} ms  {name}", flush=True)


def time_everything(grown, top):
    for title, times in zip(("API reads", "pages"), time_reads(grown), strict=True):
        report(title, times, top)
    report("commands", time_commands(grown), top)
    for title, times in zip(("API writes", "workflows"), time_writes(grown), strict=True):
        report(title, times, top)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--students", type=int, default=20_000, help="0 for the demo as it is")
    parser.add_argument("--course", type=Path, help="a course's JSON, to add to the demo's")
    parser.add_argument("--top", type=int, default=8, help="how many of the slowest to list")
    options = parser.parse_args()
    with (
        running_site(not options.embedded, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1") as (site, _),
        closing(Receiver(200)) as receiver,
    ):
        time_everything(grow(site, options.students, options.course, receiver.url), options.top)


if __name__ == "__main__":
    main()
