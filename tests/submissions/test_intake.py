from concurrent.futures import ThreadPoolExecutor

import pytest

from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import Actor, Role
from app.core.batcher import Waiter
from app.pipeline.intake import accept, intake_batcher
from tests.quizzes.exams import from_now
from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.statements import statements

PATH = "/api/submissions"


def body(options="aabb", **fields):
    return {"quiz_id": "quiz0", "class_id": "class", "answers": picks(0, options), **fields}


def at_once(student, bodies, **options):
    with ThreadPoolExecutor(len(bodies)) as pool:
        return list(pool.map(lambda one: student.call("POST", PATH, one, **options), bodies))


def test_the_reply_names_the_submission_and_its_workflow_in_the_students_language(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder(), locale="vi")
    reply = student.call("POST", PATH, body())
    accepted = reply.json()
    assert (reply.status_code, accepted["status"]) == (202, "accepted")
    assert accepted["message"].startswith("Bài làm")
    assert accepted["submission"]["id"] == accepted["submission_id"]
    assert accepted["workflow"] == {"id": accepted["workflow_id"], "status": "queued"}
    assert all(student.get(url) for url in accepted["urls"].values())


@pytest.mark.parametrize(
    ("fields", "headers"),
    [({}, {}), ({"started_at": "2026-07-17T16:50:00Z"}, {}), ({}, {"Idempotency-Key": "k"})],
    ids=["same answers", "same start", "same key"],
)
def test_a_double_click_is_one_submission(school, fields, headers):
    _, [student] = school.open_class(ladder(max_attempts=1))
    replies = at_once(student, [body(**fields)] * 6, headers=headers)
    assert {(reply.status_code, reply.text) for reply in replies} == {(202, replies[0].text)}
    school.settle()
    assert_processed_once(school, 1, questions=4)


def test_a_repeat_is_recognised_after_other_attempts_and_with_other_answers_is_refused(school):
    _, [student] = school.open_class(ladder())
    key, start = {"Idempotency-Key": "k"}, {"started_at": "2026-07-17T23:50:00+07:00"}
    first = student.post(PATH, body(**start), headers=key)
    assert student.post(PATH, body("cccc"))["submission"]["attempt_number"] == 2

    assert student.post(PATH, body(**start), headers=key) == first
    assert student.post(PATH, body(started_at="2026-07-17T16:50:00Z")) == first
    student.refused(409, "POST", PATH, body("aaaa"), headers=key)
    student.refused(409, "POST", PATH, body("aaaa", **start))
    assert school.count("lrn_submissions") == 2


def test_identical_answers_are_a_new_attempt_once_the_window_has_passed(new_site):
    school = new_site(QUIZLOOP_REPEAT_SECONDS=0).new_school(in_process=True)
    _, [student] = school.open_class(ladder())
    assert [student.post(PATH, body())["submission"]["attempt_number"] for _ in "12"] == [1, 2]


def test_of_two_tabs_with_one_attempt_one_counts(school):
    _, [student] = school.open_class(ladder(max_attempts=1))
    replies = at_once(student, [body("aaaa"), body("bbbb"), body("cccc")])
    assert sorted(reply.status_code for reply in replies) == [202, 409, 409]
    assert school.count("lrn_submissions") == 1


def test_two_web_processes_make_one_submission_of_a_repeat(school):
    _, [student] = school.open_class(ladder())
    handin = SubmissionRequest.of(Actor(school.id, student.id, Role.STUDENT), body())
    with ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(lambda _: accept(school.site.runtime, [handin])[0], range(4)))
    assert len(set(receipts)) == 1


BAD = {
    "quiz_id": {"quiz_id": None},
    "started_at": {"started_at": "0001-01-01T00:00:00+14:00"},
    "answers": {"answers": picks(0, "a") * 10_001},
    "answers.0.question_id": {"answers": picks(1, "a")},
    "answers.1.question_id": {"answers": picks(0, "a") * 2},
    "answers.2.selected_option_id": {"answers": picks(0, "aaz")},
    "answers.0.answer_text": {"answers": [{"question_id": "q0_0", "answer_text": "a\0"}]},
    "answers.0.selected_option_id": {
        "answers": [{"question_id": "q0_0", "selected_option_id": []}]
    },
    "answers.0.option": {"answers": [{"question_id": "q0_0", "option": "a"}]},
    "answers.0.time_spent_seconds": {"answers": [picks(0, "a")[0] | {"time_spent_seconds": "NaN"}]},
    "answers.0": {"answers": [7]},
}


