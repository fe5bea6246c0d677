"""The school that release 0.1.0 wrote, upgraded. `record/story.py` describes the school."""

import json
from pathlib import Path

import flask_migrate
from sqlalchemy import MetaData, select

from app.hosting.migrations import migration_app
from tests.support.school import Client, School
from tests.support.stored_grades import OLD_TABLE, new_grades, old_grades

FIXTURES = Path(__file__).parent / "0.1.0"
# The rows are old, so whatever goes by their age is put off.
SETTINGS = {
    "QUIZLOOP_KEEP_WORKFLOW_LOGS_DAYS": 0,
    "QUIZLOOP_KEEP_WEBHOOK_DELIVERIES_DAYS": 0,
    "QUIZLOOP_KEEP_TELEMETRY_DAYS": 0,
    "QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 200 * 365 * 86400,
    "QUIZLOOP_RECONCILE_SECONDS": 0.5,
    "QUIZLOOP_WEBHOOK_POLL_SECONDS": 0.5,
    "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
}


def fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def recorded(name):
    return json.loads(fixture(f"{name}.json"))


def _is_kept(table, _):
    return table not in ("alembic_version", OLD_TABLE)


class Upgraded:
    """The tests share it, and some change it.

    So `keys`, `grades`, `submissions`, `gradebook` and `course` are read once, when the work in
    flight is done, and `old_keys` and `old_grades` before the upgrade.
    """

    def __init__(self, site, database, receiver):
        self.site, self.receiver = site, receiver
        self.secrets = recorded(f"{database}/secrets")
        self.school = School(site, self.secrets["school"], self.secrets["tokens"]["admin"], False)
        self.admin, receiver.secret = self.school.admin, self.secrets["webhook"]

        self._load(fixture(f"{database}/rows.sql"))
        old_schema = MetaData()
        old_schema.reflect(site.runtime.database.reader, only=_is_kept)
        self.old_keys = self._primary_keys(old_schema)
        self.old_grades = set(old_grades(site))

        # `serve` migrates by itself, so one database is upgraded in each of the two ways.
        if database == "postgres":
            site.cli("db", "upgrade")
        site.start("serve")
        self.school.settle()

        self.keys = self._primary_keys(old_schema)
        self.grades = set(new_grades(site))
        self.submissions, self.gradebook = self._submissions(), self._gradebook()
        self.course = self.admin.get("/api/courses/maths")

    def person(self, id):
        return Client(self.school, id, self.secrets["tokens"][id])

    def _load(self, rows):
        with migration_app(self.site.runtime).app_context():
            flask_migrate.upgrade(revision="0001")
        database = self.site.runtime.database
        with database.writer.begin() as connection:
            driver = connection.connection.driver_connection
            run = driver.executescript if database.is_sqlite else driver.execute
            run(rows)
        # The recorded receiver is gone, and another program may have its port.
        self.site.sql("UPDATE ops_webhook_endpoints SET url = :url", url=self.receiver.url)

    def _primary_keys(self, schema):
        with self.site.runtime.database.reader.connect() as connection:
            return {
                name: set(connection.execute(select(*table.primary_key)))
                for name, table in schema.tables.items()
            }

    def _submissions(self):
        """Results with their marks, by "student/quiz/attempt"."""
        found = {}
        for one in self.admin.get("/api/submissions?limit=1000")["items"]:
            path = f"/api/submissions/{one['submission_id']}"
            name = f"{one['student_id']}/{one['quiz_id']}/{one['attempt_number']}"
            marks = self.admin.get(f"{path}/marks")["items"]
            found[name] = self.admin.get(f"{path}/results") | {"marks": marks}
        return found

    def _gradebook(self):
        """Cells, by "student/quiz"."""
        return {
            f"{line['student_id']}/{quiz_id}": cell
            for class_id in ("class_a", "class_b")
            for line in self.admin.get(f"/api/classes/{class_id}/gradebook")["students"]
            for quiz_id, cell in line["cells"].items()
        }
