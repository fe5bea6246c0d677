"""Sends the console's requests that need more than a page's form: a script, or a special state."""

from io import BytesIO

from PIL import Image

from benchmarks.examples import SMALL_COURSE
from tests.console.reader import PASSWORD, Reader, credentials
from tests.lti.launching import launch
from tests.support.courses import choice
from tests.support.lms import INSTRUCTOR

REVISION = "SELECT revision FROM cur_courses WHERE id = :id"


def post_directly(grown):
    browsers = {role: Reader.signed_in(one, served=True) for role, one in grown.people.items()}

    def post(rule, fields=None, role="admin", status=200, **ids):
        for name, id in ids.items():
            rule = rule.replace(f"<{name}>", id)
        reply = browsers[role].post(grown.path_of(rule), fields, status)
        grown.school.settle(3600)
        return reply

    for scenario in (_study, _sit, _write, _teach, _administer, _link_accounts):
        scenario(grown, post)


def _study(grown, post):
    lesson = "/study/activities/<lesson_id>"
    post(f"{lesson}/events", {"event_type": "start"}, "student", 204)
    post(lesson, role="student")
    hinted = choice("hinted_again", "hinted", hints=["Think."])
    added = {"skills": [{"id": "hinted", "name": "Hinted"}], "questions": [hinted]}
    grown.admin.put(grown.path_of("/api/courses/<course_id>"), added)
    wanted = {"course_id": grown.ids["course_id"], "skill_id": "hinted"}
    session = grown.student.post("/api/practice", wanted)
    ids = {"session_id": session["id"], "step_id": session["step"]["id"]}
    post("/study/practice/<session_id>/<step_id>/hints", role="student", **ids)


def _sit(grown, post):
    questions = [choice(f"sat{n}", grown.ids["skill_id"]) for n in range(40)]
    exam = {"id": "sat", "title": "Sat", "mode": "exam", "time_limit_seconds": 2700}
    course = {"quizzes": [exam | {"questions": questions}]}
    grown.admin.put(grown.path_of("/api/courses/<course_id>"), course)
    for action in ("start", "attempt"):
        post(f"/study/quizzes/sat/{action}", {"sitting_id": 1}, "student")
    attempt_id = grown.student.post("/api/quizzes/sat/attempts", {})["id"]
    post(f"/study/attempts/{attempt_id}", {"question": "sat0", "answer/sat0": "a"}, "student")
    quiz = "/classes/<class_id>/quizzes/sat"
    post(f"{quiz}/live/{attempt_id}/add-time", {"minutes": 5})
    grown.student.post(f"/api/attempts/{attempt_id}/submit", {})
    grown.admin.put("/api/quizzes/sat/extensions/student", {"extra_attempts": 1})
    post(f"{quiz}/extensions/withdraw", {"student_id": "student"})
    post("/quizzes/sat/release")


def _write(grown, post):
    course, picture = "/courses/<course_id>", BytesIO()
    post(f"{course}/lessons/preview", {"body": "A square is $x^2$. " * 200})
    Image.effect_noise((800, 600), 50).save(picture, "PNG")
    picture.seek(0)
    assert "address" in post(f"{course}/pictures", {"file": (picture, "noise.png")}).json
    for action in ("preview", "new"):
        post(f"{course}/questions/{action}?type=essay", {"text": "Explain $x^2$."})
    grown.admin.delete("/api/questions/hinted_again")
    post("/questions/hinted_again/bring-back")
    post(f"{course}/skill-proposal/questions", {"skill/essay": "hinted"})
    [revision] = grown.school.site.sql(REVISION, id=grown.ids["course_id"])[0]
    post(f"{course}/skill-suggestions/surest", {"revision": revision})
    review = f"/api/workflows/{grown.review()}"
    revision = grown.admin.get(f"{review}/drafts")["revision"]
    grown.admin.post(f"{review}/approve", {"revision": revision, "override_reason": "Timed."})
    grown.school.settle(3600)
    post("/reviews/<workflow_id>/rollback")


def _teach(grown, post):
    room = grown.path_of("/api/classes/<class_id>")
    term = grown.admin.post(f"{room}/terms", {"name": "Later", "starts_on": "2091-01-01"})
    post("/classes/<class_id>/terms/<term_id>/delete", term_id=term["id"])
    stored = {name: grown.admin.get(room)[name] for name in ("name", "course_id", "student_ids")}
    *staying, leaver = stored["student_ids"]
    grown.admin.put(room, stored | {"student_ids": staying})
    post("/classes/<class_id>/former-students/<student_id>", student_id=leaver)
    moving = [id for id in staying if not grown.admin.get(f"/api/users/{id}")["retired"]]
    following = {"name": "Moved", "course_id": SMALL_COURSE, "student_ids": moving}
    post("/classes/<class_id>/move-on", following)
    decision = grown.match_to_decide("uncertain")
    chosen = {f"person/{decision['subject']}": decision["student_id"]}
    post("/classes/<class_id>/lms/<context_id>/matches", chosen)


def _administer(grown, post):
    grown.stopped_workflow("cancelled")
    post("/admin/workflows/<workflow_id>/restart")
    post("/admin/users/extra1/retired", {"retired": "true"})


def _link_accounts(grown, post):
    [colleague], lms = grown.school.users("teacher"), grown.lms
    lms.enrol("newcomer", roles=[INSTRUCTOR])
    browser = grown.new_browser()
    choosing = launch(lms, lms.deep_link("newcomer", "another"), reader=browser).request.path
    browser.post(f"{choosing}/account", credentials(colleague))
    browser.post(f"{choosing}/class", {"course_id": SMALL_COURSE})
    [link] = grown.admin.get(f"/api/lti/user-links?user_id={colleague.id}")["items"]
    post(f"/admin/users/{colleague.id}/lms/{link['id']}/unlink")

    # An address that a teacher gave opens an account only with its password.
    roster = b"id,name,email\nconfirming,Minh,minh@school.example\n"
    grown.teacher.post(
        grown.path_of("/api/classes/<class_id>/roster"), files={"file": ("roster.csv", roster)}
    )
    grown.admin.patch("/api/users/confirming", {"password": PASSWORD})
    browser = grown.sign_on("confirming", "minh@school.example")
    browser.post(f"/login/sign-on/{grown.school.id}/password", {"password": PASSWORD})
    post("/admin/users/confirming/unlink")
