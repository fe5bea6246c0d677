"""Makes a real database refuse chosen rows, the way a bug or bad data would."""

from contextlib import contextmanager

REFUSE = """
    CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN RAISE EXCEPTION ''planted fault''; END'
"""


@contextmanager
def refusing(site, table, submission_ids):
    """Makes any statement fail that inserts a row for one of these submissions into the table."""
    listed = ", ".join(f"'{id}'" for id in submission_ids)
    head = f"CREATE TRIGGER planted BEFORE INSERT ON {table} FOR EACH ROW"
    when = f"WHEN (NEW.submission_id IN ({listed}))"
    if site.runtime.database.is_sqlite:
        site.sql(f"{head} {when} BEGIN SELECT RAISE(ABORT, 'planted fault'); END")
        yield
        site.sql("DROP TRIGGER planted")
    else:
        site.sql(REFUSE)
        site.sql(f"{head} {when} EXECUTE FUNCTION refuse()")
        yield
        site.sql(f"DROP TRIGGER planted ON {table}")
