"""A form that is sent twice, late, or by someone else."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from itsdangerous import URLSafeSerializer

from app.operations.retention import sweep
from tests.console.forms.tabs import OpenForm, alerts, end_sessions
from tests.console.reader import PASSWORD, Reader, credentials
from tests.console.test_login import is_signed_in
from tests.support.courses import ladder
from tests.support.school import link_for

QUIZ = "/study/quizzes/quiz0"
ESSAY = {"id": "essay", "type": "essay", "text": "Why?", "points": 5}
ESSAY_COURSE = {
    "title": "Writing",
    "quizzes": [{"id": "quiz0", "title": "Q", "questions": [ESSAY]}],
}


def open_form(reader, path, label):
    return OpenForm.labelled(reader.get(path), label)


def at_once(reader, site, sends):
    """Each (form, typed) from the reader's browser, by turns to the server and to this process."""
    start = Barrier(len(sends))

    def send(number):
        tab = Reader(site, served=number % 2)
        tab.http.set_cookie("quizloop", reader.http.get_cookie("quizloop").value)
        form, typed = sends[number]
        start.wait()
        return form.send(tab, typed)

    with ThreadPoolExecutor(len(sends)) as pool:
        return list(pool.map(send, range(len(sends))))


def test_every_click_on_import_shows_the_same_slips_which_are_stored_only_encrypted(school):
    teacher, _ = school.open_class(ladder(), students=0)
    reader = Reader.signed_in(teacher)
    roster = {"file": ("roster.csv", b"id,name\nhs1,Lan Pham\nhs2,Minh Tran\n")}
    preview = open_form(reader, "/classes/class/students", "Preview").send(reader, roster, 200)
    replies = at_once(reader, school.site, [(OpenForm.labelled(preview, "Import"), {})] * 4)

    [links] = {tuple(reply.page.xpath("//main//code/text()")) for reply in replies}
    assert len(links) == 2
    assert "Welcome, Lan Pham" in Reader(school.site).get(links[0]).words
    own = "SELECT * FROM iam_form_receipts WHERE organization_id = :id"
    [receipt] = school.site.sql(own, id=school.id)
    assert not any(text in str(tuple(receipt)) for text in ("Lan Pham", links[0].split("/")[-1]))


def test_clicks_that_arrive_together_make_one_class(school):
    teacher, _ = school.open_class(ladder())
    reader = Reader.signed_in(teacher)
    [form] = [one for one in OpenForm.all_on(reader.get("/classes")) if one.url == "/classes?"]
    replies = at_once(reader, school.site, [(form, {"name": "7B"})] * 4)
    assert len({(reply.status_code, reply.request.path) for reply in replies}) == 1
    assert school.count("lrn_classes", "name = '7B'") == 1


def test_of_edits_that_arrive_together_one_is_saved_and_the_others_come_back(school):
    [user], reader = school.users("teacher"), Reader.signed_in(school.admin)
    page = f"/admin/users/{user.id}"
    sends = [(open_form(reader, page, "Save the changes"), {"name": f"N{n}"}) for n in range(4)]
    statuses = [reply.status_code for reply in at_once(reader, school.site, sends)]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert user.get("/api/me")["name"] == f"N{statuses.index(200)}"


def test_a_double_tap_on_a_sign_in_link_signs_in_and_the_link_is_of_no_use_to_others(school):
    [student], reader = school.users("student"), Reader(school.site)
    form = open_form(reader, link_for(school, student.id), "Save and sign in")
    for reply in at_once(reader, school.site, [(form, {"password": PASSWORD})] * 2):
        assert (reply.status_code, reply.request.path) == (200, "/study")
    form.send(reader, {"password": "another password"}, 410)


def test_a_form_that_is_changed_and_sent_again_comes_back_with_the_change(sqlite_school):
    reader = Reader.signed_in(sqlite_school.admin)
    form = open_form(reader, "/admin/new-user", "Add a user")
    form.send(reader, {"id": "lan", "name": "Lan"}, 200)
    reply = form.send(reader, {"id": "minh", "name": "Minh"}, 409)
    assert "already sent once" in alerts(reply)
    assert sqlite_school.count("iam_users", "id = 'minh'") == 0
    OpenForm.labelled(reply, "Add a user").send(reader, status=200)
    assert sqlite_school.admin.get("/api/users/minh")["name"] == "Minh"


def test_a_form_older_than_any_receipt_comes_back_to_be_sent_again(sqlite_school):
    reader = Reader.signed_in(sqlite_school.admin)
    form = open_form(reader, "/admin/new-user", "Add a user")
    signer = URLSafeSerializer(sqlite_school.site.app.secret_key, salt="form ticket")
    key, owner, _, *rest = signer.loads(form.values["form_ticket"])
    old_ticket = signer.dumps([key, owner, "2020-01-01T00:00:00Z", *rest])
    reply = form.send(reader, {"id": "lan", "name": "Lan", "form_ticket": old_ticket}, 400)
    OpenForm.labelled(reply, "Add a user").send(reader, status=200)
    assert sqlite_school.admin.get("/api/users/lan")["name"] == "Lan"


def test_a_form_that_is_too_large_gets_a_page_that_says_so(sqlite_school):
    reader = Reader.signed_in(sqlite_school.admin)
    form = open_form(reader, "/admin/new-user", "Add a user")
    assert "over the limit" in form.send(reader, {"name": "x" * 2_000_000}, 413).words


def test_typed_text_is_shown_even_when_its_page_is_gone(sqlite_school):
    [student], reader = sqlite_school.users("student"), Reader.signed_in(sqlite_school.admin)
    form = open_form(reader, f"/admin/users/{student.id}", "Save the changes")
    sqlite_school.admin.post(f"/api/learners/{student.id}/erase", {"confirm": student.id})
    assert "Copy it if you need it: Lan" in form.send(reader, {"name": "Lan"}, 404).words


