"""Calls to the routes that write and to the commands, in an order in which each can succeed."""

from benchmarks.grown_school import LOG
from benchmarks.import_files import gift
from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS

SKILLS = b"id,name,prerequisites\nsk_new,New,sk_add\n"
ROSTER = "id,name\n" + "".join(f"new{n},Student {n}\n" for n in range(40))
FILES = {"bank.gift": gift(50), "log.csv": LOG + b"t,q,sk_add,0\n", "skills.csv": SKILLS}
FILES["roster.csv"] = ROSTER.encode()


def writes(grown, write):
    """Calls every route that writes.

    `write(route, body, **ids)` times one request, by default as the admin, and waits for any
    workflow that it starts.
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
    write("PATCH /questions/<question_id>", {"points": 3})
    write("POST /quizzes/<quiz_id>/regrade", {})
    write("POST /questions/<question_id>/regrade")
    tags = [{"id": "essay", "skill_id": ids["skill_id"]}]
    write("POST /courses/<course_id>/question-skills", {"questions": tags})
    write("POST /courses/<course_id>/retag", {"question_ids": ["essay"], "add_tags": ["hard"]})
    write("POST /quizzes/<quiz_id>/print-sets", {"count": 4})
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
    write("POST /courses/<course_id>/past-responses", file="log.csv")
    write("DELETE /courses/<course_id>/past-responses/<import_id>")
    write("POST /courses/<course_id>/calibration")
    write("POST /courses/<course_id>/replay")
    write("POST /evolution/runs", {})
    _review(grown, write)
    following = {"class_id": "next", "name": "Next"}
    following["course_id"] = write("POST /courses/<course_id>/copy", {})["id"]
    write("POST /classes/<class_id>/move-on", following | {"archive": False})

    hook = "/webhooks/<webhook_id>"
    write("POST /webhooks", {"url": admin.get(f"/api/webhooks/{ids['webhook_id']}")["url"]})
    write(f"PATCH {hook}", {"description": "Renamed"})
    for action in ("rotate-secret", "ping", "deliveries/<delivery_id>/resend", "resend"):
        write(f"POST {hook}/{action}")
    write(f"DELETE {hook}")
    write("POST /workflows/resume", {})
    write("POST /learners/<student_id>/erase", {"confirm": "student2"}, student_id="student2")
    write("DELETE /users/<user_id>", user_id="student3")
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

    waiting = grown.ids["review_id"]
    act("edit", waiting, drafts=[{"id": grown.ids["draft_id"], "title": "Renamed"}])
    act("approve", waiting, override_reason="For the benchmark.")
    write(f"{run}/rollback", {}, workflow_id=waiting)
    write("PUT /knowledge-packages/<package_id>", FRACTIONS | {"skill_id": "sk_frac"})
    act("reject", write(produce)["workflow_id"], reason="For the benchmark.")
    write(f"{run}/cancel", workflow_id=write(produce)["workflow_id"])


# Commands that run until stopped are left out. So are `content approve` and the like, which do the
# work of a route above after the same start-up as any other command.
COMMANDS = """
--help
org list
db check
db upgrade
users list
users add extra Extra --role teacher
users token extra
users revoke extra
users retire extra
workflows list
workflows status {workflow_id}
workflows logs {workflow_id}
workflows requeue
courses list
courses export {course_id} course.yaml
courses load {course_id} course.yaml
courses skills {course_id} skills.csv --preview
classes roster {class_id} roster.csv --url http://localhost --preview
classes gradebook {class_id} gradebook.xlsx
classes mastery {class_id} mastery.csv
questions template template.xlsx
questions convert bank.gift
questions import {course_id} bank.gift --preview
questions export {quiz_id} quiz.gift
quizzes analyse {quiz_id}
quizzes regrade closed --dry-run
learners replay {course_id} --student {student_id}
privacy export {student_id}
privacy erase student4 --yes
content reviews
content drafts {review_id}
content analytics
content effects
content trials
llm prompts prompts
""".strip().splitlines()
