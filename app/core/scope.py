"""Keeps every query inside one organisation.

The condition is added to each statement, and then the finished SQL is checked for it. So a query
that was missed raises an error instead of reading another school's rows.
"""

import re
from functools import lru_cache
from typing import Any

from sqlalchemy.orm import ORMExecuteState, with_loader_criteria

from app.core.tables import Base, TenantRow

TABLE = re.compile(r"(?:FROM|JOIN|UPDATE|USING|,) \(*(\w+)(?![.\w])(?: AS (\w+))?")


class UnscopedQuery(RuntimeError):
    pass


def scope_to(organization_id: str, execution: ORMExecuteState) -> None:
    execution.statement = execution.statement.options(_criteria(organization_id))
    execution.update_execution_options(scoped=True)


@lru_cache(maxsize=4096)
def _criteria(organization_id: str) -> Any:
    return with_loader_criteria(
        TenantRow, lambda table: table.organization_id == organization_id, include_aliases=True
    )


def refuse_unscoped(_: Any, cursor: Any, sql: str, values: Any, context: Any, many: bool) -> None:
    if context is not None and context.execution_options.get("scoped"):
        check_scoped(sql)


@lru_cache(maxsize=2048)
def check_scoped(sql: str) -> None:
    names = [
        alias or table
        for table, alias in TABLE.findall(re.sub(r"FOR (NO KEY )?UPDATE[\w ,]*", "", sql))
        if table in Base.metadata.tables and "organization_id" in Base.metadata.tables[table].c
    ]
    for name in set(names):
        if len(re.findall(rf"\b{name}\.organization_id = [?%]", sql)) < names.count(name):
            raise UnscopedQuery(f"{name} is not scoped; name its model in select_from() or join().")
