"""Calls to the API's routes that write, in an order in which each can succeed."""

from benchmarks.examples import LOG, SMALL_COURSE
from benchmarks.grown_school import COMMON_QUIZZES
from benchmarks.import_files import gift
from benchmarks.paper_preview import latex, word
from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS

SKILLS = b"id,name,prerequisites\nsk_new,New,sk_add\n"
ROSTER = "id,name\n" + "".join(f"new{n},Student {n}\n" for n in range(40))
FILES = {"bank.gift": gift(50), "log.csv": LOG + b"t,q,sk_add,0\n", "skills.csv": SKILLS}
FILES |= {"roster.csv": ROSTER.encode(), "paper.docx": word(50), "paper.tex": latex(50)}


def long_jobs(grown, job):
    """The workflows that go through the whole school. `job(name, id)` times one to its end."""
    admin, course = grown.people["admin"], f"/api/courses/{grown.ids['course_id']}"

    def start(path, **body):
        return admin.post(path, body or None)["workflow_id"]

    job("Calibrating the course", start(f"{course}/calibration"))
    job("Replaying every learner", start(f"{course}/replay"))
    # It is every student's first quiz, so a change of its evidence reaches all that came later.
    quiz = f"/api/quizzes/{COMMON_QUIZZES[0]}"
    question = next(one for one in admin.get(quiz)["questions"] if one["type"] == "true_false")
    admin.patch(f"/api/questions/{question['id']}", {"points": 2})
    grown.ids["regrade_id"] = start(f"{quiz}/regrade", dry_run=True)
    job("A regrade's dry run", grown.ids["regrade_id"])
    job("A regrade after a change of points, which changes no mastery", start(f"{quiz}/regrade"))
    options = [one | {"correct": not one["correct"]} for one in question["options"]]
    admin.patch(f"/api/questions/{question['id']}", {"options": options})
    job("A regrade after a change of key, which changes everyone's", start(f"{quiz}/regrade"))
    job("Renewing the class's recommendations", grown.start_renewal())


