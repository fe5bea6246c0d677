"""A school with one knowledge package, and the moves that a reviewer makes in it."""

from dataclasses import dataclass
from typing import Any

from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS, READING, quiz, scores, solve

SHORT_LEASES = {"QUIZLOOP_LEASE_SECONDS": 1, "QUIZLOOP_RECONCILE_SECONDS": 0.5}
COURSE = {
    "title": "Sums",
    "skills": [{"id": "sk_frac", "name": "Fractions"}],
    "quizzes": [
        {
            "id": "check",
            "title": "Check",
            "questions": [choice(f"q{n}", "sk_frac") for n in range(4)],
        }
    ],
    "knowledge_packages": [{"id": "kp", "skill_id": "sk_frac", **FRACTIONS}],
    "activities": [
        {
            "id": "old",
            "type": "reading",
            "title": "Parts",
            "body": "Hard going.",
            "skill_id": "sk_frac",
            "knowledge_package_id": "kp",
        }
    ],
}


def behave(provider):
    provider.on("write_reading", READING)
    provider.on("write_quiz", quiz())
    provider.on("write_templates", {"templates": []})
    provider.on("review", scores())
    provider.on("solve", solve)


def start_trial(teacher):
    """Adds a lesson to the ladder, and puts its revision on trial as if a sweep had proposed it."""
    school, part = teacher.school, {"id": "tried", "skill_id": "k0"}
    lesson = COURSE["activities"][0] | part | {"knowledge_package_id": "tried"}
    course = {"knowledge_packages": [part | FRACTIONS], "activities": [lesson]}
    teacher.put("/api/courses/course", course)
    id = teacher.post("/api/knowledge-packages/tried/produce")["workflow_id"]
    school.wait_for(id, "waiting_human")
    weak = "UPDATE cf_productions SET weak_activity_ids = :weak WHERE id = :id"
    school.site.sql(weak, weak='["tried"]', id=id)
    revision = teacher.get(f"/api/workflows/{id}/drafts")["revision"]
    teacher.post(f"/api/workflows/{id}/approve", {"revision": revision})
    school.wait_for(id)
    return id


class Classroom:
    def __init__(self, school, students=1, course=COURSE):
        self.school, self.admin = school, school.admin
        self.teacher, self.students = school.open_class(course, students)
        [self.volunteer] = school.users("volunteer")
        self.student = self.students[0]

    def produce(self, package="kp", **body):
        started = self.teacher.post(f"/api/knowledge-packages/{package}/produce", body or None)
        return Production(self, started["workflow_id"])

    def live(self):
        return {each["id"] for each in self.student.get("/api/activities")["items"]}

    def quizzes(self):
        return {each["id"] for each in self.student.get("/api/quizzes")["items"]}

    def versions(self):
        found = self.teacher.get("/api/knowledge-packages/kp/versions")["items"]
        return {each["version_number"]: each["status"] for each in found}

    def report(self, activity_id, completed=0, dropped=0, first=0, **fields):
        """Telemetry from that many students, beginning with the one at place `first`."""
        endings = ["complete"] * completed + ["dropout"] * dropped
        events = [
            {"student_id": student.id, "activity_id": activity_id, "event_type": type, **fields}
            for student, ending in zip(self.students[first:], endings, strict=False)
            for type in ("start", ending)
        ]
        self.admin.post("/api/telemetry", {"events": events})

    def sweep(self, **body):
        """Returns what it did about each package."""
        sweep_id = self.admin.post("/api/evolution/runs", body)["workflow_id"]
        self.school.wait_for(sweep_id)
        return self.teacher.get(f"/api/evolution/findings?sweep_id={sweep_id}")["items"]

    def analytics(self):
        return {
            each["activity_id"]: each
            for each in self.teacher.get("/api/content-analytics")["items"]
        }


@dataclass
class Production:
    room: Any
    id: str

    def url(self, action):
        return f"/api/workflows/{self.id}/{action}"

    def wait(self, status="waiting_human", **options):
        self.status = self.room.school.wait_for(self.id, status, **options)
        return self

    def read(self):
        return self.room.volunteer.get(self.url("drafts"))

    def on_revision(self, **body):
        return {"revision": self.read()["revision"], **body}

    def decide(self, action, **body):
        return self.room.volunteer.post(self.url(action), self.on_revision(**body))

    def refused(self, status, action, **body):
        return self.room.volunteer.refused(
            status, "POST", self.url(action), self.on_revision(**body)
        )

    def publish(self, **body):
        """Returns the reading and the quiz."""
        self.decide("approve", **body)
        return self.wait("completed").read()["items"]
