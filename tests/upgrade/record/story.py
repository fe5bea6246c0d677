"""What happens at the school before the upgrade, from September to November 2024.

Two classes share one course, and each has a teacher. A student's id says what they did, and a
quiz's id says what its terms are (`course.py`).
"""

from course import FUTURE, GIFT, LATER, PAST, course, flawed_answers, right_answers

from app.identity import tokens
from app.identity.models import Organization
from app.identity.service import save_users
from app.operations import retention, tallies
from tests.content.schools import behave
from tests.marking.sittings import keyed, mark_url
from tests.support.faults import refusing
from tests.support.school import Client, School

COURSE = "/api/courses/maths"
PASSWORD = "written by 0.1.0"
SETTINGS = {
    "QUIZLOOP_ROSTER_LINK_SECONDS": 200 * 365 * 86400,
    "QUIZLOOP_REGRADE_LARGEST_PIECE": 1,
    "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
}
STOPPED = [f"stopped_after_{steps}" for steps in range(6)]
CLASSES = {
    "class_a": [
        "on_time",  # Is right, and in time, on each quiz that is open. Has a marked essay.
        "late",
        "late_accepted",
        "extended",  # Has both extensions, and has used the one given after the keys were out.
        "copier",  # Hands in blanks and then the keys. Has "mastered" division in that way.
        "flawed",  # Has partial credit, a withdrawn mark and an unmarked essay.
        "never_started",
    ],
    "class_b": [
        "other_class",  # Sat a quiz that was set for class_a only.
        "long_history",  # Has 26 submissions, and so a snapshot.
        "failed",
        "cancelled",
        "retrying",
        "pending",
        "exam_in_flight",  # Stopped after the mastery step, on a quiz whose keys are hidden.
        *STOPPED,  # After so many of the five steps. After the fifth, only the webhook is due.
    ],
}
STAFF = {"teacher_class_a": "teacher", "teacher_class_b": "teacher", "volunteer": "volunteer"}
WITH_PASSWORD = ("admin", "teacher_class_a", "volunteer", "on_time", "flawed")


def found_school(site):
    """As `quizloop org create` does, but with a short id, since every row repeats it."""
    # The release's caches go by this id, and one process records both databases.
    id = "sq" if site.runtime.database.is_sqlite else "pg"
    with site.runtime.writing(id) as db:
        db.add(Organization(id=id, name="School"))
        save_users(db, [{"id": "admin", "name": "admin", "role": "admin"}])
        [issued] = tokens.issue(db, ["admin"])
    return School(site, id, issued.token, in_process=True)


