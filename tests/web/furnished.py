"""A school that has one of everything that a route can name."""

import io
from dataclasses import dataclass

from app.core.clock import new_id
from app.features.lti.models import Context
from tests.support.classroom import start_trial
from tests.support.courses import ladder, picks
from tests.support.school import Client

LOG = b"student_id,item_id,skill_ids,correct\ns,q0_0,k0,1\n"
# In every title and name, so that a leak shows.
MARK = "Furnished"


@dataclass
class Furnished:
    people: dict[str, Client]
    # By the name of the path parameter.
    ids: dict[str, str]

    def ids_for(self, rule):
        """With a workflow of the type that the route is about."""
        kind = "review" if rule.endpoint.startswith("content.") else "workflow"
        kind = "trial" if "trials" in rule.rule else kind
        return self.ids | {
            "workflow_id": self.ids["regrade_id" if "regrades" in rule.rule else f"{kind}_id"]
        }


def furnish(school, receiver_url):
    package = {"id": "package", "skill_id": "k0", "title": MARK, "definition": "A definition."}
    image = {"name": "dot.png", "media_type": "image/png", "data": "AAAA"}
    course = ladder() | {"title": MARK, "knowledge_packages": [package], "images": [image]}
    for part in (*course["quizzes"], *course["activities"]):
        part["title"] = MARK
    teacher, [student] = school.open_class(course)
    admin, [volunteer] = school.admin, school.users("volunteer")
    admin.patch(f"/api/users/{student.id}", {"name": MARK})
    webhook = admin.post("/api/webhooks", {"url": receiver_url})["id"]
    results = student.take("quiz0", picks(0, "abab"))
    teacher.put("/api/quizzes/quiz0/assignments/class", {})
    teacher.put(f"/api/quizzes/quiz0/extensions/{student.id}", {"extra_attempts": 1})
    teacher.post("/api/courses/course/past-responses", files={"file": ("log.csv", io.BytesIO(LOG))})
    review = teacher.post("/api/knowledge-packages/package/produce")["workflow_id"]
    regrade = teacher.post("/api/quizzes/quiz0/regrade", {})["workflow_id"]
    column = teacher.post("/api/classes/class/terms/first/columns", {"title": MARK})["id"]
    attempt = student.post("/api/quizzes/quiz1/attempts", {})["id"]
    printed = teacher.post("/api/quizzes/quiz0/print-sets", {"count": 1})["id"]
    practice = student.post("/api/practice", {"course_id": "course"})
    lms = {"name": MARK, "issuer": receiver_url, "client_id": school.id, "deployment_ids": ["1"]}
    lms |= dict.fromkeys(("authorization_url", "token_url", "jwks_url"), receiver_url)
    platform = admin.post("/api/lti/platforms", lms)["id"]
    person = {"platform_id": platform, "subject": MARK, "user_id": student.id}
    with school.writing() as db:
        key = {"issuer": receiver_url, "deployment_id": "1", "lms_id": "1"}
        db.add(Context(id=(context := new_id("ctx")), title=MARK, class_id="class", **key))
    school.settle()

    def first(path):
        return admin.get(f"/api{path}")["items"][0]["id"]

    ids = {
        "activity_id": "read0",
        "attempt_id": attempt,
        "class_id": "class",
        "column_id": column,
        "context_id": context,
        "course_id": "course",
        "delivery_id": first(f"/webhooks/{webhook}/deliveries"),
        "import_id": first("/courses/course/past-responses"),
        "link_id": admin.post("/api/lti/user-links", person)["id"],
        "name": "dot.png",
        "package_id": "package",
        "platform_id": platform,
        "question_id": "q0_0",
        "quiz_id": "quiz0",
        "regrade_id": regrade,
        "review_id": review,
        "set_id": printed,
        "session_id": practice["id"],
        "skill_id": "k0",
        "step_id": practice["step"]["id"],
        "student_id": student.id,
        "submission_id": results["submission_id"],
        "term_id": "first",
        "token_id": first("/tokens"),
        "trial_id": start_trial(teacher),
        "user_id": student.id,
        "webhook_id": webhook,
        "workflow_id": results["workflow_id"],
    }
    people = {"admin": admin, "teacher": teacher, "student": student, "volunteer": volunteer}
    return Furnished(people, ids)
