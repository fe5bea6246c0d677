"""Which commits wait for the disk, and what a crash of PostgreSQL may undo."""

import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.servers import Postgres, postgres_programs, until
from tests.workflows.conftest import Crank

pytestmark = pytest.mark.skipif(not postgres_programs(), reason="PostgreSQL is not installed")


def crash_after(postgres, work):
    """Runs `work` while nothing reaches the disk unless a commit waits for that, then crashes."""
    processes = psutil.Process(postgres.pid).children()
    flushers = [one for one in processes if "writer" in " ".join(one.cmdline())]
    for flusher in flushers:
        flusher.suspend()
    try:
        return work()
    finally:
        # Told to stop at once, they end as soon as they run again, and write nothing.
        for flusher in flushers:
            flusher.send_signal(signal.SIGQUIT)
        psutil.Process(postgres.pid).send_signal(signal.SIGQUIT)
        for flusher in flushers:
            flusher.resume()
        until(lambda: not Path(postgres.folder, "postmaster.pid").exists(), "PostgreSQL's end")
        postgres.start()


def test_a_crash_undoes_only_steps_that_nobody_was_told_of(new_site):
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        site = new_site(DATABASE_URL=url, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1")
        crank, school = Crank(site), site.new_school(in_process=True)
        _, [first, second] = school.open_class(ladder(), 2)

        def begin(student, *steps):
            id = student.hand_in("quiz0", picks(0, "aabb"))["workflow_id"]
            return id, crank.run(crank.claim(), *steps)

        id, lease = crash_after(postgres, lambda: begin(first, 0, 1))
        assert school.status(id)["status"] == "pending"
        assert crank.run(lease, 2) is None
        assert school.count("evd_mastery_changes") == 0

        crash_after(postgres, lambda: crank.finish(crank.claim()))
        assert school.status(id)["status"] == "completed"
        assert_processed_once(school, 1, questions=4)

        hook = {"url": f"{site.url}/unused", "events": ["grade.changed"]}
        school.admin.post("/api/webhooks", hook)
        crash_after(postgres, lambda: begin(second, 0))
        assert school.count("ops_webhook_deliveries") == 1
        assert school.count("lrn_submissions", "status = 'graded'") == 2
