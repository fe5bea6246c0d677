"""No worker runs here. Steps are run, and grades are sent, by hand."""

from contextlib import ExitStack, closing
from datetime import datetime, timedelta

import pytest
from sqlalchemy import update

from app.base.workflows.claim import claim
from app.base.workflows.runner import run_step
from app.core.clock import now
from app.features.lms_grades import worker
from app.features.lms_grades.models import Passback
from app.features.lms_grades.scores import CANVAS_SUBMISSION
from app.features.marking.steps import REGRADE
from tests.console.browser import HOSTILE
from tests.console.reader import Reader
from tests.lms_grades.linked_class import GRADES, LinkedClass
from tests.lti.launching import SETTINGS
from tests.marking.sittings import ESSAY, WRITTEN, course_with, keyed, mark_url
from tests.support.courses import ladder, picks
from tests.support.site import Site
from tests.support.statements import statements
from tests.workflows.conftest import Crank

PAST, FUTURE = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
PAGE = "/classes/class/lms-grades"


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    """On SQLite, unless a test is marked with `on_both_databases`."""
    on_postgres = getattr(request, "param", None) == "postgres"
    url = request.getfixturevalue("migrated_postgres")() if on_postgres else ""
    waits = {"QUIZLOOP_WEBHOOK_BACKOFF_SECONDS": 1000, "QUIZLOOP_WEBHOOK_ATTEMPTS": 2}
    folder = tmp_path_factory.mktemp("site")
    with closing(Site(folder, DATABASE_URL=url, **SETTINGS, **waits)) as site:
        yield site


on_both_databases = pytest.mark.parametrize("site", ["sqlite", "postgres"], indirect=True)


class Lesson(LinkedClass):
    def take(self, options, *more):
        """Every student hands in. Returns the first one's reply."""
        crank = Crank(self.school.site)
        taken = [one.hand_in("quiz0", [*picks(0, options), *more]) for one in self.students]
        crank.finish(crank.claim())
        return taken[0]

    def regrade(self):
        runtime = self.school.site.runtime
        self.teacher.post("/api/quizzes/quiz0/regrade", {})
        lease = claim(runtime, REGRADE)
        for step in REGRADE.steps:
            lease = run_step(runtime, REGRADE, step, lease, "task")

    def send(self, *names):
        """Sends what is due. Returns the scores that the LMS took, or else these fields."""
        before = len(self.lms.taken)
        worker.send(self.school.site.runtime, self.school.id, self.lms.id)
        new = self.lms.taken[before:]
        return [tuple(map(one.get, names)) if names else one.get("scoreGiven") for one in new]

    def change_class(self, **changes):
        path = "/api/classes/class"
        self.school.admin.put(path, self.teacher.get(path) | changes)

    def set_times(self, **times):
        with self.school.writing() as db:
            db.execute(update(Passback).values(**times))

    def state(self, *names):
        first = self.states()[0]
        return tuple(first[name] for name in names) if names else first["status"]


@pytest.fixture
def new_lesson(site):
    def make(course=None, students=1, activity=True):
        lesson = Lesson(site.new_school(in_process=True), course or ladder(1), students)
        if activity:
            lesson.open_activity()
        return lessons.enter_context(closing(lesson))

    with ExitStack() as lessons:
        yield make


def test_a_score_goes_out_once_and_only_a_change_goes_out_again(new_lesson):
    lesson = new_lesson()
    assert lesson.state() == "no_score"
    work = lesson.take("aaab")
    assert lesson.state("status", "score", "max_score", "sent_at") == ("waiting", 3, 4, None)
    assert lesson.send("userId", "scoreGiven", "scoreMaximum", "activityProgress") == [
        (f"lms-{lesson.students[0].id}", 3, 4, "Completed")
    ]
    told = datetime.fromisoformat(lesson.lms.taken[0]["submission"]["submittedAt"])
    handed_in = datetime.fromisoformat(lesson.students[0].results(work)["submitted_at"])
    assert abs(told - handed_in) < timedelta(milliseconds=1)
    assert lesson.state() == "sent"
    lesson.take("abbb")
    assert lesson.send() == []
    lesson.teacher.patch("/api/quizzes/quiz0", {"counts": "last"})
    assert lesson.send() == [1]


