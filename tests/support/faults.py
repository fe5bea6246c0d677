"""Makes a real database refuse or change chosen rows, the way a bug or bad data would."""

import json
from contextlib import contextmanager

REFUSE = """
    CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN RAISE EXCEPTION ''planted fault''; END'
"""


@contextmanager
def refusing(site, table, ids, column="submission_id"):
    """Makes any statement fail that inserts a row with one of these ids into the table."""
    listed = ", ".join(f"'{id}'" for id in ids)
    head = f"CREATE TRIGGER planted BEFORE INSERT ON {table} FOR EACH ROW"
    when = f"WHEN (NEW.{column} IN ({listed}))"
    if site.runtime.database.is_sqlite:
        site.sql(f"{head} {when} BEGIN SELECT RAISE(ABORT, 'planted fault'); END")
        yield
        site.sql("DROP TRIGGER planted")
    else:
        site.sql(REFUSE)
        site.sql(f"{head} {when} EXECUTE FUNCTION refuse()")
        yield
        site.sql(f"DROP TRIGGER planted ON {table}")


def plant_scores(site, accepted, **scores):
    """Change the stored scores of some questions of a submission, and its total."""
    id = accepted["submission_id"]
    [(stored,)] = site.sql("SELECT grades FROM lrn_submissions WHERE id = :id", id=id)
    grades = json.loads(stored) | {question: {"score": s} for question, s in scores.items()}
    site.sql(
        "UPDATE lrn_submissions SET grades = :grades, score = :total WHERE id = :id",
        id=id,
        grades=json.dumps(grades),
        total=sum(grade.get("score", 0) for grade in grades.values()),
    )