def test_a_second_revoke_returns_to_its_page(sqlite_school):
    [user], reader = sqlite_school.users("teacher"), Reader.signed_in(sqlite_school.admin)
    page = f"/admin/users/{user.id}"
    first, second = (open_form(reader, page, "Revoke") for _ in range(2))
    first.send(reader, status=200)
    reply = second.send(reader, status=200)
    assert reply.request.path == page
    assert "no longer there" in alerts(reply)


def test_a_stale_user_form_shows_the_new_role_and_does_not_restore_the_old(school):
    [user], reader = school.users("admin"), Reader.signed_in(school.admin)
    stale = open_form(reader, f"/admin/users/{user.id}", "Save the changes")
    school.admin.patch(f"/api/users/{user.id}", {"role": "volunteer"})
    reply = stale.send(reader, {"name": "Lan"}, 409)
    assert "Role: Volunteer" in alerts(reply)
    OpenForm.labelled(reply, "Save the changes").send(reader, status=200)
    assert user.get("/api/me").items() >= {"name": "Lan", "role": "volunteer"}.items()


def test_a_stale_marking_tab_shows_the_other_mark_before_it_can_replace_it(school):
    teacher, [student] = school.open_class(ESSAY_COURSE)
    id = student.take("quiz0", [{"question_id": "essay", "answer_text": "So."}])["submission_id"]
    reader, score, feedback = Reader.signed_in(teacher), f"score/{id}/essay", f"feedback/{id}/essay"
    first, stale = (open_form(reader, "/marking", "Save the mark") for _ in range(2))
    first.send(reader, {score: "4", feedback: "Clear"}, 200)
    reply = stale.send(reader, {score: "1", feedback: "Too short"}, 409)
    assert "Feedback: Clear Score, out of 5: 4" in alerts(reply)
    assert teacher.get(f"/api/submissions/{id}/results")["score"] == 4
    assert OpenForm.labelled(reply, "Save the mark").send(reader).request.path == "/marking"
    assert teacher.get(f"/api/submissions/{id}/results")["score"] == 1


def test_a_refused_form_leaves_the_pages_other_forms_as_they_are_stored(sqlite_school):
    sqlite_school.admin.patch("/api/users/admin", {"locale": "en"})
    reader = Reader.signed_in(sqlite_school.admin)
    form = open_form(reader, "/account", "Change your password")
    reply = form.send(reader, {"current": "wrong", "password": PASSWORD, "locale": "vi"}, 422)
    assert reply.page.xpath("//*[@aria-invalid]/@name") == ["current"]
    assert OpenForm.labelled(reply, "Save the language").values["locale"] == "en"


def test_an_exam_left_open_by_one_student_is_neither_shown_to_nor_handed_in_by_the_next(
    sqlite_school,
):
    _, [student, classmate] = sqlite_school.open_class(ESSAY_COURSE, students=2)
    reader = Reader.signed_in(student)
    form = open_form(reader, QUIZ, "Hand in")
    reader.post("/logout")
    reader.post("/login", credentials(classmate))
    reply = form.send(reader, {"answer/essay": "My own words"})
    assert "My own words" not in reply.text
    assert (reply.status_code, "opened by someone else" in reply.words) == (403, True)
    assert sqlite_school.count("lrn_submissions") == 0


@pytest.mark.parametrize("next_user", [0, 1])
def test_signing_out_works_from_a_tab_of_an_earlier_session(sqlite_school, next_user):
    users = sqlite_school.users("student", 2)
    reader = Reader.signed_in(users[0])
    old_tab = open_form(reader, "/account", "Sign out")
    reader.post("/login", credentials(users[next_user]))
    assert old_tab.send(reader, status=200).request.path == "/login"
    assert not is_signed_in(reader)


@pytest.fixture
def unsent(school):
    """A student, and a browser that sent their essay after its session had ended."""
    _, [student] = school.open_class(ESSAY_COURSE)
    reader = Reader.signed_in(student)
    form = open_form(reader, QUIZ, "Hand in")
    end_sessions(school)
    form.send(reader, {"answer/essay": "My own words"}, 200)
    return student, reader


def test_a_hand_in_after_the_session_comes_back_until_it_is_handed_in(school, unsent):
    student, reader = unsent
    reply = reader.post("/login", credentials(student))
    assert "Not handed in yet" in alerts(reply)
    assert school.count("lrn_submissions") == 0
    address = reply.request.full_path
    OpenForm.labelled(reader.get(address), "Hand in").send(reader, status=200)
    assert school.count("lrn_submissions", "responses LIKE '%My own words%'") == 1
    assert not alerts(reader.get(address))


def test_an_unsent_form_is_exported_and_erased_with_its_owner(school, unsent):
    student, _ = unsent
    assert "My own words" in school.admin.call("GET", f"/api/learners/{student.id}/export").text
    school.admin.post(f"/api/learners/{student.id}/erase", {"confirm": student.id})
    assert school.count("iam_unsent_forms") == 0


def test_receipts_and_unsent_forms_are_deleted_when_they_expire(school, unsent):
    reader, tables = Reader.signed_in(school.admin), ("iam_form_receipts", "iam_unsent_forms")
    open_form(reader, "/admin/users/admin", "Issue a token").send(reader, status=200)
    sweep(school.site.runtime)
    assert [school.count(table) for table in tables] == [1, 1]
    for table in tables:
        expire = f"UPDATE {table} SET expires_at = '2020-01-01' WHERE organization_id = :id"
        school.site.sql(expire, id=school.id)
    sweep(school.site.runtime)
    assert [school.count(table) for table in tables] == [0, 0]
