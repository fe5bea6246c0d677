"""No worker runs here. Steps are run by hand, and events are read from the outbox."""

from contextlib import closing
from datetime import datetime

import pytest

from app.base.identity.actor import Actor
from app.base.workflows.claim import claim
from app.base.workflows.runner import run_step
from app.courses.curriculum.editing import editing
from app.courses.quizzes.models import Quiz
from app.features.marking.service import accept_late
from app.features.marking.steps import REGRADE
from app.pipeline.release_workflow import release_what_is_due
from tests.marking.sittings import ESSAY, WRITTEN, course_with, keyed, mark_url
from tests.support.courses import ladder, picks
from tests.support.site import Site
from tests.support.statements import statements
from tests.workflows.conftest import Crank

PAST, FUTURE = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    url = request.getfixturevalue("migrated_postgres")() if request.param == "postgres" else ""
    settings = {"DATABASE_URL": url, "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1"}
    with closing(Site(tmp_path_factory.mktemp("site"), **settings)) as site:
        yield site


class Lesson:
    """One student, their teacher, and a subscriber."""

    def __init__(self, site, course, subscribed=True):
        self.school, self.crank, self.seen = site.new_school(in_process=True), Crank(site), 0
        self.teacher, [self.student] = self.school.open_class(course)
        if subscribed:
            self.subscribe()

    def subscribe(self, events=("grade.changed",)):
        hook = {"url": f"{self.school.site.url}/unused", "events": events}
        self.hook = "/api/webhooks/" + self.school.admin.post("/api/webhooks", hook)["id"]

    def take(self, options, *more):
        accepted = self.student.hand_in("quiz0", [*picks(0, options), *more])
        self.crank.finish(self.crank.claim())
        return accepted

    def set(self, **changes):
        self.teacher.patch("/api/quizzes/quiz0", changes)

    def accept(self, work, accepted=True):
        self.teacher.patch(f"/api/submissions/{work['submission_id']}", {"late_accepted": accepted})

    def regrade(self, **body):
        self.teacher.post("/api/quizzes/quiz0/regrade", body)
        lease = claim(self.crank.runtime, REGRADE)
        for step in REGRADE.steps:
            lease = run_step(self.crank.runtime, REGRADE, step, lease, "task")

    def events(self):
        deliveries = self.school.admin.get(f"{self.hook}/deliveries")["items"]
        return sorted((one["data"] for one in deliveries), key=lambda data: data["sequence"])

    def news(self, *names):
        """The scores announced since the last call, or else these fields of each event."""
        events = self.events()
        assert [one["sequence"] for one in events] == list(range(1, len(events) + 1))
        new, self.seen = events[self.seen :], len(events)
        return [tuple(one[name] for name in names) if names else one["score"] for one in new]


def test_attempts_and_counts_are_announced_only_when_they_move_the_score(site):
    lesson = Lesson(site, ladder(1))
    first = lesson.take("aaab")
    assert lesson.events() == [
        {"student_id": lesson.student.id, "quiz_id": "quiz0", "course_id": "course", "sequence": 1}
        | {"class_id": "class", "submission_id": first["submission_id"], "score": 3, "max_score": 4}
        | {"awaiting_marking": False, "total_shown": True}
    ]
    lesson.take("abbb")
    lesson.set(counts="first", title="Another title")
    assert lesson.news() == [3]
    lesson.set(counts="mean")
    lesson.set(counts="last")
    lesson.take("babb")
    lesson.take("aaaa")
    assert lesson.news() == [2, 1, 4]


def test_a_new_subscriber_hears_of_no_score_that_stays_as_it_was(site):
    lesson = Lesson(site, ladder(1), subscribed=False)
    lesson.take("aaab")
    lesson.subscribe()
    lesson.take("abbb")
    assert lesson.news() == []
    lesson.set(counts="last")
    assert lesson.news() == [1]


def test_late_work_is_announced_when_it_is_accepted_refused_or_made_on_time(site):
    lesson = Lesson(site, ladder(1, closes_at=PAST))
    work = lesson.take("aaab")
    assert lesson.news() == []
    for accepted in (True, True, False):
        lesson.accept(work, accepted)
    assert lesson.news() == [3, None]
    lesson.teacher.put(f"/api/quizzes/quiz0/extensions/{lesson.student.id}", {"closes_at": FUTURE})
    assert lesson.news() == [3]


