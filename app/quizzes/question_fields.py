"""The scalars of a question, taken as authors write them and kept as plain JSON."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema, ValidationError, fields, validate

from app.core.fields import Many, Text

DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
LONGEST_NUMBER = 100
LARGEST_EXPONENT = 400
AMOUNT_PLACES = 7


class Wording(Text):
    """Text that a student reads or types. Unquoted, YAML hands over `True` and dates as such."""

    def __init__(self, max_length: int, **options: Any) -> None:
        super().__init__(max_length=max_length, min_length=1, **options)

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> str:
        return super()._deserialize(
            str(value) if isinstance(value, bool | date) else value, attr, data
        )


class Items(Many):
    """A list that is required if it cannot be empty."""

    def __init__(self, member: fields.Field[Any], least: int, most: int) -> None:
        enough = validate.Length(min=least, error="Needs at least {min} entries.")
        super().__init__(member, most, required=least > 0, validate=enough)


class ExactNumber(fields.Field[str]):
    """A numeric key or tolerance. It is kept as a string, which no JSON reader will round."""

    def __init__(self, *, signed: bool = True) -> None:
        super().__init__(metadata={"type": ["string", "number"], "examples": ["2.75"]})
        self.signed = signed

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> str:
        number = _decimal(value)
        if number < 0 and not self.signed:
            raise ValidationError("Cannot be negative.")
        written_out = f"{number:f}"
        return written_out if len(written_out) <= 16 else _within_length(str(number).lower())


class Amount(fields.Field[float]):
    """Points or credit: a JSON number between two bounds."""

    def __init__(self, least: float, most: float, **options: Any) -> None:
        super().__init__(metadata={"type": "number", "minimum": least, "maximum": most}, **options)
        self.least, self.most = least, most

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> float:
        number = round(float(_decimal(value)), AMOUNT_PLACES)
        if not self.least <= number <= self.most:
            raise ValidationError(f"Must be from {self.least:g} to {self.most:g}.")
        return int(number) if number.is_integer() else number


def json_schema(schema: Schema, **properties: Any) -> dict[str, Any]:
    """A schema as OpenAPI describes it, nested ones inline, with some properties replaced."""
    plugin = MarshmallowPlugin(schema_name_resolver=lambda _: "")
    APISpec("", "", "3.1.0", plugins=[plugin])
    assert plugin.converter is not None
    described: dict[str, Any] = plugin.converter.schema2jsonschema(schema)
    described["properties"] |= properties
    return described


def _decimal(value: Any) -> Decimal:
    text = str(value).strip() if isinstance(value, str | int | float | Decimal) else ""
    text = _within_length(text).replace("−", "-")
    if not DECIMAL.fullmatch(text):
        raise ValidationError("Not a number. Write it like 2.75 or 3e-20, with a decimal point.")
    number = Decimal(text)
    if abs(number.adjusted()) > LARGEST_EXPONENT:
        raise ValidationError(f"The exponent is beyond ±{LARGEST_EXPONENT}.")
    return number


def _within_length(numeral: str) -> str:
    if len(numeral) > LONGEST_NUMBER:
        raise ValidationError(f"A number has at most {LONGEST_NUMBER} characters.")
    return numeral
