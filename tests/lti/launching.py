"""Launches without a browser. A `Reader` keeps the cookies."""

from urllib.parse import parse_qsl, urlsplit

from tests.console.reader import Reader
from tests.support.lms import INSTRUCTOR

SETTINGS = {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "localhost"}
QUIZ = {"course_id": "course", "quiz_id": "quiz0"}


def begin(lms, claims, reader):
    """Go as far as the LMS's answer, and return the form that it has the browser post."""
    reply = reader.http.post("/lti/login", data=lms.login_query(claims))
    assert reply.status_code == 303, reply.text
    address = reader.http.get(reply.location).location
    assert address.startswith(f"{lms.url}/authorize?")
    return lms.answer(dict(parse_qsl(urlsplit(address).query)))


def finish(form, reader, status=200):
    reply = reader.open("POST", "/lti/launch", status, data=form)
    reply.reader = reader
    return reply


def launch(lms, claims, status=200, reader=None):
    """The page that the launch ends on. Its `reader` can go on from there."""
    reader = reader or Reader(lms.school.site)
    return finish(begin(lms, claims, reader), reader, status)


def user_of(page):
    """The id of whoever is signed in, or None."""
    return page.page.xpath("string(//body/@data-user)").partition("/")[2] or None


class Course:
    """A course in an LMS, with the teacher "t" and the student "s"."""

    def __init__(self, lms):
        self.lms, self.school, self.admin = lms, lms.school, lms.school.admin
        lms.enrol("t", "Teacher Thu", [INSTRUCTOR])
        lms.enrol("s", "Student Son")

    def link(self, **choice):
        """The teacher launches and makes a class. An admin links one that exists."""
        page = launch(self.lms, self.lms.deep_link("t"))
        self.teacher, self.choosing = page.reader, page.request.path
        [context] = self.admin.get("/api/lti/contexts")["items"]
        self.url = f"/api/lti/contexts/{context['id']}"
        if "class_id" in choice:
            self.admin.put(f"{self.url}/class", choice)
        else:
            self.teacher.post(f"{self.choosing}/class", choice)
        self.id, self.class_id = context["id"], self.context()["class_id"]
        return self

    def context(self):
        return self.admin.get("/api/lti/contexts")["items"][0]

    def open(self, person, custom=QUIZ, status=200, reader=None, **options):
        return launch(self.lms, self.lms.resource_link(person, custom, **options), status, reader)

    def read_roster(self):
        return self.admin.post(f"{self.url}/roster")

    def names(self, role="student"):
        users = {user["id"]: user["name"] for user in self.admin.get("/api/users")["items"]}
        ids = self.admin.get(f"/api/classes/{self.class_id}")[f"{role}_ids"]
        return sorted(users[id] for id in ids)