def test_marks_and_regrades_are_announced_if_they_change_something(site):
    lesson = Lesson(site, course_with(ESSAY))
    work = lesson.take("aacb", WRITTEN)
    for score in (0, 3, 3):
        lesson.teacher.put(mark_url(work, "essay"), {"score": score})
    assert lesson.news("score", "awaiting_marking") == [(2, True), (2, False), (5, False)]
    lesson.teacher.patch("/api/questions/q0_3", {"options": keyed("c")})
    lesson.regrade()
    lesson.teacher.patch("/api/questions/q0_2", {"options": keyed("c")})
    lesson.regrade(dry_run=True)
    assert lesson.news() == []
    lesson.regrade()
    assert lesson.news() == [6]
    lesson.teacher.patch("/api/questions/q0_1", {"voided": True})  # It was answered correctly.
    lesson.regrade()
    assert lesson.news() == []
    lesson.teacher.patch("/api/questions/q0_3", {"voided": True})
    lesson.regrade()
    assert lesson.news() == [7]


@pytest.mark.parametrize("shown_by", ["teacher", "clock", "setting"])
def test_a_held_total_is_announced_again_when_it_shows(site, shown_by):
    lesson = Lesson(site, ladder(1, mode="exam", hold_total=True, closes_at=FUTURE))
    lesson.take("aaab")
    assert lesson.news("score", "total_shown") == [(3, False)]
    if shown_by == "teacher":
        lesson.teacher.post("/api/quizzes/quiz0/release")
    elif shown_by == "setting":
        lesson.set(hold_total=False)
    else:
        with lesson.school.writing() as db, editing(db, "course"):
            db.update_many(Quiz, [{"id": "quiz0"}], closes_at=datetime.fromisoformat(PAST))
    release_what_is_due(site.runtime)
    assert lesson.news("score", "total_shown") == [(3, True)]


def test_a_reopened_attempt_withdraws_its_score(site):
    lesson = Lesson(site, ladder(1, mode="exam", closes_at=FUTURE))
    attempt = "/api/attempts/" + lesson.student.post("/api/quizzes/quiz0/attempts", {})["id"]
    lesson.student.post(f"{attempt}/submit", {"answers": picks(0, "aabb")})
    lesson.crank.finish(lesson.crank.claim())
    lesson.teacher.post(f"{attempt}/reopen", {"minutes": 5})
    assert lesson.news() == [2, None]


def test_a_score_is_announced_although_its_workflow_is_cancelled_after_grading(site):
    lesson = Lesson(site, ladder(1))
    work = lesson.student.hand_in("quiz0", picks(0, "aabb"))
    lesson.crank.run(lesson.crank.claim(), 0)
    lesson.school.admin.post(f"/api/workflows/{work['workflow_id']}/cancel")
    assert lesson.news() == [2]


def test_the_last_event_includes_both_of_two_overlapping_transactions(site):
    if site.runtime.database.writer.dialect.name == "sqlite":
        pytest.skip("SQLite has one writer at a time")
    lesson = Lesson(site, ladder(1, mode="homework", counts="mean", closes_at=PAST))
    first, second = lesson.take("abbb"), lesson.take("aaab")
    with lesson.school.writing() as db:
        accept_late(db, Actor.operator(lesson.school.id), first["submission_id"])
        db.flush()
        lesson.accept(second)
    assert lesson.news() == [3, 2]


def test_grading_runs_no_statement_for_scores_unless_someone_listens(site):
    lesson = Lesson(site, ladder(1), subscribed=False)
    lesson.subscribe(["workflow.failed"])
    lesson.take("aabb")
    lesson.student.hand_in("quiz0", picks(0, "aaab"))
    with statements(site) as sent:
        lesson.crank.run(lesson.crank.claim(), 0)
    [asks] = [sql for sql in sent if "ops_webhook_endpoints" in sql]
    assert "lrn_submissions.responses" in asks
    assert not any("lrn_announced_scores" in sql or "late_accepted" in sql for sql in sent)
