from playwright.sync_api import expect

from tests.console.browser import HOSTILE
from tests.console.reader import PASSWORD, Reader
from tests.support.by_hand import failed_at_the_last_step
from tests.support.courses import ladder


def test_an_admin_mends_failed_runs_and_lets_someone_in(sqlite_school, sign_in, visit):
    school = sqlite_school
    _, students = school.open_class(ladder(), students=3, name=HOSTILE)
    requeued, cancelled, resumed = (
        failed_at_the_last_step(school, one, HOSTILE) for one in students
    )
    visitor = sign_in(school.admin)
    page = visitor.page
    visitor.check("admin-workflows")

    page.get_by_role("link", name="Failed 3").first.click()
    page.get_by_role("listitem").filter(has_text=resumed[-6:]).get_by_role("link").click()
    page.get_by_text("Stack trace").click()
    visitor.check("admin-workflow")
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Workflow completed.")).to_be_visible(timeout=20_000)

    page.goto(f"/admin/workflows/{cancelled}")
    page.get_by_role("button", name="Cancel the workflow").click()
    page.get_by_role("link", name="Workflows").first.click()
    page.get_by_role("button", name="Requeue all failed").click()
    expect(page.get_by_text("1 workflow requeued.")).to_be_visible()
    school.wait_for(requeued)
    assert school.status(cancelled)["status"] == "cancelled"

    page.get_by_role("link", name="Users").click()
    visitor.check("admin-users")
    page.get_by_role("link", name="Add a user").click()
    page.get_by_label("ID", exact=True).fill("cô lan?")
    page.get_by_label("Full name").fill(HOSTILE)
    visitor.check("admin-new-user")
    page.get_by_role("button", name="Add a user").click()
    expect(make_link := page.get_by_role("button", name="Make a sign-in link")).to_be_visible()
    user_page = page.url
    make_link.click()
    visitor.check("admin-link")
    newcomer = visit(school.site.url).page
    newcomer.goto(page.get_by_label("Copy it now").input_value())
    expect(newcomer.get_by_label("Your ID")).to_have_value("cô lan?")

    page.goto(user_page)
    page.get_by_role("button", name="Issue a token").click()
    expect(page.get_by_label("Copy it now")).to_be_visible()
    page.goto(user_page)
    visitor.check("admin-user")


def test_a_token_works_until_it_is_revoked(school):
    reader, [teacher] = Reader.signed_in(school.admin), school.users("teacher")
    path = f"/admin/users/{teacher.id}"
    teacher.token = reader.post(f"{path}/tokens").page.get_element_by_id("secret").value
    assert teacher.get("/api/me")["id"] == teacher.id
    reader.post(reader.get(path).page.xpath("//form[contains(@action, 'revoke')]/@action")[0])
    teacher.refused(401, "GET", "/api/me")


def test_a_new_link_replaces_the_old(sqlite_school):
    reader, [student] = Reader.signed_in(sqlite_school.admin), sqlite_school.users("student")
    old, new = (
        reader.post(f"/admin/users/{student.id}/link").page.get_element_by_id("secret").value
        for _ in range(2)
    )
    Reader(sqlite_school.site).get(old, 410)
    Reader(sqlite_school.site).post(new, {"password": PASSWORD})


def test_adding_a_user_never_overwrites_one(sqlite_school):
    reader = Reader.signed_in(sqlite_school.admin)
    reply = reader.post("/admin/new-user", {"id": "admin", "name": "Lan", "role": "student"}, 409)
    assert reply.page.get_element_by_id("name").value == "Lan"
    assert sqlite_school.admin.get("/api/me")["name"] == "Administrator"


def test_a_refused_change_stores_nothing(school):
    reader = Reader.signed_in(school.admin)
    reply = reader.post("/admin/users/admin", {"name": "Lan", "role": "student"}, 409)
    assert "without an admin" in reply.words
    reader.post("/admin/users/admin/retired", {"retired": "true"}, 409)
    assert school.admin.get("/api/me")["name"] == "Administrator"


def test_deactivating_signs_out_at_once(sqlite_school):
    [student] = sqlite_school.users("student")
    theirs = Reader.signed_in(student)
    Reader.signed_in(sqlite_school.admin).post(f"/admin/users/{student.id}/retired", {"retired": 1})
    assert theirs.get("/study").request.path == "/login"


def test_users_are_found_by_part_of_a_name(school):
    school.users("student", name="Trần Đức")
    reader = Reader.signed_in(school.admin)
    assert "Trần Đức" in reader.get("/admin/users?q=đức").words
    assert "Nobody matches" in reader.get("/admin/users?q=%25").words


def test_an_admin_finds_weak_content_and_sees_its_revisions_figures(sqlite_school, sign_in):
    school, course = sqlite_school, ladder()
    course["knowledge_packages"] = [
        {"id": "kp", "skill_id": "k0", "title": HOSTILE, "definition": "A part of a whole."}
    ]
    course["activities"][0] |= {"title": HOSTILE, "knowledge_package_id": "kp"}
    _, students = school.open_class(course, students=25)

    def everyone(event_type, activity_id):
        event = {"activity_id": activity_id, "event_type": event_type}
        events = [event | {"student_id": student.id} for student in students]
        school.admin.post("/api/telemetry", {"events": events})

    everyone("dropout", "read0")
    everyone("complete", "read1")
    visitor = sign_in(school.admin)
    page = visitor.page
    page.get_by_role("link", name="Content health").click()
    page.get_by_role("button", name="Check now").click()
    expect(page.locator("tbody .badge")).to_have_text(["Needs revising", "Healthy"], timeout=20_000)
    school.settle()
    visitor.check("admin-health")
    page.get_by_role("link", name="Evolution history").click()
    expect(page.get_by_text("Needs a person")).to_be_visible()
    visitor.check("admin-evolution")

    run = school.admin.post("/api/knowledge-packages/kp/produce")["workflow_id"]
    school.wait_for(run, "waiting_human")
    page.goto(f"/admin/workflows/{run}")
    expect(page.get_by_role("link", name="Review the drafts")).to_be_visible()
    drafts = school.admin.get(f"/api/workflows/{run}/drafts")
    school.admin.post(f"/api/workflows/{run}/approve", {"revision": drafts["revision"]})
    school.wait_for(run)
    everyone("complete", next(one["id"] for one in drafts["items"] if one["type"] == "reading"))
    school.wait_for(school.admin.post("/api/evolution/runs")["workflow_id"])
    page.goto("/admin/content/before-and-after")
    expect(page.locator("tbody td")).to_contain_text(["100%", "0%"])
    visitor.check("admin-effects")
