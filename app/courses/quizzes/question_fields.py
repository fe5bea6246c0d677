"""Marshmallow fields for a question. They accept what authors write, and give plain JSON."""

import re
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from marshmallow import ValidationError, fields, pre_load, validate

from app.core.fields import BaseSchema, Many, Text
from engines.grading.credits import CREDIT_PLACES
from engines.maths import Key, MathsError
from engines.messages import Message

DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
LONGEST_NUMBER = 100
LARGEST_EXPONENT = 400

OUT_OF_RANGE = Message("question_amount_out_of_range", "Must be from {least:g} to {most:g}.")
NOT_A_NUMBER = Message(
    "question_not_a_number", "Not a number. Write it like 2.75 or 3e-20, with a decimal point."
)
EXPONENT_TOO_LARGE = Message("question_exponent_too_large", "The exponent is beyond ±{most}.")
NUMBER_TOO_LONG = Message("question_number_too_long", "A number has at most {most} characters.")


class PartSchema(BaseSchema):
    # In an entry of a list: the fields that the editor shows only if the question uses them.
    rarely_used: ClassVar[tuple[str, ...]] = ()

    @pre_load
    def _ignore_nulls(self, data: Any, **_: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {name: value for name, value in data.items() if value is not None}
        return data


class Wording(Text):
    """Text that a student reads or types. An unquoted YAML `True` or date is taken as text."""

    def __init__(self, max_length: int, **options: Any) -> None:
        super().__init__(max_length=max_length, min_length=1, **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return super()._deserialize(str(value) if isinstance(value, bool | date) else value, *args)


class Items(Many):
    """A list that is required if it cannot be empty."""

    def __init__(self, member: fields.Field[Any], least: int, most: int) -> None:
        too_few = Message("question_too_few_entries", "Needs at least {min} entries.")
        enough = validate.Length(min=least, error=too_few)
        super().__init__(member, most, required=least > 0, validate=enough)


class ExactNumber(fields.Field[str]):
    """A numeric key or tolerance. It is kept as a string, which no JSON reader will round."""

    def __init__(self, *, signed: bool = True, required: bool = False) -> None:
        described = {"type": ["string", "number"], "examples": ["2.75"]}
        super().__init__(required=required, metadata=described)
        self.signed = signed

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        number = _decimal(value)
        if number < 0 and not self.signed:
            raise ValidationError(Message("question_negative_number", "Cannot be negative."))
        written_out = f"{number:f}"
        return written_out if len(written_out) <= 16 else _within_length(str(number).lower())


class MathsKey(Wording):
    """A key in typed maths or LaTeX. It is kept as its author wrote it."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        written = super()._deserialize(value, *args)
        try:
            Key(written).check()
        except MathsError as error:
            raise ValidationError(error.message) from None
        return written


class Amount(fields.Field[float]):
    """Points or credit: a JSON number between two bounds."""

    def __init__(
        self, least: float, most: float, places: int = CREDIT_PLACES, **options: Any
    ) -> None:
        super().__init__(metadata={"type": "number", "minimum": least, "maximum": most}, **options)
        self.least, self.most, self.places = least, most, places

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> float:
        number = round(float(_decimal(value)), self.places)
        if not self.least <= number <= self.most:
            raise ValidationError(OUT_OF_RANGE.format(least=self.least, most=self.most))
        return int(number) if number.is_integer() else number


def _decimal(value: Any) -> Decimal:
    text = str(value).strip() if isinstance(value, str | int | float | Decimal) else ""
    text = _within_length(text).replace("−", "-")
    if not DECIMAL.fullmatch(text):
        raise ValidationError(NOT_A_NUMBER)
    number = Decimal(text)
    if abs(number.adjusted()) > LARGEST_EXPONENT:
        raise ValidationError(EXPONENT_TOO_LARGE.format(most=LARGEST_EXPONENT))
    return number


def _within_length(numeral: str) -> str:
    if len(numeral) > LONGEST_NUMBER:
        raise ValidationError(NUMBER_TOO_LONG.format(most=LONGEST_NUMBER))
    return numeral
