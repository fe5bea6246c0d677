"""A browser uses quizloop from Open edX's LTI component. Needs chromium.

The component is installed into a temporary virtual environment, unless `--python` names one.
"""

import argparse
import json
import subprocess
import tempfile
import venv
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import requests
from playwright.sync_api import expect, sync_playwright

from tests.console.browser import DESK, Visitor
from tests.marking.sittings import keyed, regrade
from tests.support.courses import ladder
from tests.support.servers import chromium_program, free_port, kill, listens, until
from tests.support.site import Site

HERE = Path(__file__).parent
BLOCK_THIRD_PARTY_COOKIES = "--test-third-party-cookie-phaseout"


def installed(folder):
    venv.create(home := Path(folder, "open-edx"), with_pip=True)
    python = home / "bin" / "python"
    install = ["install", "--quiet", "--disable-pip-version-check", "-r", HERE / "requirements.txt"]
    subprocess.run([python, "-m", "pip", *install], check=True)
    return python


@contextmanager
def running_open_edx(python, tool, folder):
    """On `localhost`, which a browser takes for another site than quizloop's 127.0.0.1."""
    port, log = free_port(), Path(folder, "open-edx.log")
    command = [python, HERE / "host.py", str(port), json.dumps(tool), folder]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    try:
        until(lambda: listens(port), "Open edX")
        yield f"http://localhost:{port}"
    except BaseException:
        print(log.read_text()[-10_000:])
        raise
    finally:
        kill(process)


def read(url):
    with requests.Session() as http:
        http.trust_env = False
        return http.get(url, timeout=30).json()


def register(school, edx):
    shown = read(f"{edx}/studio/Thu")
    platform = {
        "name": "Open edX",
        "issuer": edx,
        "client_id": shown["client_id"],
        "deployment_ids": [shown["deployment_id"]],
        "authorization_url": shown["oidc_callback"],
        "token_url": shown["token_url"],
        "jwks_url": shown["keyset_url"],
        "offers_school_courses": True,
    }
    school.admin.post("/api/lti/platforms", platform)


def choose_a_quiz(teacher, edx):
    page = teacher.page
    page.goto(page.goto(f"{edx}/studio/Thu").json()["deep_linking_launch_url"])
    page.get_by_label("Course", exact=True).select_option(label="Ladder")
    page.get_by_role("button", name="Make the class").click()
    page.get_by_role("link", name="Quiz 0").click()
    expect(page.get_by_text("successfully saved in the LMS")).to_be_visible()
    print("ok: deep link: a teacher made a class, and Open edX saved the quiz that they chose")


def open_unit(visitor, edx, name):
    visitor.page.goto(f"{edx}/unit/{name}")
    frame = visitor.page.frame_locator("iframe")
    expect(frame.get_by_role("heading", name="Quiz 0")).to_be_visible()
    return frame


def wait_for_roster(school):
    [context] = school.admin.get("/api/lti/contexts")["items"]
    gradebook = f"/api/classes/{context['class_id']}/gradebook"
    students = until(lambda: school.admin.get(gradebook)["students"], "the roster", pause=0.2)
    assert sorted(one["name"] for one in students) == ["An", "Binh", "Chi"], students
    print("ok: roster: three students were in the class before any of them had launched")
    return context["class_id"]


def take_the_quiz(student, edx, name, options):
    frame = open_unit(student, edx, name)
    for index, option in enumerate(options):
        frame.locator(f"[name='answer/q0_{index}'][value={option}]").check()
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.locator(".score")).to_have_text(f"{options.count('a')} / 4")
    assert not student.complaints, student.complaints
    print(f"ok: launch: {name} took the quiz in a frame")


def wait_for_grades(edx, expected, what):
    """The component is worth 10 points, and Open edX scales each score to that."""
    until(lambda: read(f"{edx}/grades") == expected, what, pause=0.2)
    print(f"ok: {what}: Open edX has {expected}")


def see_the_states(teacher, school, class_id):
    teacher.page.goto(f"{school.site.url}/classes/{class_id}/gradebook")
    teacher.page.get_by_role("link", name="Grades in the LMS").click()
    expect(teacher.page.get_by_text("Sent: 2")).to_be_visible()
    teacher.check("lms-grades")
    teacher.page.get_by_role("link", name="Quiz 0").click()
    expect(teacher.page.get_by_role("listitem").filter(has_text="Chi")).to_contain_text("No score")
    teacher.check("lms-grades-of-a-quiz")
    print("ok: the teacher saw that both grades were sent")


def use(school, edx, visit):
    register(school, edx)
    choose_a_quiz(teacher := visit(), edx)
    open_unit(teacher, edx, "Thu")
    class_id = wait_for_roster(school)
    take_the_quiz(visit(), edx, "An", "aaab")
    take_the_quiz(visit(), edx, "Binh", "abba")
    wait_for_grades(edx, {"An": 7.5, "Binh": 5}, "grades")
    school.admin.patch("/api/questions/q0_3", {"options": keyed("b")})
    regrade(school.admin)
    wait_for_grades(edx, {"An": 10, "Binh": 2.5}, "grades after a regrade")
    see_the_states(teacher, school, class_id)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="Of a virtual environment with requirements.txt.")
    python = parser.parse_args().python
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        site = Site(folder, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="localhost")
        stack.enter_context(closing(site)).start("serve")
        school = site.new_school()
        school.admin.put("/api/courses/course", ladder(1))
        tool = school.admin.get("/api/lti/tool")
        edx = stack.enter_context(running_open_edx(python or installed(folder), tool, folder))
        chromium = stack.enter_context(sync_playwright()).chromium
        path = chromium_program()
        browser = chromium.launch(executable_path=path, args=[BLOCK_THIRD_PARTY_COOKIES])
        stack.enter_context(closing(browser))
        use(school, edx, lambda: Visitor(browser.new_context(viewport=DESK)))


if __name__ == "__main__":
    main()
