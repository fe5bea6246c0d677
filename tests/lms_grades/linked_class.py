"""A class that is linked to a course of the LMS. There, a user's id is `lms-` and their own."""

from tests.lms_grades.gradebook import GradingLms
from tests.lti.launching import launch
from tests.support.lms import GRADES as GRADES_CLAIM
from tests.support.lms import INSTRUCTOR, LEARNER

GRADES = "/api/classes/class/lms-grades"


class LinkedClass:
    def __init__(self, school, course, students=1):
        self.school, self.lms = school, GradingLms(school).register(trusts_id_numbers=True)
        self.teacher, self.students = school.open_class(course, students)
        self.lms.page_size = 1000
        self.enrol(self.teacher, INSTRUCTOR)
        for student in self.students:
            self.enrol(student)
        launch(self.lms, self.lms.deep_link(f"lms-{self.teacher.id}"))
        [context] = self.teacher.get("/api/lti/contexts")["items"]
        self.context = f"/api/lti/contexts/{context['id']}"
        self.teacher.put(f"{self.context}/class", {"class_id": "class"})
        self.read_roster()

    def close(self):
        self.lms.close()

    def enrol(self, user, role=LEARNER):
        self.lms.enrol(f"lms-{user.id}", roles=[role], lis_person_sourcedid=user.id)

    def read_roster(self):
        self.teacher.post(f"{self.context}/roster")

    def open_activity(self, quiz_id="quiz0", status=200, **grades_claim):
        """The teacher launches it."""
        custom = {"course_id": "course", "quiz_id": quiz_id}
        claims = self.lms.resource_link(f"lms-{self.teacher.id}", custom, link_id=quiz_id)
        claims[GRADES_CLAIM] |= grades_claim
        return launch(self.lms, claims, status)

    def states(self, query=""):
        return self.teacher.get(f"{GRADES}?limit=1000&{query}")["items"]
