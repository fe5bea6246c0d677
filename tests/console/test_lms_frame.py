"""The console in a frame of an LMS on another site, with third-party cookies blocked."""

import json
from contextlib import closing
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.console.browser import DESK, Visitor
from tests.support.courses import ladder
from tests.support.lms import INSTRUCTOR, Lms
from tests.support.servers import chromium_program, until
from tests.support.site import Site

# What Chromium stores for the setting "Block third-party cookies".
BLOCKING = {"profile": {"cookie_controls_mode": 1}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with closing(Site(folder, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="localhost,127.0.0.1")) as site:
        site.start("serve")
        yield site


@pytest.fixture
def lms(site):
    with closing(Lms(site.new_school())) as lms:
        lms.school.admin.put("/api/courses/course", ladder())
        lms.enrol("t", "Teacher Thu", [INSTRUCTOR])
        lms.enrol("s", "Student Son")
        yield lms


@pytest.fixture
def visitor(chromium, tmp_path):
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(BLOCKING))
    context = chromium.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=chromium_program(),
        viewport=DESK,
        timezone_id="Asia/Bangkok",
    )
    yield (visitor := Visitor(context))
    context.close()
    assert visitor.complaints == []


def test_a_teacher_chooses_a_quiz_and_a_student_takes_it(lms, visitor):
    page, tool = visitor.page, visitor.page.frame_locator("iframe")
    lms.register()
    page.goto(lms.page_with(lms.deep_link("t")))
    tool.get_by_label("Course").select_option("course")
    tool.get_by_role("button", name="Make the class").click()
    expect(tool.get_by_role("link", name="Quiz 0")).to_be_visible()
    write = "document.cookie = 'third=party; samesite=none; secure'; document.cookie"
    assert page.frame("tool").evaluate(write) == "time_zone=Asia%2FBangkok"
    tool.get_by_role("link", name="Quiz 0").click()
    expect(tool.get_by_role("heading", name="Added")).to_be_visible()
    until(lambda: lms.school.count("iam_users", "name = 'Student Son'"), "the roster")

    page.goto(lms.page_with(lms.resource_link("s", lms.content_items[0]["custom"])))
    with page.expect_response(lambda reply: "/attempt" in reply.url and reply.ok):
        tool.locator("input[type=radio][value=a]").first.check()
    tool.get_by_role("button", name="Hand in").click()
    expect(tool.locator("main")).to_contain_text("1\xa0/\xa04")
    tool.get_by_role("link", name="Tiếng Việt").click()
    tool.get_by_role("link", name="Bài kiểm tra").first.click()
    tool.get_by_role("button", name="Đăng xuất").click()
    expect(tool.get_by_text("hãy mở lại hoạt động trong LMS")).to_be_visible()


def test_an_lms_on_the_same_site_gets_the_time_zone_before_the_first_page(lms, visitor):
    lms.url = lms.url.replace("localhost", "127.0.0.1")
    lms.register()
    with visitor.page.expect_request("**/lti/launches/*") as first:
        visitor.page.goto(lms.page_with(lms.deep_link("t")))
    expect(visitor.page.frame_locator("iframe").locator("h1")).to_have_text("Maths c1")
    assert "time_zone=Asia%2FBangkok" in first.value.all_headers()["cookie"]


def test_a_frame_that_keeps_no_cookie_offers_a_new_window(lms, visitor):
    """The frame skips the step that sets the cookie, as if the browser had refused it."""
    page = visitor.page
    lms.register()
    login = f"{lms.school.site.url}/lti/login?{urlencode(lms.login_query(lms.deep_link('t')))}"
    frame = f'<iframe src="{login.replace("/login", "/authorize")}" height="600"></iframe>'
    lms.app.view_functions["_page"] = lambda: frame
    page.goto(f"{lms.url}/page")
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link", name="Open in a new window").click()
    expect(opened.value.get_by_role("heading", name="Maths c1")).to_be_visible()


def test_another_site_cannot_frame_a_launch(lms, visitor):
    lms.register()
    with closing(Lms(lms.school)) as stranger:
        query = urlencode(lms.login_query(lms.deep_link("t")))
        with visitor.page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            visitor.page.goto(f"{stranger.url}/page?{query}")
    expect(visitor.page.frame_locator("iframe").get_by_text("Maths c1")).to_have_count(0)
    visitor.complaints.clear()


def test_the_pages_of_the_admin_and_the_teacher(lms, sign_in):
    admin = sign_in(lms.school.admin)
    page = admin.page
    page.goto("/admin/lms")
    page.get_by_role("button", name="Make a registration address").click()
    admin.check("lms-invitation")
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "welcome"}
    address = f"{page.locator('#secret').input_value()}?{urlencode(query)}"
    listener = "<script>onmessage = (event) => (document.title = event.data.subject)</script>"
    lms.app.view_functions["_page"] = lambda: f'{listener}<iframe src="{address}"></iframe>'
    page.goto(f"{lms.url}/page")
    expect(page).to_have_title("org.imsglobal.lti.close")
    page.goto("/admin/lms")
    admin.check("lms-platforms")
    page.get_by_role("link", name="localhost").click()
    admin.check("lms-platform")

    _, [student] = lms.school.open_class()
    lms.enrol("s", student.id.title())
    page.goto(f"/lti/login?{urlencode(lms.login_query(lms.deep_link('t')))}")
    expect(page.get_by_role("heading", name="Maths c1")).to_be_visible()
    admin.check("lms-class")
    [context] = lms.school.admin.get("/api/lti/contexts")["items"]
    lms.school.admin.put(f"/api/lti/contexts/{context['id']}/class", {"class_id": "class"})
    page.reload()
    admin.check("lms-content")
    page.goto("/classes/class/lms")
    page.get_by_role("button", name="Read the roster now").click()
    expect(page.get_by_role("heading", name="Who is who?")).to_be_visible()
    admin.check("lms-matches")
