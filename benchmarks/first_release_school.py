"""Writes a grown school with the code of release 0.1.0, whose modules it imports.

`benchmarks/upgrade.py` runs it in a checkout of that release. It writes the school to SQLite in
FOLDER, and moves a copy to PostgreSQL.
"""

import argparse
import json
from contextlib import closing
from pathlib import Path

from app.demo.school import CLASS_ID
from benchmarks.grown_school import grow
from benchmarks.product import HURRIED
from tests.support.site import Site
from tests.webhooks.receiver import Receiver


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("postgres_url")
    parser.add_argument("students", type=int)
    parser.add_argument("course", type=Path, nargs="?")
    options = parser.parse_args()
    site = Site(options.folder, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1", **HURRIED)
    with closing(site), closing(Receiver()) as receiver:
        if site.sql("SELECT version_num FROM alembic_version") != [("0001",)]:
            raise SystemExit("The checkout is not of release 0.1.0.")
        site.start("serve")
        grown = grow(site, options.students, options.course, receiver.url)
        school = grown.school
        # The receiver will be gone, and another program may get its port.
        school.admin.delete(f"/api/webhooks/{grown.ids['webhook_id']}")
        told = {
            "school": school.id,
            "token": school.admin.token,
            "secret_key": site.env["QUIZLOOP_SECRET_KEY"],
            "gradebook": school.admin.get(f"/api/classes/{CLASS_ID}/gradebook"),
        }
    site.cli("db", "move", options.postgres_url)
    (options.folder / "school.json").write_text(json.dumps(told))


if __name__ == "__main__":
    main()