def writes(grown, write):
    """`write(route, body, **ids)` sends one request, by default as the admin.

    It waits for any workflow that the request starts.
    """
    ids, admin = grown.ids, grown.people["admin"]
    people = [{"id": f"extra{n}", "name": "Extra", "role": "student"} for n in range(40)]
    write("POST /users", {"users": people})
    [token, *_] = write("POST /tokens", {"user_ids": [one["id"] for one in people]})["tokens"]
    write("DELETE /tokens/<token_id>", token_id=token["id"])
    write("PATCH /users/<user_id>", {"name": "Renamed"})
    room = {"name": "Extra", "course_id": ids["course_id"], "student_ids": ["extra0"]}
    write("PUT /classes/<class_id>", room, class_id="extra")
    write("POST /classes/<class_id>/roster", file="roster.csv", class_id="extra")
    write("POST /submissions", {"quiz_id": "qz_mul_1", "answers": []}, role="student")
    finished = {"activity_id": ids["activity_id"], "event_type": "complete"}
    write("POST /telemetry", {"events": [finished]}, role="student")

    mark = "/submissions/<submission_id>/answers/<question_id>/mark"
    write(f"PUT {mark}", {"score": 0.5})
    write(f"DELETE {mark}")
    write(
        "PATCH /submissions/<submission_id>", {"late_accepted": True}, submission_id=ids["late_id"]
    )
    write("POST /learners/<student_id>/replay")
    write("PATCH /quizzes/<quiz_id>", {"title": "Renamed"})
    for path, body in (
        ("assignments/<class_id>", {}),
        ("extensions/<student_id>", {"extra_attempts": 1}),
    ):
        write(f"PUT /quizzes/<quiz_id>/{path}", body)
        write(f"DELETE /quizzes/<quiz_id>/{path}")
    write("PATCH /questions/<question_id>", {"points": 3}, question_id="q0_0")
    write("POST /questions/<question_id>/regrade", question_id="q0_0")
    write("POST /workflows/<workflow_id>/resume", workflow_id=grown.stopped_workflow("failed"))
    write("POST /workflows/<workflow_id>/restart", workflow_id=grown.stopped_workflow("cancelled"))
    tags = [{"id": "essay", "skill_id": ids["skill_id"]}]
    write("POST /courses/<course_id>/question-skills", {"questions": tags})
    write("POST /courses/<course_id>/retag", {"question_ids": ["essay"], "add_tags": ["hard"]})
    write("POST /quizzes/<quiz_id>/print-sets", {"count": 4})
    grown.open_attempt()
    _invigilate(write)
    _sit_a_drawn_quiz(grown, write)
    _release_an_exam(grown, write)
    _keep_marks(grown, write)
    _practise(grown, write)

    write(
        "PUT /courses/<course_id>", admin.get(f"/api/courses/{ids['course_id']}") | {"title": "New"}
    )
    write("POST /courses/<course_id>/questions/import", file="bank.gift")
    write("POST /courses/<course_id>/skills/import", file="skills.csv")
    for paper in ("paper.docx", "paper.tex"):
        write("POST /courses/<course_id>/questions/import", file=paper)
    # These start a calibration, which `long_jobs` times on the large course.
    write("POST /courses/<course_id>/past-responses", file="log.csv", course_id=SMALL_COURSE)
    write("POST /evolution/trials/<workflow_id>/stop", {"keep": "old"}, workflow_id=grown.trial())
    write("POST /evolution/runs", {})
    write("PUT /model-usage", {"daily_limit": None})
    _review(grown, write)
    following = {"class_id": "next", "name": "Next"}
    following["course_id"] = write("POST /courses/<course_id>/copy", {})["id"]
    write("POST /classes/<class_id>/move-on", following | {"archive": False})
    write("POST /classes/<class_id>/lms-grades/resend", {})
    write("POST /lti/keys", {})
    write("PATCH /lti/platforms/<platform_id>", {"name": "Renamed"})
    write(
        "POST /lti/contexts/<context_id>/matches",
        {"decisions": [grown.match_to_decide("doubtful")]},
    )

    hook = "/webhooks/<webhook_id>"
    write("POST /webhooks", {"url": admin.get(f"/api/webhooks/{ids['webhook_id']}")["url"]})
    write(f"PATCH {hook}", {"description": "Renamed"})
    for action in ("rotate-secret", "ping", "deliveries/<delivery_id>/resend", "resend"):
        write(f"POST {hook}/{action}")
    write(f"DELETE {hook}")
    write("POST /workflows/resume", {})
    write("DELETE /sign-on/accounts/<user_id>", user_id="teacher")
    write("DELETE /sign-on")
    write("DELETE /lti/user-links/<link_id>")
    write("DELETE /lti/contexts/<context_id>/class")
    write("DELETE /lti/platforms/<platform_id>")
    write("DELETE /courses/<course_id>/past-responses/<import_id>", course_id=SMALL_COURSE)
    write("POST /learners/<student_id>/erase", {"confirm": "student2"}, student_id="student2")
    write("DELETE /users/<user_id>", user_id="student3")


def removals(write):
    """These come last, because the other requests need what they remove."""
    write("DELETE /questions/<question_id>")
    write("DELETE /activities/<activity_id>")
    write("DELETE /quizzes/<quiz_id>")
    write("DELETE /knowledge-packages/<package_id>")
    write("DELETE /classes/<class_id>")
    write("DELETE /courses/<course_id>")


def _invigilate(write):
    attempt, five = "POST /attempts/<attempt_id>", {"minutes": 5}
    write(f"{attempt}/hand-in")
    write(f"{attempt}/reopen", five)
    write(f"{attempt}/add-time", five)
    write("POST /classes/<class_id>/quizzes/<quiz_id>/add-time", five)


