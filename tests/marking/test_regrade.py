import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import ANY

import pytest
from sqlalchemy import select

from app.attempts.models import Submission
from app.base.identity.actor import Actor
from app.base.workflows.definition import Run
from app.base.workflows.models import Workflow
from app.features.marking.regrade import start_regrade
from app.features.marking.steps import find_submissions, regrade_batch
from app.learners.models import SkillStates
from app.pipeline import steps
from tests.marking.sittings import course_with, keyed, mark_url, regrade, results_of
from tests.support.courses import choice, ladder, picks
from tests.support.servers import kill, until


def fix_key(teacher, key, question_id="q0_1"):
    return teacher.patch(f"/api/questions/{question_id}", {"options": keyed(key)})


def always_right():
    course = ladder()
    course["quizzes"][0]["questions"][1]["options"] = keyed("c")
    return course


def record_of(school):
    """All that the school knows of each learner, without ids and times."""
    listed = school.admin.get("/api/submissions?limit=1000")["items"]
    history, advice = {}, {}
    for one in reversed(listed):
        results = results_of(school.admin, one)
        told = [results[name] for name in ("score", "max_score", "answers", "mastery_updates")]
        history.setdefault(one["student_id"], []).append(told)
        given = results["recommendation"] or {}
        advice[one["student_id"]] = results["gaps"], given.get("kind"), given.get("activity_id")
    with school.reading() as db:
        mastery = {
            row.student_id: {k: (s.mastery, s.evidence_count) for k, s in row.state.skills.items()}
            for row in db.scalars(select(SkillStates))
        }
    return history, advice, mastery, school.count("evd_evidence")


def test_a_fixed_key_leaves_the_school_as_if_it_had_always_been_right(site):
    chance = random.Random(4)
    script = [
        (student, quiz, "".join(chance.choices("abc", [3, 1, 2], k=4)))
        for quiz in (0, 1, 0, 0)
        for student in range(12)
    ]

    def hand_in(students, part):
        for student, quiz, options in part:
            students[student].hand_in(f"quiz{quiz}", picks(quiz, options))

    lucky, mended = site.new_school(), site.new_school()
    hand_in(lucky.open_class(always_right(), 12)[1], script)
    teacher, students = mended.open_class(ladder(), 12)
    hand_in(students, script[:36])
    with ThreadPoolExecutor(1) as others:
        arriving = others.submit(hand_in, students, script[36:])
        fix_key(teacher, "b")
        teacher.post("/api/quizzes/quiz0/regrade")
        fix_key(teacher, "c")
        status = regrade(teacher)
        arriving.result()
    lucky.settle()
    mended.settle()

    assert record_of(mended) == record_of(lucky)
    assert status["progress"]["detail"]["done"] == status["progress"]["detail"]["total"]
    assert mended.count("rec_recommendations") == len(script)
    assert regrade(teacher)["output"]["submissions"] == 0


def test_a_regrade_mends_a_submission_wherever_its_own_workflow_stands(new_site, database):
    site = new_site(database)
    lucky, mended = (site.new_school(in_process=True) for _ in range(2))
    for school, course in ((lucky, always_right()), (mended, ladder())):
        teacher, students = school.open_class(course, 5)
        receipts = [student.hand_in("quiz0", picks(0, "acbb")) for student in students]
    for ended, receipt in enumerate(receipts):
        id = receipt["workflow_id"]
        with mended.writing() as db:
            for step in steps.POST_QUIZ.steps[:ended]:
                step.work(db, [Run(id, mended.id, receipt["submission_id"], {}, {}, 0, 0)])
        stall = "UPDATE ops_workflows SET status = 'failed', next_step = :step WHERE id = :id"
        site.sql(stall, step=steps.POST_QUIZ.steps[ended].name, id=id)
    fix_key(teacher, "c")
    site.start("serve")

    assert regrade(teacher)["output"]["changed"] == 4
    assert mended.admin.post("/api/workflows/resume", {}) == {"resumed": 5}
    lucky.settle()
    mended.settle()
    assert record_of(mended) == record_of(lucky)


