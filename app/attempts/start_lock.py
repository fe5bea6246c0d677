"""Keeps attempts from starting while a change to their quiz's times is being stored.

Otherwise a start could read the old times, and commit after the change had looked for open
attempts. A lock on the quiz's row would not do: it would also stop hand-ins, which refer to that
row, and starts that overlap could keep the teacher waiting for ever. An advisory lock is given in
the order in which it was asked for. It comes after the course, and before students and attempts.
"""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

from sqlalchemy import ARRAY, BigInteger, bindparam, cast, func, select

from app.core.prepared import Prepared
from app.core.runtime import Db


def _locking(lock: Any) -> Prepared:
    keys = cast(bindparam("keys"), ARRAY(BigInteger))
    return Prepared(select(lock(func.unnest(keys).column_valued()).label("locked")))


SHARED = _locking(func.pg_advisory_xact_lock_shared)
EXCLUSIVE = _locking(func.pg_advisory_xact_lock)


def hold_policies(db: Db, quiz_ids: Iterable[str]) -> None:
    """Call it before reading the policies that attempts start from. Starts share this lock."""
    _lock(db, SHARED, quiz_ids)


def hold_starts(db: Db, quiz_ids: Iterable[str]) -> None:
    """Wait for the starts that are under way. Later ones wait until this transaction ends."""
    _lock(db, EXCLUSIVE, quiz_ids)


def _lock(db: Db, statement: Prepared, quiz_ids: Iterable[str]) -> None:
    keys = sorted({crc32(f"{db.organization_id}/{id}".encode()) for id in quiz_ids})
    if keys and not db.runtime.database.is_sqlite:  # SQLite has one writer at a time.
        db.run(statement, keys=keys)
