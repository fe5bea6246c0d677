import gzip
import json

import pytest

from app.learners import calibration
from app.learners.updates import calibrate_what_is_due
from tests.learners.by_hand import work_through
from tests.support.courses import ladder, picks
from tests.support.servers import until

CALIBRATION, PAST = "/api/courses/course/calibration", "/api/courses/course/past-responses"
HEADER = "student_id,item_id,skill_ids,correct\n"
# Everybody got q0_0 right and q0_1 wrong.
LOG = HEADER + "".join(f"old{n},q0_0,,1\nold{n},q0_1,k0,0\n" for n in range(60))


def run(client, method, path, **options):
    started = client.ok(method, path, **options)
    client.school.wait_for(started["workflow_id"])
    return started


def upload(client, content=LOG):
    return run(client, "POST", PAST, files={"file": ("last-year.csv", content)})["imported"]


def hardest_first(client):
    return [question["question_id"] for question in client.get(CALIBRATION)["questions"]]


def mastery(student):
    return student.get(f"/api/learners/{student.id}/mastery")["items"][0]["mastery"]


def calibrated_twice(school):
    teacher, [student] = school.open_class(ladder())
    for version, sheet in ((1, picks(0, "aaba")), (2, picks(1, "aaaa"))):
        student.take(f"quiz{version - 1}", sheet)
        until(lambda v=version: teacher.get(CALIBRATION)["version"] == v, f"version {version}")
    return teacher


def test_beat_calibrates_a_course_once_for_each_lot_of_new_evidence(new_site, database):
    site = new_site(database, QUIZLOOP_CALIBRATION_INTERVAL_SECONDS=0.2)
    site.start("serve")
    school = site.new_school()
    teacher = calibrated_twice(school)
    # Once another school has been calibrated twice, beat has looked at this one an interval later.
    calibrated_twice(site.new_school())
    assert school.count("ops_workflows", "workflow_type = 'model_update'") == 2
    assert (teacher.get(CALIBRATION)["answers"], hardest_first(teacher)[0]) == (8, "q0_2")


def test_a_scheduled_calibration_that_failed_is_tried_again(new_site):
    site = new_site(QUIZLOOP_CALIBRATION_INTERVAL_SECONDS=0.001)
    school = site.new_school(in_process=True)
    _, [student] = school.open_class(ladder())
    student.hand_in("quiz0", picks(0, "aaaa"))
    work_through(site)
    calibrate_what_is_due(site.runtime)
    site.sql("UPDATE ops_workflows SET status = 'failed' WHERE workflow_type = 'model_update'")
    calibrate_what_is_due(site.runtime)
    statuses = site.sql("SELECT status FROM ops_workflows WHERE workflow_type = 'model_update'")
    assert statuses == [("running",)]


def test_old_versions_are_pruned_and_a_stale_reading_is_not_published(school):
    teacher, [student] = school.open_class(ladder())
    with school.reading() as db:
        stale = calibration.learn(db, "course")
    student.take("quiz0", picks(0, "aaba"))
    for _ in range(4):
        run(teacher, "POST", CALIBRATION)
    with school.writing() as db:
        assert calibration.publish(db, "course", stale) == 4
    assert (teacher.get(CALIBRATION)["answers"], school.count("evd_calibrations")) == (4, 3)


def test_the_next_calibration_forgets_a_question_that_was_voided(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", picks(0, "aaba"))
    run(teacher, "POST", CALIBRATION)
    assert hardest_first(teacher)[0] == "q0_2"
    teacher.patch("/api/questions/q0_2", {"voided": True})
    run(teacher, "POST", "/api/quizzes/quiz0/regrade")
    run(teacher, "POST", CALIBRATION)
    assert sorted(hardest_first(teacher)) == ["q0_0", "q0_1", "q0_3"]


def test_a_course_starts_calibrated_on_past_answers(school):
    course = ladder(questions=2)
    hard = course["quizzes"][0]["questions"].pop()
    course["quizzes"].append({"id": "hard", "title": "Hard", "questions": [hard]})
    teacher, [lucky, able] = school.open_class(course, students=2)
    log = LOG + "old0,dropped,k1,1\nold0,latin,latin,1\n"
    imported = upload(teacher, gzip.compress(log.encode()))
    counts = ("students", "answers", "answers_to_unknown_questions", "skipped")
    assert [imported[name] for name in counts] == [60, 121, 1, 1]
    assert hardest_first(teacher) == ["q0_1", "q0_0"]
    assert upload(teacher, log) == imported == teacher.get(PAST)["items"][0]
    assert teacher.get(CALIBRATION)["answers"] == 121

    lucky.take("quiz0", picks(0, "a"))
    able.take("hard", picks(0, "aa")[1:])
    assert mastery(lucky) < mastery(able)
    run(teacher, "DELETE", f"{PAST}/{imported['id']}")
    assert (teacher.get(CALIBRATION)["answers"], school.count("evd_imported_histories")) == (2, 0)


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (LOG + "x,q0_0,k0,maybe\n", 422, "line 122: correct"),
        (HEADER + "x,other,other,1\n", 422, "no item_id"),
        (HEADER + "x" * 70_000, 422, "line 2 is longer"),
        (gzip.compress((HEADER + "\n" * 1_000_001).encode()), 413, "1,000,000 lines"),
    ],
    ids=["bad row", "another course", "endless line", "too many lines"],
)
def test_a_refused_log_stores_nothing(sqlite_school, content, status, cause):
    teacher, _ = sqlite_school.open_class(ladder())
    error = teacher.refused(status, "POST", PAST, files={"file": ("log.csv", content)})
    assert cause in error["message"]
    assert sqlite_school.count("evd_response_imports") == sqlite_school.count("ops_workflows") == 0


def test_a_replay_changes_nothing_until_the_calibration_does(school):
    teacher, students = school.open_class(ladder(), students=27)
    handed_in = [student.hand_in("quiz0", picks(0, "abba")) for student in students]
    school.settle()
    first, last = students[0], students[-1]
    before = last.results(handed_in[-1])
    started = run(teacher, "POST", "/api/courses/course/replay")
    assert school.status(started["workflow_id"])["output"] == {"learners_replayed": 27}
    assert last.results(handed_in[-1]) == before

    upload(teacher)
    assert mastery(first) == mastery(last)
    [replayed] = teacher.post(f"/api/learners/{first.id}/replay")["items"]
    assert replayed["mastery"] == mastery(first) != mastery(last)
    run(teacher, "POST", "/api/courses/course/replay")
    assert {mastery(student) for student in students} == {replayed["mastery"]}


def test_only_a_courses_own_staff_update_its_model(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    [stranger] = sqlite_school.users("teacher")
    for path in (
        CALIBRATION,
        PAST,
        "/api/courses/course/replay",
        f"/api/learners/{student.id}/replay",
    ):
        student.refused(403, "POST", path, files={"file": ("log.csv", LOG)})
        stranger.refused(404, "POST", path, files={"file": ("log.csv", LOG)})


def test_the_command_line_imports_and_replays(sqlite_school, tmp_path):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", picks(0, "abba"))
    (tmp_path / "log.csv").write_text(LOG)

    def cli(*arguments):
        done = sqlite_school.site.cli("learners", *arguments, "--org", sqlite_school.id)
        return json.loads(done.stdout)

    sqlite_school.wait_for(cli("import", "course", tmp_path / "log.csv")["workflow_id"])
    assert teacher.get(CALIBRATION)["answers"] == 124
    before = mastery(student)
    [skill] = cli("replay", "course", "--student", student.id)
    assert skill["mastery"] == mastery(student) != before