class Story:
    def __init__(self, driver, model, receiver):
        self.driver, self.site, self.receiver = driver, driver.site, receiver
        self.school = found_school(self.site)
        self.admin = self.school.admin
        self.people = {"admin": self.admin}
        self.secrets = {"school": self.school.id, "password": PASSWORD}
        behave(model)

    def play(self):
        self.enrol()
        self.set_quizzes()
        self.practise()
        self.driver.go_to_day(10)
        self.sit_quizzes()
        self.driver.go_to_day(60)
        # The steps and logs of the work so far are over 30 days old, and go.
        retention.sweep(self.site.runtime)
        self.hand_in_late()
        self.mark()
        self.regrade()
        self.produce_lessons()
        self.calibrate()
        self.leave_work_in_flight()
        tallies.advance(self.site.runtime)

    def enrol(self):
        roles = STAFF | {id: "student" for students in CLASSES.values() for id in students}
        users = [{"id": id, "name": id, "role": role} for id, role in roles.items()]
        self.admin.post("/api/users", {"users": users})
        for issued in self.admin.post("/api/tokens", {"user_ids": list(roles)})["tokens"]:
            self.people[issued["user_id"]] = Client(self.school, issued["user_id"], issued["token"])
        for id in WITH_PASSWORD:
            self.admin.patch(f"/api/users/{id}", {"password": PASSWORD})
        self.admin.patch("/api/users/flawed", {"name": "Nguyễn Thị Hòa", "locale": "vi"})
        self.admin.put(COURSE, course())
        for id, students in CLASSES.items():
            members = {"student_ids": students, "teacher_ids": [f"teacher_{id}"]}
            self.admin.put(f"/api/classes/{id}", {"name": id, "course_id": "maths", **members})
        self.teacher = self.people["teacher_class_a"]
        roster = {"file": ("roster.csv", "id,name\ninvited,invited\n")}
        [invited] = self.teacher.post("/api/classes/class_a/roster", files=roster)["students"]
        self.secrets["login_link"] = invited["login_url"].rpartition("/")[2]
        self.secrets["tokens"] = {id: person.token for id, person in self.people.items()}

    def set_quizzes(self):
        for quiz_id, times in {
            "class_a_no_times": {},
            "class_a_closes_past": {"closes_at": PAST},
            "class_a_opens_future": {"opens_at": FUTURE, "closes_at": LATER},
        }.items():
            self.teacher.put(f"/api/quizzes/{quiz_id}/assignments/class_a", times)
        self.extend("extended_before_keys")
        bank = {"files": {"file": ("bank.gift", GIFT)}, "data": {"quiz_id": "imported"}}
        self.teacher.post(f"{COURSE}/questions/import", **bank)

    def practise(self):
        for attempt in range(26):
            self.take("long_history", "no_terms", option="aab"[attempt % 3])
        keys = {f"divide_{n}": {"selected_option_id": "a"} for n in range(3)}
        for day, answers in {2: {}, 4: keys, 6: keys, 8: keys}.items():
            self.driver.go_to_day(day)
            self.take("copier", "three_questions", answers=answers)

    def sit_quizzes(self):
        for quiz_id in (
            "closes_future",
            "closes_past",
            "opens_past",
            "one_attempt",
            "one_attempt_closes_future",
            "one_attempt_closes_past",
            "keys_never",
            "keys_always",
            "class_a_closes_past",
            "extended_before_keys",
            "retired",
        ):
            self.take("on_time", quiz_id)
        self.teacher.delete("/api/quizzes/retired")
        self.take("other_class", "class_a_opens_future")
        for option in "ba":
            self.take("flawed", "two_attempts", option=option)
        # With only an opening time, the first attempt shows the keys, and the second counts.
        self.take("copier", "opens_past", answers={})
        self.take("copier", "opens_past")
        for student in ("on_time", "flawed"):
            for quiz_id in ("regraded", "regrade_cancelled", "regrade_in_flight"):
                self.take(student, quiz_id, option="b" if student == "flawed" else "a")

    def hand_in_late(self):
        self.take("late", "closes_past")
        accepted = self.take("late_accepted", "one_attempt_closes_past")
        self.teacher.patch(f"/api/submissions/{accepted['submission_id']}", {"late_accepted": True})
        self.extend("extended_after_keys")
        self.take("extended", "extended_after_keys")

    def mark(self):
        right = self.take("on_time", "every_type", answers=right_answers(self.every_type()))
        self.teacher.put(mark_url(right, "why"), {"score": 2})
        self.teacher.put(mark_url(right, "why"), {"score": 3.5, "feedback": "Rõ ràng."})
        flawed = self.take("flawed", "every_type", answers=flawed_answers(self.every_type()))
        self.teacher.put(mark_url(flawed, "divide"), {"score": 0.5})
        self.teacher.put(mark_url(flawed, "sum"), {"score": 1})
        self.teacher.delete(mark_url(flawed, "sum"))

    def regrade(self):
        self.change_key_and_regrade("regraded")
        self.driver.finish_all()
        cancelled = self.change_key_and_regrade("regrade_cancelled")
        self.driver.advance(cancelled, steps=2)
        self.admin.post(f"/api/workflows/{cancelled}/cancel")

    def produce_lessons(self):
        published = self.teacher.post("/api/knowledge-packages/published/produce")["workflow_id"]
        self.driver.finish_all()
        self.people["volunteer"].post(f"/api/workflows/{published}/approve", {"revision": 1})
        self.driver.finish_all()
        self.teacher.post("/api/knowledge-packages/in_review/produce")
        for student, ending in (("on_time", "complete"), ("flawed", "dropout")):
            events = [{"activity_id": "reading", "event_type": type} for type in ("start", ending)]
            self.people[student].post("/api/telemetry", {"events": events})
        self.admin.post("/api/evolution/runs", {})
        self.driver.finish_all()

    def calibrate(self):
        """With a replay, so that every learner's state follows from this calibration."""
        log = "student_id,item_id,skill_ids,correct\ns,divide_0,division,0\n"
        self.teacher.post(f"{COURSE}/past-responses", files={"file": ("last-year.csv", log)})
        self.driver.finish_all()
        self.teacher.post(f"{COURSE}/replay")
        self.driver.finish_all()
        skills = self.admin.get("/api/learners/copier/mastery")["items"]
        assert {skill["skill_id"]: skill["status"] for skill in skills}["division"] == "mastered"

    def leave_work_in_flight(self):
        self.break_a_step("failed", retries=0)
        cancelled = self.hand_in("cancelled", "no_terms")["workflow_id"]
        self.admin.post(f"/api/workflows/{cancelled}/cancel")
        self.receiver.subscribe(self.school, events=["submission.processed"])
        self.secrets["webhook"] = self.receiver.secret
        self.break_a_step("retrying", retries=3)
        for steps, student in enumerate(STOPPED):
            self.driver.advance(self.hand_in(student, "no_terms")["workflow_id"], steps)
        exam = self.hand_in("exam_in_flight", "one_attempt_closes_future")
        self.driver.advance(exam["workflow_id"], steps=3)
        self.driver.advance(self.change_key_and_regrade("regrade_in_flight"), steps=2)
        self.hand_in("pending", "every_type", answers=right_answers(self.every_type()))

    def hand_in(self, student, quiz_id, option="a", answers=None):
        """Chooses `option` in a quiz of one question, unless `answers` are given by question."""
        if answers is None:
            answers = {f"{quiz_id}_q": {"selected_option_id": option}}
        listed = [{"question_id": id, **answer} for id, answer in answers.items()]
        return self.people[student].hand_in(quiz_id, listed)

    def take(self, student, quiz_id, **work):
        accepted = self.hand_in(student, quiz_id, **work)
        self.driver.finish_all()
        return accepted

    def break_a_step(self, student, retries):
        accepted = self.hand_in(student, "no_terms")
        with refusing(self.site, "evd_evidence", [accepted["submission_id"]]):
            self.driver.advance(accepted["workflow_id"], steps=2, retries=retries)

    def extend(self, quiz_id):
        self.teacher.put(f"/api/quizzes/{quiz_id}/extensions/extended", {"closes_at": FUTURE})

    def change_key_and_regrade(self, quiz_id):
        self.teacher.patch(f"/api/questions/{quiz_id}_q", {"options": keyed("b")})
        return self.teacher.post(f"/api/quizzes/{quiz_id}/regrade", {})["workflow_id"]

    def every_type(self):
        shown = self.people["on_time"].get("/api/quizzes/every_type")["questions"]
        return {question["id"]: question for question in shown}
