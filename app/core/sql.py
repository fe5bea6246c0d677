"""Lists as one JSON parameter: a statement's text, and so its plan, is the same for any length."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import JSON, Boolean, ColumnElement, SelectBase, bindparam, column, literal_column
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement, GenericFunction
from sqlalchemy.sql.selectable import TableValuedAlias

from app.core.tables import STRING, Document

Values = Iterable[Any] | str
_JSON_TEXT = Document()


def in_list(key: Any, values: Values | SelectBase) -> ColumnElement[bool]:
    """`key IN values`, for text keys. A string names a parameter of a prebuilt statement."""
    if isinstance(values, SelectBase):
        return _InRows(key, values.scalar_subquery()).as_comparison(1, 2)
    return _InValues(key, _parameter(values)).as_comparison(1, 2)


def listed(rows: Values, width: int) -> list[ColumnElement[str]]:
    """The text columns of a list of tuples, to select from."""
    table = _Elements(_parameter(rows)).table_valued(column("value", JSON))
    return [table.c.value[index].as_string() for index in range(width)]


def entries(document: Any) -> TableValuedAlias:
    """A JSON object as rows of `key` and `value`. Join it to the object's table on `true()`."""
    return _Entries(document).table_valued(column("key", STRING), column("value", JSON))


def constant(word: str) -> ColumnElement[str]:
    """A word written into the SQL: a partial index cannot be matched against a parameter."""
    assert word.isidentifier()
    return literal_column(f"'{word}'")


def _parameter(values: Values) -> ColumnElement[Any]:
    if isinstance(values, str):
        return bindparam(values, type_=_JSON_TEXT)
    return bindparam(None, list(values), type_=_JSON_TEXT)


class _InValues(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


class _InRows(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


class _Elements(GenericFunction[Any]):
    name = "elements"
    inherit_cache = True


class _Entries(GenericFunction[Any]):
    name = "entries"
    inherit_cache = True


def _compile_as(construct: type, dialect: str, template: str) -> None:
    @compiles(construct, dialect)
    def compile_(element: FunctionElement[Any], compiler: SQLCompiler, **options: Any) -> str:
        return template.format(*(compiler.process(part, **options) for part in element.clauses))


# `= ANY(ARRAY(…))` makes PostgreSQL look each key up, where `IN` would let it plan a join.
_compile_as(_InValues, "postgresql", "{} = ANY(ARRAY(SELECT json_array_elements_text({}::json)))")
_compile_as(_InValues, "sqlite", "{} IN (SELECT value FROM json_each({}))")
_compile_as(_InRows, "postgresql", "{} = ANY(ARRAY{})")
_compile_as(_InRows, "sqlite", "{} IN {}")
_compile_as(_Elements, "postgresql", "json_array_elements({}::json)")
_compile_as(_Elements, "sqlite", "json_each({})")
_compile_as(_Entries, "postgresql", "json_each({}::json)")
_compile_as(_Entries, "sqlite", "json_each({})")
