"""A class whose students are in a course of the LMS. There, each has the id `lms-` + their own."""

from app.core.clock import new_id
from app.features.lti import keys
from app.features.lti.gradebooks import SCORE_SCOPE, catch_up_activity
from app.features.lti.models import Context, Member, Platform, ResourceLink, UserLink
from tests.lms_grades.gradebook import GradingLms

SETTINGS = {"QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "localhost"}
GRADES = "/api/classes/class/lms-grades"


class _Lms(GradingLms):
    def from_tool(self, token):
        from joserfc import jwt
        from joserfc.jwk import KeySet

        key_set = keys.public_key_set(self.school.site.runtime)
        return jwt.decode(token, KeySet.import_key_set(key_set), ["RS256"]).claims


class LinkedClass:
    def __init__(self, school, course, students=1):
        self.school, self.lms = school, _Lms(school)
        self.teacher, self.students = school.open_class(course, students)
        self.lms.id, self.context_id, issuer = new_id("lms"), new_id("ctx"), self.lms.url
        with school.writing() as db:
            keys.ensure_key(db)
            db.add(Platform(id=self.lms.id, **self.lms.details()))
            named = {"deployment_id": "1", "lms_id": "c1", "title": "Maths"}
            db.add(Context(id=self.context_id, issuer=issuer, class_id="class", **named))
            db.flush()
            for one in self.students:
                link = {"issuer": issuer, "subject": f"lms-{one.id}", "user_id": one.id}
                db.add(UserLink(id=(id := new_id("person")), role="student", **link))
                db.add(Member(context_id=self.context_id, link_id=id))

    def close(self):
        self.lms.close()

    def add_activity(self, quiz_id="quiz0", graded=True):
        url = f"{self.lms.url}/lineitems/{quiz_id}?type_id=1" if graded else None
        place = {"context_id": self.context_id, "platform_id": self.lms.id, "lms_id": quiz_id}
        grades = {"line_item_url": url, "grade_scopes": [SCORE_SCOPE]}
        with self.school.writing() as db:
            db.add(link := ResourceLink(id=new_id("link"), quiz_id=quiz_id, **place, **grades))
            catch_up_activity(db, link)

    def states(self, query=""):
        return self.teacher.get(f"{GRADES}?limit=1000&{query}")["items"]