def test_a_hand_in_that_read_the_old_key_and_commits_after_the_regrade_is_caught(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    taken = student.take("quiz0", picks(0, "acaa"))
    with sqlite_school.reading() as db:
        old_paper = db.scalar(select(Submission.paper_id))
    fix_key(teacher, "c")
    with sqlite_school.writing() as db:
        start_regrade(db, Actor.operator(sqlite_school.id), "quiz0")
        assert db.scalar(select(Submission.paper_id)) == old_paper
        [graded] = steps.grading.grade(db, [taken["submission_id"]])
    assert (taken["score"], graded.score) == (3, 4)


def test_a_dry_run_says_whose_scores_would_change_and_changes_nothing(school):
    teacher, students = school.open_class(ladder(), 3)
    colleague, _ = school.open_class(id="other")
    for student, option in zip(students, "abc", strict=True):
        student.take("quiz0", picks(0, f"a{option}aa"))
    fix_key(teacher, "c")
    before = record_of(school)

    output = regrade(teacher, dry_run=True)["output"]
    changes = teacher.get(output["changes_url"])["items"]
    assert [(c["student_id"], c["before"], c["after"]) for c in changes] == [
        (students[0].id, 4, 3),
        (students[2].id, 3, 4),
    ]
    assert (output["submissions"], output["changed"], output["requested_by"]) == (3, 2, teacher.id)
    assert record_of(school) == before
    assert colleague.get(output["changes_url"])["items"] == []
    assert teacher.get(regrade(teacher)["output"]["changes_url"])["items"] == changes


def test_a_question_thrown_out_gives_everyone_its_points_and_no_evidence(school):
    teacher, [early, later] = school.open_class(ladder(), 2)
    first = early.take("quiz0", picks(0, "abaa"))
    teacher.patch("/api/questions/q0_1", {"voided": True})
    regrade(teacher)
    second = later.take("quiz0", picks(0, "a"))

    assert [results_of(teacher, one)["score"] for one in (first, second)] == [4, 2]
    assert school.count("evd_evidence", "question_id = 'q0_1'") == 0
    assert results_of(teacher, first)["mastery_updates"][0]["evidence_count"] == 3

    teacher.patch("/api/questions/q0_1", {"voided": False})
    regrade(teacher)
    assert results_of(teacher, first) == first | {"updated_at": ANY}


def test_a_mark_survives_a_regrade_as_its_share_of_the_points(school):
    teacher, [student] = school.open_class(ladder())
    taken = student.take("quiz0", picks(0, "abaa"))
    teacher.put(mark_url(taken, "q0_1"), {"score": 0.5, "feedback": "Half right."})
    teacher.patch("/api/questions/q0_1", {"options": keyed("b"), "points": 3})
    regrade(teacher)

    results = results_of(student, taken)
    assert (results["score"], results["max_score"]) == (4.5, 6)
    assert results["answers"][1]["feedback"] == "Half right."


def test_a_regrade_keeps_to_the_questions_that_were_asked(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    taken = student.take("quiz0", picks(0, "acaa"))
    teacher.patch("/api/quizzes/quiz0", {"questions": [choice("added")]})
    teacher.delete("/api/questions/q0_1")
    fix_key(teacher, "c")
    regrade(teacher)

    assert [results_of(teacher, taken)[name] for name in ("score", "max_score")] == [4, 4]


@pytest.mark.parametrize(
    ("question", "mended"),
    [
        ({"type": "ordering", "items": ["one", "tow", "six"]}, {"items": ["one", "two", "six"]}),
        (
            {"type": "matching", "pairs": [{"prompt": p, "match": p * 2} for p in "ab"]},
            {"pairs": [{"prompt": "A", "match": "aa"}, {"prompt": "b", "match": "BB"}]},
        ),
    ],
)
def test_mending_a_typo_costs_nobody_their_points(sqlite_school, question, mended):
    teacher, [student] = sqlite_school.open_class(course_with({"id": "q", "text": "?"} | question))
    key = student.take("quiz0", [])["answers"][-1]["key"]
    taken = student.take("quiz0", [{"question_id": "q", **key}])
    teacher.patch("/api/questions/q", mended)

    assert regrade(teacher)["output"]["changed"] == 0
    answer = results_of(teacher, taken)["answers"][-1]
    assert answer["score"] == 1
    assert answer["key"] != key


def test_a_regrade_reads_a_number_in_the_locale_it_was_typed_in(sqlite_school):
    number = {"id": "n", "type": "numeric", "text": "?", "answers": [{"value": 8}]}
    teacher, [student] = sqlite_school.open_class(course_with(number), locale="vi")
    taken = student.take("quiz0", [{"question_id": "n", "answer_text": "7,000"}])
    moved = {"id": student.id, "name": "Moved", "role": "student", "locale": "en"}
    sqlite_school.admin.post("/api/users", {"users": [moved]})
    teacher.patch("/api/questions/n", {"answers": [{"value": 7}]})
    regrade(teacher)
    assert results_of(teacher, taken)["score"] == 1


def test_tagging_questions_turns_past_answers_into_evidence(school):
    teacher, [student] = school.open_class(course_with(choice("x"), choice("y")))
    taken = student.take("quiz0", [{"question_id": "x", "selected_option_id": "a"}])
    untagged = teacher.get("/api/questions?untagged=true")["items"]
    tags = [{"id": question["id"], "skill_id": "k2"} for question in untagged]
    url = "/api/courses/course/question-skills"

    wrong = {"questions": [*tags, {"id": "x", "skill_id": "nope"}]}
    assert "questions.2.skill_id" in teacher.refused(422, "POST", url, wrong)["details"]
    [workflow_id] = teacher.post(url, {"questions": tags})["workflow_ids"]
    school.wait_for(workflow_id)
    updates = results_of(teacher, taken)["mastery_updates"]
    assert {u["skill_id"]: u["evidence_count"] for u in updates} == {"k0": 4, "k2": 2}
    assert teacher.post(url, {"questions": tags})["workflow_ids"] == []


def test_of_two_overlapping_regrades_the_later_key_wins(new_site):
    site = new_site()
    school = site.new_school(in_process=True)
    teacher, [student] = school.open_class(ladder())
    receipt = student.hand_in("quiz0", picks(0, "acaa"))
    with school.writing() as db:
        steps.grading.store(db, steps.grading.grade(db, [receipt["submission_id"]]))
    site.sql("UPDATE ops_workflows SET next_step = 'Process Evidence'")
    runs = []
    for key in "bc":
        fix_key(teacher, key)
        id = teacher.post("/api/quizzes/quiz0/regrade")["workflow_id"]
        with school.writing() as db:
            run = Run(id, school.id, "quiz0", db.need(Workflow, id, "").input_data, {}, 0, 0)
            runs.append(replace(run, context=find_submissions(db, run).context))

    scores = []
    for run in (*runs, runs[0]):
        with school.writing() as db:
            regrade_batch(db, run)
        scores.append(student.results(receipt)["score"])
    assert scores == [3, 4, 4]


def test_a_regrade_goes_on_from_its_last_piece_after_a_crash(new_site):
    site = new_site(QUIZLOOP_REGRADE_LARGEST_PIECE=1, QUIZLOOP_LEASE_SECONDS=1)
    server, school = site.start("serve"), site.new_school(in_process=True)
    teacher, students = school.open_class(ladder(), 16)
    for student in students:
        student.hand_in("quiz0", picks(0, "acaa"))
    school.settle()
    fix_key(teacher, "c")
    id = teacher.post("/api/quizzes/quiz0/regrade")["workflow_id"]
    until(lambda: school.count("lrn_score_changes"), "the first piece", pause=0.005)
    kill(server)
    assert 0 < school.status(id)["progress"]["detail"]["done"] < 16

    site.start("serve")
    assert school.wait_for(id)["output"]["changed"] == 16
    assert school.count("lrn_submissions", "score = 4") == 16
    assert school.count("evd_evidence", "outcome = 1") == school.count("evd_evidence") == 64