def _sit_a_drawn_quiz(grown, write):
    pool = [choice(f"pool{n}", grown.ids["skill_id"], tags=["pool"]) for n in range(40)]
    write("POST /courses/<course_id>/questions", {"questions": pool})
    timed = {"id": "drawn", "title": "Drawn", "time_limit_seconds": 2700}
    grown.people["admin"].put(f"/api/courses/{grown.ids['course_id']}", {"quizzes": [timed]})
    draws = {"questions": [{"draw": 20, "tags": ["pool"]}]}
    write("PUT /quizzes/<quiz_id>/questions", draws, quiz_id="drawn")
    attempt = write("POST /quizzes/<quiz_id>/attempts", {}, "student", quiz_id="drawn")
    given = [{"question_id": one["id"], "selected_option_id": "a"} for one in attempt["questions"]]
    own = {"role": "student", "attempt_id": attempt["id"]}
    write("PUT /attempts/<attempt_id>/answers", {"answers": given}, **own)
    write("POST /attempts/<attempt_id>/submit", {}, **own)


def _release_an_exam(grown, write):
    question = choice("exam1", grown.ids["skill_id"])
    exam = {"id": "exam", "title": "Exam", "mode": "exam", "questions": [question]}
    grown.people["admin"].put(f"/api/courses/{grown.ids['course_id']}", {"quizzes": [exam]})
    grown.people["student"].take("exam", [{"question_id": "exam1", "selected_option_id": "a"}])
    write("POST /quizzes/<quiz_id>/release", quiz_id="exam")


def _practise(grown, write):
    course_id, step = grown.ids["course_id"], "POST /practice/<session_id>/steps/<step_id>"
    hinted = choice("hinted", "practised", hints=["Think."])
    added = {"skills": [{"id": "practised", "name": "Practised"}], "questions": [hinted]}
    grown.people["admin"].put(f"/api/courses/{course_id}", added)
    write("PUT /classes/<class_id>/topics", {"skill_ids": ["practised"]})
    started = write("POST /practice", {"course_id": course_id, "skill_id": "practised"}, "student")
    ids = {"session_id": started["id"], "step_id": started["step"]["id"]}
    write(f"{step}/hints", role="student", **ids)
    write(step, {}, "student", **ids)
    write("DELETE /classes/<class_id>/needs-help/<student_id>/<skill_id>")


def _keep_marks(grown, write):
    room, ids = "/classes/<class_id>", grown.ids
    later = write(f"POST {room}/terms", {"name": "Later", "starts_on": "2090-01-01"})
    write(f"DELETE {room}/terms/<term_id>", term_id=later["id"])
    write(f"PATCH {room}/terms/<term_id>", {"scale": "ten_point"})
    write(f"POST {room}/terms/<term_id>/columns", {"title": "Notebook"})
    entry = {"column_id": ids["column_id"], "student_id": ids["student_id"], "value": 7.5}
    write(f"PATCH {room}/marks", {"entries": [entry]})
    write(f"PATCH {room}/columns/<column_id>", {"category_id": "final"})
    write(f"POST {room}/terms/<term_id>/report-cards")
    write(f"DELETE {room}/columns/<column_id>")


def _review(grown, write):
    run, produce = "POST /workflows/<workflow_id>", "POST /knowledge-packages/<package_id>/produce"

    def act(action, workflow_id, **body):
        drafts = grown.people["admin"].get(f"/api/workflows/{workflow_id}/drafts")
        write(f"{run}/{action}", {"revision": drafts["revision"], **body}, workflow_id=workflow_id)

    waiting = grown.review()
    act("edit", waiting, drafts=[{"id": grown.ids["draft_id"], "title": "Renamed"}])
    act("approve", waiting, override_reason="For the benchmark.")
    write(f"{run}/rollback", {}, workflow_id=waiting)
    write("PUT /knowledge-packages/<package_id>", FRACTIONS | {"skill_id": "sk_frac"})
    act("reject", write(produce)["workflow_id"], reason="For the benchmark.")
    write(f"{run}/cancel", workflow_id=write(produce)["workflow_id"])
