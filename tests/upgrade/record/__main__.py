"""Writes the fixtures in `tests/upgrade/0.1.0/` again. Give it a checkout of release 0.1.0:

    PYTHONPATH=CHECKOUT python tests/upgrade/record

Here `app` and `tests` are the release's packages, so only the release's code writes the rows.
`story.py` describes the school. The files are:

    DATABASE/rows.sql      every row, at the moment when the school stops for the upgrade
    DATABASE/secrets.json  its tokens, password, login link and webhook secret
    submissions.json       the API's results and marks, by "student/quiz/attempt"
    gradebook.json         the API's gradebook cells, by "student/quiz"
    course.yaml            the course, as the release exported it

The API is asked after the release itself has finished the work in flight.
"""

import json
import re
import tempfile
from contextlib import closing
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from driver import Driver
from sqlalchemy import MetaData
from story import CLASSES, COURSE, SETTINGS, Story

from tests.support.scripted_model import ScriptedServer
from tests.support.servers import Postgres
from tests.support.site import Site
from tests.webhooks.receiver import Receiver

FIXTURES = Path(__file__).parents[1] / "0.1.0"
# Mastery, gaps and advice are left out: a later release may change the learner model.
RESULT_FIELDS = ("status", "score", "max_score", "late", "answers")
MARK_FIELDS = ("question_id", "score", "max_score", "previous_score", "feedback", "marked_by")
CELL_FIELDS = ("score", "max_score", "attempts")


def main():
    revisions = [file.name[:4] for file in files("migrations.versions").iterdir()]
    if max(filter(str.isdigit, revisions)) != "0001":
        raise SystemExit("PYTHONPATH must name a checkout of release 0.1.0.")
    answered = record("sqlite")
    with closing(Postgres()) as postgres:
        if record("postgres", DATABASE_URL=postgres.new_database()) != answered:
            raise SystemExit("The release answered differently on the two databases.")
    for name, entries in answered.items():
        write(FIXTURES / f"{name}.json", one_entry_a_line(entries))


def record(database, **settings):
    """Writes this database's files, and returns the API's replies."""
    fixtures = FIXTURES / database
    fixtures.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedServer() as model,
        closing(Receiver()) as receiver,
        closing(Site(folder, **SETTINGS, **model.variables, **settings)) as site,
    ):
        driver = Driver(site)
        story = Story(driver, model, receiver)
        story.play()
        write(fixtures / "rows.sql", "".join(inserts(site.runtime.database.reader)))
        write(fixtures / "secrets.json", json.dumps(story.secrets, indent=1) + "\n")
        driver.finish_all()
        exported = story.admin.call("GET", f"{COURSE}/export.yaml")
        write(FIXTURES / "course.yaml", exported.content.decode())
        return replies(story.admin)


def replies(admin):
    """Without the ids and times that the server makes, so that both databases share them."""
    submissions, gradebook = {}, {}
    for one in reversed(admin.get("/api/submissions?limit=1000")["items"]):
        path = f"/api/submissions/{one['submission_id']}"
        results = only(RESULT_FIELDS, admin.get(f"{path}/results"))
        marks = [only(MARK_FIELDS, mark) for mark in admin.get(f"{path}/marks")["items"]]
        name = f"{one['student_id']}/{one['quiz_id']}/{one['attempt_number']}"
        submissions[name] = results | {"marks": marks}
    for class_id in CLASSES:
        for line in admin.get(f"/api/classes/{class_id}/gradebook")["students"]:
            for quiz_id, cell in line["cells"].items():
                gradebook[f"{line['student_id']}/{quiz_id}"] = only(CELL_FIELDS, cell)
    return {"submissions": submissions, "gradebook": gradebook}


def only(names, reply):
    return {name: reply[name] for name in names}


def inserts(engine):
    """Values are read from the driver, as they are stored."""
    schema = MetaData()
    schema.reflect(engine, only=lambda name, _: name != "alembic_version")
    with engine.connect() as connection:
        for table in schema.sorted_tables:
            columns = ", ".join(f'"{column.name}"' for column in table.columns)
            rows = connection.exec_driver_sql(f"SELECT {columns} FROM {table.name}")
            if values := ",\n".join(f"({','.join(map(literal, row))})" for row in rows):
                yield f"INSERT INTO {table.name} ({columns}) VALUES\n{values};\n"


def literal(value):
    if isinstance(value, str | datetime):
        return "'" + str(value).replace("'", "''") + "'"
    return "NULL" if value is None else repr(value)


def one_entry_a_line(entries):
    compact = {"ensure_ascii": False, "separators": (",", ":")}
    lines = (f'"{key}":{json.dumps(value, **compact)}' for key, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def write(file, text):
    # Stack traces name the folders of this machine.
    text = re.sub(r'File "[^"]*/', 'File "', text)
    file.write_text(text, encoding="utf-8")


main()
