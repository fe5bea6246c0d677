import shutil
import threading
from contextlib import closing

import pytest
from sqlalchemy import select

from app.core.errors import OperatorError
from app.core.features import load_models
from app.core.tables import Base
from app.operations import copies
from tests.support.courses import ladder, picks
from tests.support.school import School
from tests.support.servers import until


def contents(site):
    load_models()
    with site.runtime.database.reader.connect() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in Base.metadata.tables.items()
        }


def test_a_backup_taken_under_load_restores_to_a_school_that_finishes_its_work(new_site, tmp_path):
    site = new_site(QUIZLOOP_STUDENT_WRITES_PER_MINUTE=0)
    site.start("serve")
    school = site.new_school()
    _, [student] = school.open_class(ladder())
    accepted, over = [], threading.Event()

    def keep_handing_in():
        while not over.wait(0.05):
            accepted.append(student.hand_in("quiz0", picks(0, "aabb")))

    load = threading.Thread(target=keep_handing_in)
    load.start()
    before = until(lambda: accepted[:], "a hand-in")
    backup = tmp_path / "backup.db"
    try:
        site.cli("db", "backup", backup)
    finally:
        over.set()
        load.join()
    assert (list(tmp_path.iterdir()), backup.stat().st_mode & 0o777) == ([backup], 0o600)

    shutil.copy(backup, tmp_path / "quizloop.db")
    restored = new_site(QUIZLOOP_DATA_DIR=tmp_path, QUIZLOOP_LEASE_SECONDS=1)
    restored.start("serve")
    again = School(restored, school.id, school.admin.token, in_process=False)
    again.settle()
    assert again.admin.results(before[-1])["score"] == 2
    assert again.count("rec_recommendations") == again.count("lrn_submissions")


def test_a_backup_replaces_no_file_and_names_what_is_wrong(new_site, tmp_path):
    runtime = new_site().runtime
    (kept := tmp_path / "kept").write_text("yesterday's")
    with pytest.raises(OperatorError, match="exists"):
        copies.back_up(runtime, kept)
    assert kept.read_text() == "yesterday's"
    with pytest.raises(OperatorError, match="No such file"):
        copies.back_up(runtime, tmp_path / "nowhere/backup.db")
    with pytest.raises(OperatorError, match="pg_dump"):
        copies.back_up(new_site("postgres").runtime, tmp_path / "backup.db")


def test_a_school_moves_into_postgresql_value_for_value_and_carries_on(new_site, postgres):
    site, url = new_site(), postgres.new_database()
    server = site.start("serve")
    school = site.new_school("Trường\tTHCS \\N")
    _, [student] = school.open_class(ladder(mode="homework", closes_at="2999-01-01T07:00:00+07:00"))
    student.take("quiz0", picks(0, "aabb"))
    site.runtime.database.close()
    assert "Stop `quizloop serve`" in site.cli("db", "move", url, check=False).stderr
    server.terminate()
    server.wait()

    student.school = School(site, school.id, school.admin.token, in_process=True)
    waiting = student.post("/api/submissions", {"quiz_id": "quiz0", "answers": picks(0, "aaaa")})
    with closing(site.runtime.database):
        before = contents(site)
    site.cli("db", "move", url)
    moved = new_site(DATABASE_URL=url)
    assert contents(moved) == before
    assert not moved.sql("SELECT 1 FROM pg_stats WHERE tablename = 'lrn_submissions'")
    with pytest.raises(OperatorError, match="already holds"):
        copies.move(site.runtime, url)

    moved.start("serve")
    student.school = School(moved, school.id, school.admin.token, in_process=False)
    student.school.wait_for(waiting["workflow_id"])
    assert student.results(waiting)["mastery_updates"][0]["evidence_count"] == 8