@on_both_databases
def test_marks_and_regrades_follow_within_a_second_and_are_no_new_attempts(new_lesson):
    lesson, fields = new_lesson(course_with(ESSAY)), ("scoreGiven", "gradingProgress")
    work = lesson.take("aacb", WRITTEN)
    assert lesson.send(*fields) == [(2, "PendingManual")]
    lesson.teacher.put(mark_url(work, "essay"), {"score": 3})
    assert lesson.send(*fields) == [(5, "FullyGraded")]
    lesson.teacher.patch("/api/questions/q0_2", {"options": keyed("c")})
    lesson.regrade()
    assert lesson.send() == [6]
    lesson.teacher.patch("/api/questions/q0_3", {"voided": True})
    lesson.regrade()
    assert lesson.send() == [7]
    are_new = [one[CANVAS_SUBMISSION]["new_submission"] for one in lesson.lms.taken]
    assert are_new == [True, False, False, False]


def test_late_work_goes_out_when_accepted_and_is_cleared_when_refused(new_lesson):
    lesson = new_lesson(ladder(1, closes_at=PAST))
    work = "/api/submissions/" + lesson.take("aaab")["submission_id"]
    assert lesson.send() == []
    lesson.teacher.patch(work, {"late_accepted": True})
    assert lesson.send() == [3]
    lesson.teacher.patch(work, {"late_accepted": False})
    assert lesson.send("scoreGiven", "gradingProgress") == [(None, "NotReady")]
    assert lesson.state() == "no_score"


def test_a_total_that_is_held_back_goes_out_at_release(new_lesson):
    lesson = new_lesson(ladder(1, mode="exam", hold_total=True, closes_at=FUTURE, max_attempts=2))
    lesson.take("abbb")
    assert lesson.send("scoreGiven", "gradingProgress") == [(None, "Pending")]
    lesson.take("aaab")
    assert (lesson.send(), lesson.state("status", "score")) == ([], ("held_back", None))
    lesson.teacher.post("/api/quizzes/quiz0/release")
    assert lesson.send() == [3]


def test_scores_from_before_the_activity_go_out_when_it_is_first_opened(new_lesson):
    lesson = new_lesson(students=2, activity=False)
    lesson.take("aabb")
    assert (lesson.states(), lesson.send()) == ([], [])
    lesson.open_activity()
    assert lesson.send() == [2, 2]
    lesson.open_activity()
    assert lesson.send() == []
    lesson.open_activity(lineitem=f"{lesson.lms.url}/lineitems/moved/?type_id=1")
    assert lesson.send() == [2, 2]
    assert lesson.lms.shows(f"lms-{lesson.students[0].id}", "moved") == 2


@pytest.mark.parametrize("found_by", ["id number", "teacher"])
def test_an_earlier_score_goes_out_when_the_lms_gets_to_know_its_student(new_lesson, found_by):
    lesson = new_lesson()
    [late] = lesson.students = lesson.school.users("student")
    lesson.change_class(student_ids=[late.id])
    lesson.take("aaab")
    assert (lesson.send(), lesson.state()) == ([], "unknown_student")
    trust = {"trusts_id_numbers": found_by == "id number"}
    lesson.school.admin.patch(f"/api/lti/platforms/{lesson.lms.id}", trust)
    lesson.enrol(late)
    lesson.read_roster()
    if found_by == "teacher":
        assert lesson.send() == []
        decisions = [{"subject": f"lms-{late.id}", "student_id": late.id}]
        lesson.school.admin.post(f"{lesson.context}/matches", {"decisions": decisions})
    assert lesson.send("userId", "scoreGiven") == [(f"lms-{late.id}", 3)]


@on_both_databases
def test_grades_wait_while_their_platform_is_turned_off_and_go_with_it(new_lesson):
    lesson = new_lesson()
    admin, platform = lesson.school.admin, f"/api/lti/platforms/{lesson.lms.id}"
    admin.patch(platform, {"enabled": False})
    lesson.take("aaab")
    assert lesson.send() == []
    admin.patch(platform, {"enabled": True})
    assert lesson.send() == [3]
    admin.delete(platform)
    assert lesson.school.count("lti_passbacks") == lesson.school.count("lti_gradebooks") == 0


def test_an_activity_takes_no_grades_without_a_usable_line_item_and_its_scope(new_lesson):
    lesson = new_lesson(activity=False)
    lesson.take("aaab")
    for grades in ({"lineitem": None}, {"scope": []}):
        lesson.open_activity(**grades)
        assert (lesson.send(), lesson.state()) == ([], "not_graded_in_lms")
    for url in ("http://localhost:65536/item", "http://[:::]/item"):
        assert "no valid “lineitem”" in lesson.open_activity(status=400, lineitem=url).words


