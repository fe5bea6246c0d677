"""Lists with `since`: a poller misses no change."""

from datetime import timedelta

import pytest

from app.base.identity.models import User
from app.core import changes
from app.features.users.service import change_user
from tests.support.courses import ladder, picks

BEGINNING = "1970-01-01T00:00:00Z"


@pytest.fixture
def school(site, monkeypatch):
    """Without the allowance for hosts' clocks, which would repeat the last second's changes."""
    monkeypatch.setattr(changes, "TOLERANCE", timedelta(0))
    return site.new_school(in_process=True)


class Poller:
    """Does what the manual says. Calling it polls once, and returns the items by id."""

    def __init__(self, user, kind, key="id"):
        self.user, self.path, self.key, self.since = user, f"/api/{kind}", key, BEGINNING
        self()

    def __call__(self, between_pages=lambda: None):
        items, query = {}, {"since": self.since, "limit": 2}
        while True:
            page = self.user.get(self.path, params=query)
            items |= {item[self.key]: item for item in page["items"]}
            if not page["next"]:
                self.since, self.withdrawn = page["next_since"], page.get("withdrawn_ids")
                return items
            query["cursor"] = page["next"]
            between_pages()


def test_only_the_users_who_changed_are_listed(school):
    renamed, retired, _ = school.users("student", 3)
    poll = Poller(school.admin, "users")
    everyone = school.admin.get("/api/users")["items"]
    school.admin.post("/api/users", {"users": everyone})
    assert school.admin.get("/api/users")["items"] == everyone

    school.admin.patch(f"/api/users/{renamed.id}", {"name": "Lan"})
    school.admin.delete(f"/api/users/{retired.id}")
    [new] = school.users("teacher")
    changed = poll()
    assert changed.keys() >= {renamed.id, retired.id, new.id}
    assert (changed[renamed.id]["name"], changed[retired.id]["retired"]) == ("Lan", True)
    exactly = school.admin.get("/api/users", params={"since": changed[retired.id]["updated_at"]})
    assert [user["id"] for user in exactly["items"]] == [retired.id, new.id]


def test_a_change_that_commits_after_a_poll_comes_in_the_next(school, database):
    slow, quick = school.users("student", 2)
    poll = Poller(school.admin, "users")
    with school.writing() as db:
        change_user(db, slow.id, {"name": "Slow"})
        if database == "postgres":  # SQLite has one writer at a time.
            school.admin.patch(f"/api/users/{quick.id}", {"name": "Quick"})
        assert "Slow" not in str(poll())
    assert poll()[slow.id]["name"] == "Slow"


def test_a_change_to_a_page_that_was_read_comes_in_the_next_poll(school):
    poll = Poller(school.admin, "users")
    first, *_ = school.users("student", 3)
    poll(between_pages=lambda: school.admin.patch(f"/api/users/{first.id}", {"name": "Later"}))
    assert poll()[first.id]["name"] == "Later"


def test_a_row_from_a_clock_that_was_ahead_hides_no_later_change(school):
    ahead, other = school.users("student", 2)
    with school.writing() as db:
        db.need(User, ahead.id, "user").updated_at += timedelta(days=1)
    poll = Poller(school.admin, "users")
    school.admin.patch(f"/api/users/{other.id}", {"name": "Lan"})
    assert poll()[other.id]["name"] == "Lan"


def test_a_class_changes_with_its_members(school):
    admin, (_, [promoted, erased]) = school.admin, school.open_class({"title": "Course"}, 2)
    school.open_class(id="other")
    roster = {"file": ("roster.csv", b"id,name\nnew,Lan\n")}
    untouched = admin.get("/api/classes/other")
    for change in (
        lambda: admin.post("/api/classes/class/roster", files=roster),
        lambda: admin.patch(f"/api/users/{promoted.id}", {"role": "teacher"}),
        lambda: admin.post(f"/api/learners/{erased.id}/erase", {"confirm": erased.id}),
        lambda: admin.put("/api/classes/class", admin.get("/api/classes/class") | {"name": "6A"}),
        lambda: admin.delete("/api/classes/class"),
    ):
        before, poll = admin.get("/api/classes/class")["updated_at"], Poller(admin, "classes")
        change()
        assert poll()["class"]["updated_at"] != before
    assert admin.get("/api/classes/other") == untouched


def test_a_copy_of_the_submissions_stays_the_same_as_the_list(school):
    teacher, [student, classmate] = school.open_class(ladder(1, mode="exam", hold_total=True), 2)
    stranger, _ = school.open_class(id="other")
    attempt = student.post("/api/quizzes/quiz0/attempts", {})["id"]
    people = (school.admin, teacher, student, classmate, stranger)
    copies = [(Poller(user, "submissions", "submission_id"), {}) for user in people]

    def after(_):
        school.settle()
        for poll, copy in copies:
            copy |= poll()
            for id in poll.withdrawn:
                assert poll.user not in (classmate, stranger)
                copy.pop(id, None)
            listed = poll.user.get("/api/submissions")["items"]
            assert copy == {one["submission_id"]: one for one in listed}
        return list(copies[2][1].values())

    submit = f"/api/attempts/{attempt}/submit"
    assert after(student.post(submit, {"answers": picks(0, "aabb")}))
    assert not after(teacher.post(f"/api/attempts/{attempt}/reopen", {"minutes": 5}))
    [held] = after(student.post(submit, {}))
    [shown] = after(teacher.patch("/api/quizzes/quiz0", {"hold_total": False}))
    work = f"/api/submissions/{held['submission_id']}"
    [marked] = after(teacher.put(f"{work}/answers/q0_2/mark", {"score": 1}))
    teacher.patch("/api/questions/q0_3", {"voided": True})
    [regraded] = after(teacher.post("/api/quizzes/quiz0/regrade", {}))
    assert [one["score"] for one in (held, shown, marked, regraded)] == [None, 2, 3, 4]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("since=yesterday", "since"),
        (f"since={BEGINNING}&cursor=YQ", "cursor"),
        ("email=", "email"),
        ("external_id=", "external_id"),
    ],
)
def test_a_filter_that_cannot_be_used_is_refused(sqlite_school, query, field):
    assert [*sqlite_school.admin.refused(422, "GET", f"/api/users?{query}")["details"]] == [field]


def test_users_are_found_by_their_whole_address_in_any_case(school):
    twins = school.users("student", 2, email="Parent+6a@example.org")
    school.users("student", email="grandparent+6a@example.org")
    found = school.admin.get("/api/users", params={"email": "parent+6A@Example.org"})["items"]
    assert [user["id"] for user in found] == [twin.id for twin in twins]