def test_bad_input_is_refused_by_field_and_stores_nothing(school):
    _, [student] = school.open_class(ladder())
    for field, change in BAD.items():
        error = student.refused(422, "POST", PATH, body() | change)
        assert field in error["details"]
        assert error["message"].startswith(field)
    for text in (b"{", b"\xff", b'{"quiz_id": "\\ud800"}', b'{"answers": NaN}', b"[" * 100_000):
        student.refused(400, "POST", PATH, data=text)
    student.refused(413, "POST", PATH, data=b" " * 1_100_000)
    student.refused(404, "POST", PATH, body(quiz_id="other"))
    student.refused(404, "POST", PATH, body(class_id="other"))
    assert school.count("lrn_submissions") == school.count("ops_workflows") == 0


def test_a_question_that_is_left_out_scores_nothing_and_is_evidence(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    results = student.take("quiz0", [picks(0, "a")[0] | {"answer_text": None}])
    assert [answer["score"] for answer in results["answers"]] == [1, 0, 0, 0]
    assert results["mastery_updates"][0]["evidence_count"] == 4


def test_hasty_and_repeated_answers_weigh_less_and_a_clock_ahead_is_not_haste(school):
    _, [student] = school.open_class(ladder(questions=2, mode="homework"))
    hasty, slow = picks(0, "aa")
    first = student.take("quiz0", [hasty | {"time_spent_seconds": 1.4}, slow])
    again = student.take("quiz0", [hasty, slow])
    ahead = student.take("quiz1", picks(1, "aa"), started_at=from_now(hours=7))
    weights = "SELECT weight FROM evd_evidence WHERE submission_id = :id ORDER BY position"
    found = [school.site.sql(weights, id=one["submission_id"]) for one in (first, again, ahead)]
    assert found == [[(0.2,), (1,)], [(0.3,), (0.3,)], [(1,), (1,)]]


def test_many_hand_ins_share_a_few_statements_and_a_refusal_spoils_no_other(new_site, database):
    school = new_site(database).new_school(in_process=True)
    _, students = school.open_class(ladder(), 30)
    attempt = students[0].post("/api/quizzes/quiz0/attempts", {})
    students[0].post(f"/api/attempts/{attempt['id']}/submit")
    handins = [
        SubmissionRequest.of(
            Actor(school.id, student.id, Role.STUDENT), body("az" if place == 7 else "ab")
        )
        for place, student in enumerate(students)
    ]
    with statements(school.site) as sent:
        replies = accept(school.site.runtime, handins)
    assert len([sql for sql in sent if "BEGIN" not in sql]) == 4
    assert [place for place, one in enumerate(replies) if isinstance(one, Exception)] == [7]


def test_one_organisations_error_does_not_double_a_hand_in_of_another_in_its_batch(new_site):
    """A lock timeout takes seconds, after which a second try may no longer pass for a repeat."""
    site = new_site(QUIZLOOP_REPEAT_SECONDS=0)
    schools, batch = [site.new_school(in_process=True) for _ in range(2)], []
    for school in schools:
        _, [student] = school.open_class(ladder())
        body = {"quiz_id": "quiz0", "answers": picks(0, "aaaa")}
        batch.append(Waiter(SubmissionRequest.of(Actor(school.id, student.id, Role.STUDENT), body)))
    site.sql(
        "CREATE TRIGGER planted BEFORE INSERT ON lrn_submissions"
        f" WHEN NEW.organization_id = '{schools[1].id}' BEGIN SELECT RAISE(ABORT, 'planted'); END"
    )
    batcher = intake_batcher(site.runtime)
    for waiting in batch:
        batcher._waiting.put(waiting)
    batcher(SubmissionRequest.of(batch[0].item.student, {"quiz_id": "quiz1", "answers": []}))
    assert batch[1].settled.wait(30)
    assert isinstance(batch[1].outcome, Exception)
    assert schools[0].count("lrn_submissions", "quiz_id = 'quiz0'") == 1
