"""Gives the grown school an example of everything that a URL can name."""

import re
from urllib.parse import urlencode, urlsplit

from app.base.workflows import service as workflows
from app.core.clock import now
from app.demo import school as demo
from app.learners.models import SkillStates
from app.learners.steps import RECOMMENDATION_GENERATION
from benchmarks.grown_school import COMMON_QUIZZES
from tests.console.forms.tabs import OpenForm
from tests.console.reader import PASSWORD, Reader
from tests.lti.launching import launch
from tests.support.by_hand import failed_at_the_last_step
from tests.support.classroom import start_trial
from tests.support.courses import ladder
from tests.support.identity_provider import fields_for
from tests.support.lms import INSTRUCTOR
from tests.support.model_replies import FRACTIONS
from tests.support.school import client_of, link_for

ROLES = ("admin", "teacher", "student", "volunteer")
# It takes the requests whose own work does not grow with a course, but which start a long job.
SMALL_COURSE = "course"
ESSAY = {"id": "essay", "type": "essay", "text": "Explain $x^2$."}
TERM = f"/api/classes/{demo.CLASS_ID}/terms/first"
LOG = b"student_id,item_id,skill_ids,correct\ns,q,k0,1\n"
# The reads that need a query.
QUERIES = {
    "/api/courses/<course_id>/reading": "?type=expression&text=2x%2B1",
    "/study/reading": "?course_id=<course_id>&typed=1,250",
}


