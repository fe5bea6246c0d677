"""Statements of the hot path, scoped once.

The session spends several times longer on a statement than the database does on a small one. A
prepared statement is written, scoped and checked like any other, and then skips the session.
"""

from typing import Any

from sqlalchemy import bindparam
from sqlalchemy.orm import with_loader_criteria

from app.core.tables import Owned

IN_SCOPE = with_loader_criteria(
    Owned, lambda table: table.organization_id == bindparam("scope"), include_aliases=True
)


class Prepared:
    """Run it with `db.run`, giving its `bindparam`s by name. It gives rows, never models."""

    def __init__(self, statement: Any) -> None:
        self.unscoped = statement
        self.scoped = statement.options(IN_SCOPE).execution_options(scoped=True)
