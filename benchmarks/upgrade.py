"""Times the upgrade from release 0.1.0 on a large school, and checks that the school is whole.

    python -m benchmarks.upgrade FOLDER --checkout CHECKOUT    # build the school, then time it
    python -m benchmarks.upgrade FOLDER                        # time it again

CHECKOUT holds release 0.1.0, whose own code writes the school. FOLDER keeps the school as that
release left it, on both databases. Each run upgrades a copy.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import inspect

from app.demo.school import CLASS_ID
from benchmarks.installation import BENCHMARK_SETTINGS, vacuum
from benchmarks.timing import seconds
from tests.support.school import School
from tests.support.servers import Postgres, until
from tests.support.site import Site
from tests.support.stored_grades import OLD_TABLE, new_grades, old_grades

DATABASES = ("sqlite", "postgres")
TOTALS = "id, student_id, quiz_id, attempt_number, status, score, max_score"


def build(folder, checkout, students, course):
    (folder / "sqlite").mkdir(parents=True)
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        script = Path(__file__).with_name("first_release_school.py")
        arguments = [folder / "sqlite", url, str(students), *([course] if course else [])]
        # -P keeps the script's own folder, which is of today's code, out of the import path.
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        subprocess.run([sys.executable, "-P", script, *arguments], env=environment, check=True)
        with closing(Site(folder, migrate=False, DATABASE_URL=url)) as site:
            vacuum(site)
            contents = contents_of(site, old_grades)
        postgres.stop()
        copy_folder(postgres.folder, folder / "postgres")
    with closing(sqlite3.connect(folder / "sqlite" / "quizloop.db")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    told = json.loads((folder / "sqlite" / "school.json").read_text())
    before = told | contents | {"database": url.rpartition("/")[2]}
    (folder / "before.json").write_text(json.dumps(before))


def copy_folder(source, target):
    """Unlike `shutil`, `cp` keeps the owner, which PostgreSQL insists on."""
    subprocess.run(["cp", "--archive", source, target], check=True)


def contents_of(site, grades):
    """The number of rows in each table, and checksums of the scores that ignore their order."""
    with site.runtime.database.reader.connect() as db:
        tables = set(inspect(db).get_table_names()) - {OLD_TABLE}
        rows = {
            name: db.exec_driver_sql(f"SELECT count(*) FROM {name}").scalar() for name in tables
        }
    scores = [
        sum(zlib.crc32(repr(tuple(row)).encode()) for row in own)
        for own in (site.sql(f"SELECT {TOTALS} FROM lrn_submissions"), grades(site))
    ]
    return {"rows": rows, "scores": scores}


@contextmanager
def restored(folder, database, before):
    """Yields a site with a copy of the kept school, not yet upgraded."""
    settings = BENCHMARK_SETTINGS | {"QUIZLOOP_SECRET_KEY": before["secret_key"]}
    with ExitStack() as stack:
        data = stack.enter_context(TemporaryDirectory())
        if database == "sqlite":
            shutil.copy(folder / "sqlite" / "quizloop.db", data)
        else:
            postgres = stack.enter_context(closing(Postgres(durable=True)))
            postgres.stop()
            shutil.rmtree(postgres.folder)
            copy_folder(folder / "postgres", postgres.folder)
            postgres.start()
            settings["DATABASE_URL"] = postgres.url_of(before["database"])
        os.sync()  # Or the upgrade would wait for the copy to reach the disk.
        yield stack.enter_context(closing(Site(data, migrate=False, **settings)))


def time_upgrade(site):
    """Returns the seconds that `quizloop db upgrade` took, and its largest size in MB."""
    began, largest = time.perf_counter(), 0
    process = site.start("db", "upgrade")
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            largest = max(largest, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0, site.log.read_text()
    return time.perf_counter() - began, largest >> 20


def counted_scores(gradebook):
    return {
        (line["student_id"], quiz_id): (cell["score"], cell["max_score"], cell["attempts"])
        for line in gradebook["students"]
        for quiz_id, cell in line["cells"].items()
        if cell["score"] is not None
    }


def check_whole(school, before):
    after = contents_of(school.site, new_grades)
    changed = {
        table: (count, after["rows"].get(table))
        for table, count in before["rows"].items()
        if after["rows"].get(table) != count
    }
    assert not changed, f"Rows before and after: {changed}"
    assert after["scores"] == before["scores"], "A stored score has changed."
    counted = counted_scores(school.admin.get(f"/api/classes/{CLASS_ID}/gradebook"))
    assert counted == counted_scores(before["gradebook"]), "The gradebook has changed."
    print(f"  whole: every table's count, every stored score, and {len(counted):,} gradebook cells")


def replay_every_learner(school):
    """The server does this by itself after the upgrade, while it serves."""

    def is_done():
        return not school.count("evd_learner_skill_states", "outdated")

    until(is_done, "the replay", seconds=3600, pause=0.5)


def measure(folder, database, before, replay):
    with restored(folder, database, before) as site:
        elapsed, megabytes = time_upgrade(site)
        print(f"{database}: upgraded in {elapsed:.1f} s, by a process of {megabytes} MB")
        school = School(site, before["school"], before["token"], in_process=True)
        check_whole(school, before)
        if replay:
            site.start("serve")
            print(f"  every learner replayed {seconds(replay_every_learner, school):.0f} s later")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    absolute = os.path.abspath
    parser.add_argument("folder", type=absolute, help="where the school is kept")
    parser.add_argument("--checkout", type=absolute, help="build the school in a new FOLDER")
    parser.add_argument("--students", type=int, default=20_000, help="for --checkout")
    parser.add_argument("--course", type=absolute, help="a course's JSON, to add to the demo's")
    parser.add_argument("--only", choices=DATABASES)
    parser.add_argument("--replay", action="store_true", help="also time the replay that follows")
    options = parser.parse_args()
    folder = Path(options.folder)
    if options.checkout:
        if folder.exists():
            parser.error(f"{folder} exists. Leave out --checkout to use the school in it.")
        build(folder, options.checkout, options.students, options.course)
    if not (folder / "before.json").exists():
        parser.error(f"There is no school in {folder}. Build one with --checkout.")
    before = json.loads((folder / "before.json").read_text())
    rows = before["rows"]
    print(
        f"{rows['iam_users']:,} users, {rows['lrn_submissions']:,} submissions, "
        f"{sum(rows.values()):,} rows"
    )
    for database in [options.only] if options.only else DATABASES:
        measure(folder, database, before, options.replay)


if __name__ == "__main__":
    main()