@on_both_databases
def test_a_grade_that_changes_during_its_call_is_sent_after_it(new_lesson):
    lesson = new_lesson()
    work = lesson.take("aaab")

    def mark_meanwhile(score):
        lesson.teacher.put(mark_url(work, "q0_0"), {"score": 0})

    lesson.lms.intercept = mark_meanwhile
    assert lesson.send() + lesson.send() == [3, 2]
    assert lesson.state("status", "score") == ("sent", 2)


@on_both_databases
def test_a_refused_grade_delays_no_other_and_fails_until_it_is_sent_again(new_lesson):
    lesson = new_lesson(students=2)
    refused, reply = f"lms-{lesson.states()[0]['student_id']}", {"errors": {"message": HOSTILE}}
    lesson.lms.intercept = lambda score: score["userId"] == refused and (reply, 422)
    lesson.take("aaab")
    assert lesson.send() == [3]
    error = f"The LMS refused the grade (status 422): {HOSTILE}"
    assert lesson.state("status", "error") == ("waiting", error)
    lesson.set_times(due_at=now())
    assert (lesson.send(), lesson.state()) == ([], "failed")

    reader = Reader.signed_in(lesson.teacher)
    assert reader.get("/classes/class/gradebook").page.xpath(f"//a[@href='{PAGE}']")
    badges = reader.get(PAGE).page.xpath("//main//*[contains(@class, 'badge')]/text()")
    assert badges == ["Failed: 1", "Sent: 1"]
    shown = reader.get(f"{PAGE}?quiz_id=quiz0&lang=vi")
    assert f"LMS đã từ chối điểm (mã trạng thái 422): {HOSTILE}" in shown.words
    lesson.lms.intercept = lambda score: None
    reader.post(PAGE)
    assert lesson.send("userId") == [(refused,)]
    lesson.teacher.post(f"{GRADES}/resend", {"include_sent": True})
    assert lesson.send() == [3, 3]


@pytest.mark.parametrize("reply", [("", 500), ("", 503), ("<h1>Back soon</h1>", 200)])
def test_an_lms_that_is_down_is_left_alone_until_a_teacher_asks(new_lesson, reply):
    lesson = new_lesson(students=5)
    lesson.lms.intercept = lambda score: reply
    lesson.take("aaab")
    assert lesson.send() == []
    assert lesson.lms.paths_called.count("/lineitems/quiz0/scores") == worker.CALLS_AT_A_TIME
    assert "quizloop_lms_grades_waiting 5.0" in lesson.school.admin.call("GET", "/metrics").text
    lesson.lms.intercept = lambda score: None
    assert lesson.send() == []
    lesson.teacher.post(f"{GRADES}/resend", {})
    assert lesson.send() + lesson.send() == [3] * 5


def test_a_token_that_the_lms_has_dropped_is_replaced_at_once(new_lesson):
    lesson = new_lesson()
    lesson.take("aabb")
    lesson.send()
    lesson.lms.revoke_tokens()
    lesson.take("aaab")
    assert lesson.send() == [3]


def test_a_clock_that_was_set_back_delays_no_grade(new_lesson):
    lesson, ahead = new_lesson(), now() + timedelta(hours=1)
    lesson.take("aaab")
    lesson.set_times(scheduled_at=ahead, due_at=ahead, stamped_at=ahead)
    [(stamp,)] = lesson.send("timestamp")
    assert datetime.fromisoformat(stamp) > ahead


def test_an_archived_class_sends_nothing_until_it_is_restored_and_asked(new_lesson):
    lesson = new_lesson()
    work = lesson.take("aaab")
    lesson.send()
    lesson.change_class(retired=True)
    lesson.teacher.put(mark_url(work, "q0_3"), {"score": 1})
    assert lesson.send() == []
    lesson.change_class(retired=False)
    lesson.teacher.post(f"{GRADES}/resend", {})
    assert lesson.send() == [4]


def test_only_the_classs_own_staff_see_or_send_its_grades(new_lesson):
    lesson = new_lesson()
    [other] = lesson.school.users("teacher")
    stranger = lesson.school.site.new_school(in_process=True)
    for client, status in ((lesson.students[0], 403), (other, 404), (stranger.admin, 404)):
        client.refused(status, "GET", GRADES)
        client.refused(status, "POST", f"{GRADES}/resend", {})


def test_a_larger_class_takes_no_more_statements(new_lesson, site):
    def counted(students):
        lesson = new_lesson(students=students)
        lesson.take("aabb")
        with statements(site) as sent:
            lesson.teacher.patch("/api/quizzes/quiz0", {"counts": "last"})
            lesson.teacher.post(f"{GRADES}/resend", {"include_sent": True})
            lesson.states()
        return len(sent)

    assert counted(1) == counted(6)