class Examples:
    """`ids` has a value for each path parameter, by its name.

    What a request can use up, such as an open attempt, has a method that makes sure there is one.
    """

    def __init__(self, school, lms, identity_provider, receiver_url):
        self.school, self.lms, self.identity_provider = school, lms, identity_provider
        self.people = {role: client_of(school, role) for role in ROLES}
        self.admin, self.teacher, self.student = (self.people[role] for role in ROLES[:3])
        self.ids = {
            "class_id": demo.CLASS_ID,
            "course_id": demo.COURSE_ID,
            "filename": "console.css",
            "format": "xlsx",
            "lesson_id": "lesson",
            "name": "dot.png",
            "package_id": "kp_frac",
            "path": "swagger-ui.css",
            "quiz_id": COMMON_QUIZZES[0],
            "report": "gradebook",
            "school": school.id,
            "skill_id": "sk_add",
            "student_id": "student",
            "term_id": "first",
            "user_id": "student",
        }
        self._add_course_parts(receiver_url)
        self._add_small_course()
        self._add_class_work()
        self.practice()
        self.review()
        self.trial()

    def path_of(self, rule):
        """Fills in a URL rule. Some parameters mean different things in different routes."""
        ids = self.ids
        if "templates" in rule:
            ids = ids | {"name": "roster.xlsx"}
        elif rule.startswith("/lessons/"):
            ids = ids | {"activity_id": ids["lesson_id"]}
        elif kind := re.search("regrade|review|drafts|trial", rule):
            ids = ids | {"workflow_id": ids[f"{kind[0].replace('drafts', 'review')}_id"]}
        return re.sub(r"<(?:path:)?(\w+)>", lambda name: ids[name[1]], rule + QUERIES.get(rule, ""))

    def open_attempt(self):
        attempts = f"/api/quizzes/{self.ids['quiz_id']}/attempts"
        self.ids["attempt_id"] = self.student.post(attempts, {})["id"]

    def column(self):
        self.ids["column_id"] = self.teacher.post(f"{TERM}/columns", {"title": "Oral"})["id"]

    def practice(self):
        session = self.student.post("/api/practice", {"course_id": demo.COURSE_ID})
        self.ids |= {"session_id": session["id"], "step_id": session["step"]["id"]}

    def review(self):
        """Returns the id of a run that waits for its reviewer."""
        self.school.settle(600)
        if "review_id" not in self.ids or self._status("review_id") != "waiting_human":
            waiting = self.admin.get("/api/workflows?status=waiting_human")["items"]
            for earlier in waiting:
                self.admin.post(f"/api/workflows/{earlier['id']}/cancel")
            id = self.admin.post("/api/knowledge-packages/kp_frac/produce")["workflow_id"]
            self.school.wait_for(id, "waiting_human")
            self.ids |= {"review_id": id, "draft_id": self._first(f"/workflows/{id}/drafts")}
        return self.ids["review_id"]

    def trial(self):
        trials = self.admin.get("/api/evolution/trials")["items"]
        if not any(one["status"] == "running" for one in trials):
            self.ids["trial_id"] = start_trial(self.admin)
        return self.ids["trial_id"]

    def stopped_workflow(self, status):
        """Returns the id of a submission's workflow that has "failed", or is "cancelled"."""
        id = failed_at_the_last_step(self.school, self._outsider)
        if status == "cancelled":
            self.admin.post(f"/api/workflows/{id}/cancel")
        self.ids["workflow_id"] = id
        return id

    def start_renewal(self):
        """Does what beat does once the class's reviews have come due."""
        members = self.admin.get(f"/api/classes/{demo.CLASS_ID}")["student_ids"]
        due = [{"student_id": id, "course_id": demo.COURSE_ID} for id in members]
        with self.school.writing() as db:
            db.update_many(SkillStates, due, review_at=now())
            name = RECOMMENDATION_GENERATION.name
            return workflows.start(db, name, "schedule", demo.COURSE_ID, course_id=demo.COURSE_ID)

    def link_lms(self):
        """Links the class to the LMS, with a quiz as an activity."""
        lms, admin = self.lms, self.admin
        self.ids["platform_id"], lms.page_size = lms.register(trusts_id_numbers=True).id, 100
        for id in admin.get(f"/api/classes/{demo.CLASS_ID}")["student_ids"]:
            lms.enrol(id, lis_person_sourcedid=id)
        lms.enrol("teacher", roles=[INSTRUCTOR])
        link = {"platform_id": self.ids["platform_id"], "subject": "teacher", "user_id": "teacher"}
        self.ids["link_id"] = admin.post("/api/lti/user-links", link)["id"]
        browser, quiz = self.new_browser(), {"course_id": demo.COURSE_ID, "quiz_id": "qz_mul_1"}
        choosing = launch(lms, lms.deep_link("teacher"), reader=browser).request.path
        self.ids["context_id"] = self._first("/lti/contexts")
        context = f"/api/lti/contexts/{self.ids['context_id']}"
        admin.put(f"{context}/class", {"class_id": demo.CLASS_ID})
        admin.post(f"{context}/roster")
        browser.get(f"{choosing}/choice?quiz_id=qz_mul_1")
        launch(lms, lms.resource_link("teacher", quiz), reader=self.new_browser())
        launch(lms, lms.resource_link("student", quiz), reader=self.new_browser())

    def match_to_decide(self, id):
        """Has the LMS list someone who may be a student of the class. Returns a decision."""
        self.admin.patch(f"/api/lti/platforms/{self.lms.id}", {"trusts_id_numbers": False})
        self.admin.post(f"/api/lti/contexts/{self.ids['context_id']}/roster")
        self.teacher.post(
            f"/api/classes/{demo.CLASS_ID}/roster",
            files={"file": ("roster.csv", f"id,name\n{id},Lan\n".encode())},
        )
        self.lms.enrol(id, "Lan", lis_person_sourcedid=id)
        self.admin.post(f"/api/lti/contexts/{self.ids['context_id']}/roster")
        return {"subject": id, "student_id": id}

    def link_sign_on(self):
        """Sets the provider, and signs the teacher in through it."""
        email = "teacher@school.example"
        self.admin.patch("/api/users/teacher", {"email": email})
        self.admin.put("/api/sign-on", fields_for(self.identity_provider))
        self.sign_on("teacher", email)

    def sign_on(self, subject, email):
        """Returns a new browser that has come back from the provider."""
        browser = self.new_browser()
        leaving = browser.get(f"/login/sign-on/{self.school.id}", 303, follow_redirects=False)
        claims = {"sub": subject, "email": email, "email_verified": True}
        back = urlsplit(self.identity_provider.approve(leaving.location, **claims))
        browser.get(f"{back.path}?{back.query}")
        return browser

    def open_links(self):
        """Opens the pages whose addresses are secrets, or come from the LMS."""
        browser = self.new_browser()
        form = OpenForm.all_on(browser.get(link_for(self.school, self._outsider.id)))[0]
        form.send(browser, {"password": PASSWORD})
        entering = self.admin.post("/api/users/student/console-link", {})
        invitation = self.admin.post("/api/lti/invitations")
        for made in (entering, invitation):
            self.new_browser().get(urlsplit(made["url"]).path)
        query = urlencode(self.lms.login_query(self.lms.deep_link("teacher")))
        self.new_browser().get(f"/lti/login?{query}", 303, follow_redirects=False)

    def new_browser(self):
        return Reader(self.school.site, served=True)

    def _add_course_parts(self, receiver_url):
        closed = {"id": "closed", "title": "Essay", "closes_at": "2020-01-01", "questions": [ESSAY]}
        image = {"name": "dot.png", "media_type": "image/png", "data": "AAAA"}
        lesson = {"id": "lesson", "title": "Sums", "skill_id": "sk_add", "type": "reading"}
        parts = {"quizzes": [closed], "images": [image], "activities": [lesson | {"body": "."}]}
        admin = self.admin
        admin.put(f"/api/courses/{demo.COURSE_ID}", parts)
        admin.put("/api/knowledge-packages/kp_frac", FRACTIONS | {"skill_id": "sk_frac"})
        webhook = admin.post("/api/webhooks", {"url": receiver_url})["id"]
        late = self.student.take("closed", [{"question_id": "essay", "answer_text": "A square."}])
        admin.patch(f"/api/webhooks/{webhook}", {"events": ["workflow.failed"]})
        self.ids |= {
            "activity_id": self._first("/activities"),
            "delivery_id": self._first(f"/webhooks/{webhook}/deliveries"),
            "late_id": late["submission_id"],
            "question_id": admin.get(f"/api/quizzes/{self.ids['quiz_id']}")["questions"][0]["id"],
            "webhook_id": webhook,
        }

    def _add_small_course(self):
        course = f"/api/courses/{SMALL_COURSE}"
        _, [self._outsider] = self.school.open_class(ladder() | {"activities": []})
        self.admin.post(f"{course}/past-responses", files={"file": ("log.csv", LOG)})
        self.ids["import_id"] = self._first(f"/courses/{SMALL_COURSE}/past-responses")

    def _add_class_work(self):
        teacher, quiz_id = self.teacher, self.ids["quiz_id"]
        work = self.admin.get(f"/api/submissions?student_id=student&quiz_id={quiz_id}")["items"][0]
        self.ids |= {
            "set_id": teacher.post(f"/api/quizzes/{quiz_id}/print-sets", {"count": 4})["id"],
            "submission_id": work["submission_id"],
            "workflow_id": work["workflow_id"],
        }
        self.column()
        teacher.post(f"{TERM}/report-cards")

    def _first(self, path):
        return self.admin.get(f"/api{path}")["items"][0]["id"]

    def _status(self, name):
        return self.school.status(self.ids[name])["status"]
