"""A whole school sits one exam, each student on a connection of their own. Then it is released.

Students start within a minute and save every 10 s. After a minute in which all are saving, they
hand in within a minute. Any error ends the run.
"""

import argparse
import asyncio
import random
import statistics
import time
from collections import defaultdict
from contextlib import closing
from itertools import chain

import uvloop

from app.base.identity.tokens import Purpose, issue
from app.hosting.ports import allow_many_connections
from benchmarks.exam_students import ApiStudent, ConsoleStudent
from benchmarks.installation import running_site
from benchmarks.timed_exam import QUESTIONS, course
from benchmarks.timing import cpu_seconds, process_tree, seconds
from tests.support.audit import assert_processed_once

SAVE_SECONDS, CLASS_SIZE = 10, 40


async def sit(student, began, minute):
    async def wait_until(moment):
        await asyncio.sleep(began + moment - time.monotonic())

    moment, ends = random.uniform(0, minute), random.uniform(2 * minute, 3 * minute)
    with closing(student.connection):
        await wait_until(moment)
        await student.start()
        while (moment := moment + SAVE_SECONDS) < ends:
            await wait_until(moment)
            await student.save()
        await wait_until(ends)
        await student.hand_in()


async def sit_together(students, minute):
    began = time.monotonic() + 1
    await asyncio.gather(*(sit(student, began, minute) for student in students))


def enrol(school, count):
    school.admin.put("/api/courses/course", course(drawn=False))
    return [
        student
        for first in range(0, count, CLASS_SIZE)
        for student in school.open_class(None, min(CLASS_SIZE, count - first), f"class{first}")[1]
    ]


def session_cookies(school, students):
    with school.writing() as db:
        sessions = issue(db, [student.id for student in students], 3600, Purpose.SESSION)
    web = school.site.app
    signer = web.session_interface.get_signing_serializer(web)
    return [f"quizloop={signer.dumps({'token': session.token})}" for session in sessions]


def release(school):
    school.admin.post("/api/quizzes/a/release", {})
    school.settle(300)


def report(kind, waits):
    percentiles = statistics.quantiles(waits, n=100, method="inclusive")
    median, slow = (percentiles[index] * 1000 for index in (49, 98))
    print(
        f"{kind}: {len(waits):,} requests, median {median:.0f} ms, p99 {slow:.0f} ms, "
        f"slowest {max(waits) * 1000:.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--console", action="store_true", help="as browsers, not through the API")
    parser.add_argument("--minute", type=float, default=60, help="seconds in each of the phases")
    options, waits = parser.parse_args(), defaultdict(list)
    allow_many_connections()
    with running_site(not options.embedded) as (site, pids):
        school = site.new_school()
        # One student is absent. Otherwise the last hand-in would release the exam.
        _, *enrolled = enrol(school, options.students + 1)
        kind, secrets = ApiStudent, [student.token for student in enrolled]
        if options.console:
            kind, secrets = ConsoleStudent, session_cookies(school, enrolled)
        students = [kind(site.port, secret, "a", waits) for secret in secrets]
        before = sum(map(cpu_seconds, pids.values()))
        took = seconds(uvloop.run, sit_together(students, options.minute))
        cores = (sum(map(cpu_seconds, pids.values())) - before) / took
        for name, own in (*waits.items(), ("All", list(chain(*waits.values())))):
            report(name, own)
        school.settle(300)
        assert school.count("evd_mastery_changes", "left_out") == options.students
        print(f"Release, with mastery and recommendations: {seconds(release, school):.1f} s")
        roles = [pid for role, pid in pids.items() if role not in ("postgres", "redis")]
        largest = max(one.memory_info().rss for pid in roles for one in process_tree(pid)) >> 20
        print(f"Cores in use during the exam: {cores:.2f}. Largest process: {largest} MB")
        assert not school.count("evd_mastery_changes", "left_out")
        assert_processed_once(school, options.students, QUESTIONS)


if __name__ == "__main__":
    main()
