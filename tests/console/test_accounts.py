"""Getting into an account, and looking after it."""

from uuid import uuid4

from tests.console.forms.tabs import OpenForm
from tests.console.reader import PASSWORD, Reader
from tests.console.test_login import enrol
from tests.support.school import link_for


def guess_ten_times(reader, login):
    for _ in range(10):
        reader.post("/login", login | {"password": uuid4().hex}, 422)


def test_an_id_signs_in_whatever_its_case_and_the_exact_one_comes_first(school):
    id, reader = f"HS{uuid4().hex}", Reader(school.site)
    login = enrol(school, id, name="Upper") | {"login": id.lower()}
    assert "Upper" in reader.post("/login", login).words
    enrol(school, id.lower(), name="Lower")
    assert "Lower" in reader.post("/login", login).words
    assert "Upper" in reader.post("/login", login | {"login": id}).words


def test_a_classmates_guesses_do_not_lock_the_owners_device_out(school):
    login = enrol(school) | {"school": school.id}
    own, classmates = Reader(school.site), Reader(school.site)
    own.post("/login", login)
    own.post("/logout")
    classmates.post("/login", enrol(school))
    guess_ten_times(classmates, login)
    classmates.post("/login", login, 429)
    own.post("/login", login)


def test_a_known_device_has_a_limit_too_and_is_of_no_use_against_a_namesake(sqlite_site):
    first, second, reader = sqlite_site.new_school(), sqlite_site.new_school(), Reader(sqlite_site)
    own = enrol(first) | {"school": first.id}
    namesake = enrol(second, own["login"], "another password") | {"school": second.id}
    reader.post("/login", own)
    guess_ten_times(reader, namesake)
    reader.post("/login", namesake, 429)
    reader.post("/login", namesake | {"school": ""}, 422)
    for _ in range(9):
        reader.post("/login", own | {"password": uuid4().hex}, 422)
    reader.post("/login", own, 429)


def test_a_new_password_ends_a_lockout_once(school):
    login, reader = enrol(school) | {"school": school.id}, Reader(school.site)
    guess_ten_times(reader, login)
    school.admin.patch(f"/api/users/{login['login']}", {"password": "a new password"})
    login["password"] = "a new password"
    Reader(school.site).post("/login", login)
    guess_ten_times(reader, login)
    reader.post("/login", login, 429)


def test_guesses_at_a_login_do_not_stop_its_owner_changing_the_password(sqlite_school):
    login, own = enrol(sqlite_school) | {"school": sqlite_school.id}, Reader(sqlite_school.site)
    own.post("/login", login)
    guess_ten_times(Reader(sqlite_school.site), login)
    own.post("/account", {"current": PASSWORD, "password": "a new password"})


def test_an_admin_sees_an_unused_link_and_revokes_it(sqlite_school):
    [user], reader = sqlite_school.users("student"), Reader.signed_in(sqlite_school.admin)
    link = link_for(sqlite_school, user.id)
    page = reader.get(f"/admin/users/{user.id}")
    assert "Unused link" in page.words
    assert "Unused link" not in OpenForm.labelled(page, "Revoke the link").send(reader).words
    Reader(sqlite_school.site).get(link, 410)


def test_a_student_sets_their_accounts_language(sqlite_school):
    [student] = sqlite_school.users("student")
    reader = Reader.signed_in(student)
    reader.get("/account?lang=en")
    form = OpenForm.labelled(reader.get("/account"), "Save the language")
    reply = form.send(reader, {"locale": "vi", "role": "admin"}, 200)
    assert reply.page.xpath("string(//*[@role='status'])") == "Đã lưu."
    assert reply.page.get("lang") == "vi"
    assert student.get("/api/me").items() >= {"locale": "vi", "role": "student"}.items()


def test_an_admin_is_told_who_else_has_an_email_address(school):
    school.users("teacher", name="Lan", email="home@example.org")
    reader = Reader.signed_in(school.admin)
    user = {"id": "minh", "name": "Minh", "role": "student", "email": "Home@example.org"}
    assert "also belongs to: Lan (teacher1)." in reader.post("/admin/new-user", user).words
    assert "also belongs" not in reader.get("/admin/users/admin").words


def test_users_are_listed_with_2_before_10(sqlite_school):
    sqlite_school.users("student", 10)
    page = Reader.signed_in(sqlite_school.admin).get("/admin/users?role=student").page
    links = page.xpath("//main//a[starts-with(@href, '/admin/users/')]/@href")
    assert links == [f"/admin/users/student{number}" for number in range(1, 11)]
