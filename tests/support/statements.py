"""Records SQL statements, for the tests that count them."""

from contextlib import contextmanager

from sqlalchemy import event


@contextmanager
def statements(site):
    """Collects the SQL that this process sends. Use it with a school that is `in_process`."""
    seen = []

    def collect(connection, cursor, sql, *_):
        seen.append(sql)

    engines = (site.runtime.database.reader, site.runtime.database.writer)
    for engine in engines:
        event.listen(engine, "before_cursor_execute", collect)
    try:
        yield seen
    finally:
        for engine in engines:
            event.remove(engine, "before_cursor_execute", collect)
