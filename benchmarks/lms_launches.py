"""The server's CPU time for a launch from an LMS, and for reading a roster in pages of 100.

python -m benchmarks.lms_launches [--postgres] [--students 45 5000]
"""

import argparse
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import requests

from benchmarks.installation import temporary_site
from benchmarks.timing import cpu_seconds
from tests.support.courses import ladder
from tests.support.lms import INSTRUCTOR, Lms

LAUNCHES = 30


def launch(lms, claims):
    """The three requests that sign someone in. The page that follows is not opened."""
    url = lms.school.site.url
    with requests.Session() as http:
        http.trust_env, once = False, {"allow_redirects": False}
        check = http.post(f"{url}/lti/login", lms.login_query(claims), **once).headers["Location"]
        address = http.get(url + check, **once).headers["Location"]
        form = lms.answer(dict(parse_qsl(urlsplit(address).query)))
        assert http.post(f"{url}/lti/launch", form, **once).status_code == 303


def measure(students, postgres):
    with temporary_site(postgres=postgres, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="localhost") as made:
        site, pids = made
        pids["serve"] = site.start("serve").pid
        with closing(Lms(site.new_school())) as lms:
            return measure_on(lms.register(), students, pids.values())


def measure_on(lms, students, pids):
    def cpu_ms(action, times=1):
        before = sum(map(cpu_seconds, pids))
        for number in range(times):
            action(number)
        return round((sum(map(cpu_seconds, pids)) - before) / times * 1000)

    def read_roster(_):
        admin.post(f"{context}/roster")

    def enter(prefix):
        return lambda n: launch(lms, lms.resource_link(f"{prefix}{n}", {"quiz_id": "quiz0"}))

    admin, lms.page_size = lms.school.admin, 100
    admin.put("/api/courses/course", ladder())
    lms.enrol("teacher", "Teacher", [INSTRUCTOR])
    launch(lms, lms.deep_link("teacher"))
    context = f"/api/lti/contexts/{admin.get('/api/lti/contexts')['items'][0]['id']}"
    admin.put(f"{context}/class", {"course_id": "course"})
    read_roster(0)
    for number in range(students):
        lms.enrol(f"listed{number}", f"Student {number}")
    times = {"First roster": cpu_ms(read_roster), "The roster again": cpu_ms(read_roster)}
    for number in range(LAUNCHES):
        lms.enrol(f"new{number}", f"Newcomer {number}")
    return times | {
        "Launch of a listed student": cpu_ms(enter("listed"), min(students, LAUNCHES)),
        "Launch of a new student": cpu_ms(enter("new"), LAUNCHES),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--students", type=int, nargs="+", default=[45, 5000])
    options = parser.parse_args()
    for students in options.students:
        print(f"{students:,} students, in ms of CPU:")
        for name, milliseconds in measure(students, options.postgres).items():
            print(f"  {name:32}{milliseconds:>8,}")


if __name__ == "__main__":
    main()
