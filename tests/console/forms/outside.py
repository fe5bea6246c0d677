"""Links the school to an LMS and an identity provider, so that their forms appear."""

from dataclasses import dataclass

from tests.console.forms.crawler import EXISTING_TEACHER
from tests.console.reader import PASSWORD
from tests.exchange.uploads import upload
from tests.lti.launching import QUIZ, launch, user_of
from tests.sign_on.test_openid_connect import AN, Browser, set_up, signed_in_as
from tests.support.lms import INSTRUCTOR
from tests.support.school import Client, client_of

SETTINGS = {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "localhost,127.0.0.1"}


@dataclass(frozen=True)
class LmsPages:
    choosing_a_class: str
    linked_student: str
    # The LMS made this account, on the launch that led to `first_visit`.
    new_teacher: Client
    first_visit: str


def furnish_lms(lms, teacher, student, classmate):
    """Links their class. The student has a grade to send, and the classmate a match to confirm."""
    school = teacher.school
    lms.register()
    lms.enrol("teacher", roles=[INSTRUCTOR])
    lms.enrol("student")
    lms.enrol("classmate", lis_person_sourcedid=classmate.id)
    lms.enrol("new student", "Son")
    for subject, user in (("teacher", teacher), ("student", student)):
        link = {"platform_id": lms.id, "subject": subject, "user_id": user.id}
        school.admin.post("/api/lti/user-links", link)

    launch(lms, lms.deep_link("teacher"))
    [context] = teacher.get("/api/lti/contexts")["items"]
    teacher.put(f"/api/lti/contexts/{context['id']}/class", {"class_id": "class"})
    teacher.post(f"/api/lti/contexts/{context['id']}/roster")
    made_id = user_of(launch(lms, lms.resource_link("new student", QUIZ)))

    without_a_class = launch(lms, lms.resource_link("teacher", QUIZ, context="c2"))
    lms.enrol("new teacher", "Thu", [INSTRUCTOR])
    first_visit = launch(lms, lms.deep_link("new teacher", context="c3"))
    del lms.members["new teacher"]  # Or the class's roster would list them.
    existing = {"id": EXISTING_TEACHER, "name": "Mai", "role": "teacher", "password": PASSWORD}
    school.admin.post("/api/users", {"users": [existing]})
    return LmsPages(
        choosing_a_class=without_a_class.request.path,
        linked_student=f"/admin/users/{made_id}",
        new_teacher=client_of(school, user_of(first_visit)),
        first_visit=first_visit.request.path,
    )


def furnish_sign_on(identity_provider, school):
    """Returns the admin's page of a user who has signed in through the provider."""
    set_up(school, identity_provider)
    return f"/admin/users/{signed_in_as(school, identity_provider, **AN)}"


def halfway_through_sign_on(identity_provider, teacher):
    """A student whom the provider has signed in, their browser, and the page for their password."""
    school, email = teacher.school, "binh@school.example"
    roster = upload("roster.csv", f"id,name,email\nbinh,Binh,{email}\n")
    teacher.post("/api/classes/class/roster", **roster)
    school.admin.patch("/api/users/binh", {"password": PASSWORD})
    browser = Browser(school, identity_provider)
    page = browser.sign_in(sub="binh", email=email, email_verified=True).location
    return client_of(school, "binh"), browser, [page]
