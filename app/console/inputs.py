"""Reads a form or a query string into the shape that the API's schemas load."""

from typing import Any

from flask import request
from marshmallow import EXCLUDE, Schema

from app.core.fields import load
from app.core.paging import PageQuery


def typed(*names: str) -> dict[str, str]:
    """Those of the form's fields that are not blank."""
    given = {name: tidy(request.form.get(name, "")) for name in names}
    return {name: text for name, text in given.items() if text}


def retyped(name: str, old: Any) -> Any:
    """The field's text, or `old` if only outer white space differs, to avoid a new version."""
    text = typed(name).get(name)
    return old if old is not None and text == tidy(str(old)) else text


def ticked(*names: str) -> dict[str, bool]:
    return {name: name in request.form for name in names}


def asked_for(query: type[Schema] = PageQuery, **fixed: Any) -> dict[str, Any]:
    """Load the filters and the cursor from the query string. Values in `fixed` override it."""
    given = {name: text for name, text in request.args.items() if text}
    return load(query(unknown=EXCLUDE), given | fixed)


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
