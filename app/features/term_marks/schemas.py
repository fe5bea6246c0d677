import re
from decimal import Decimal
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validates

from app.core.collections import first_repeat
from app.core.fields import BaseSchema, Id, Many, Text, one_of
from app.core.shapes import Records
from app.features.term_marks.categories import Category
from app.features.term_marks.cells import ENTERED_WORDS, State
from engines.messages import Message
from engines.term_marks import Scale

MOST_CATEGORIES, MOST_ENTRIES = 12, 10_000
# With at most two decimals, neither sign can be a separator of thousands.
NUMBER = re.compile(r"[0-9]{1,4}([.,][0-9]{0,2})?|[.,][0-9]{1,2}")

NOT_A_DATE: dict[str, Any] = {
    "invalid": Message("date_malformed", "Not a date, such as 2027-01-31.")
}
NOT_A_NUMBER = Message("mark_not_a_number", "Write a number with at most two decimals.")
NOT_ABOVE_ZERO = Message("mark_not_above_zero", "Write a number above 0.")
NOT_AN_ENTRY = Message(
    "entry_not_understood",
    "“{text}” is neither a score with at most two decimals, nor excused or missing.",
)


def _numeral(text: str) -> str | None:
    """One spelling for each number, so that 7,50 and 7.5 are the same entry."""
    is_number = NUMBER.fullmatch(text)
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if is_number else None


class Amount(fields.Float):
    """A number above 0. As text, it may have either decimal sign."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> float:
        if not (numeral := _numeral(str(value).strip())):
            raise ValidationError(NOT_A_NUMBER)
        if not float(numeral):
            raise ValidationError(NOT_ABOVE_ZERO)
        return float(numeral)


class EntryValue(Text):
    """A score with either decimal sign, or "excused" or "missing"."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        text = super()._deserialize(value, *args, **kwargs).strip()
        if not (entry := text if text in ENTERED_WORDS else _numeral(text)):
            raise ValidationError(NOT_AN_ENTRY.format(text=text))
        return entry


class CategorySchema(BaseSchema):
    id = Id(required=True)
    name = Text(100, 1, required=True)
    weight = Amount(required=True)

    @post_load
    def as_category(self, given: dict[str, Any], **_: Any) -> Category:
        return Category(**given)


class TermChangeSchema(BaseSchema):
    name = Text(100, 1)
    starts_on = fields.Date(error_messages=NOT_A_DATE)
    scale = one_of(*Scale)
    categories = Many(fields.Nested(CategorySchema), MOST_CATEGORIES)
    missing_is_zero = fields.Boolean()

    @validates("categories")
    def has_distinct_categories(self, categories: list[Any], **_: Any) -> None:
        if not categories:
            raise ValidationError(Message("no_categories", "A term needs at least one category."))
        if id := first_repeat(one.id for one in categories if isinstance(one, Category)):
            raise ValidationError(Message("category_twice", "Two categories are {id!r}.", id=id))


class NewTermSchema(TermChangeSchema):
    name = Text(100, 1, required=True)
    starts_on = fields.Date(required=True, error_messages=NOT_A_DATE)


class TermSchema(Schema):
    id = fields.String(required=True)
    class_id = fields.String(required=True)
    name = fields.String(required=True)
    starts_on = fields.Date(required=True, allow_none=True)
    scale = one_of(*Scale, required=True)
    categories = fields.List(fields.Nested(CategorySchema), required=True)
    missing_is_zero = fields.Boolean(required=True)


class NewColumnSchema(BaseSchema):
    title = Text(200, 1, required=True)
    category_id = Id()
    out_of = Amount(metadata={"description": "What typed scores are out of: by default the scale."})
    counts = fields.Boolean()


class ColumnChangeSchema(NewColumnSchema):
    title = Text(200, 1)
    term_id = Id()


class MarkColumnSchema(Schema):
    id = fields.String(required=True, metadata={"description": "For a quiz, the quiz's id."})
    kind = one_of("homework", "exam", "paper", required=True)
    title = fields.String(required=True)
    term_id = fields.String(required=True)
    category_id = fields.String(required=True)
    out_of = fields.Float(required=True)
    counts = fields.Boolean(required=True)


class EntrySchema(BaseSchema):
    column_id = Id(required=True)
    student_id = Id(required=True)
    value = EntryValue(
        required=True,
        allow_none=True,
        metadata={"description": "A score, `excused` or `missing`. Null empties the cell."},
    )
    previous = EntryValue(
        allow_none=True,
        metadata={"description": "The entry as you read it. If it has changed, the reply is 409."},
    )


class EntriesSchema(BaseSchema):
    entries = Many(fields.Nested(EntrySchema), MOST_ENTRIES, required=True)


class MarkCellSchema(Schema):
    state = one_of(*State, required=True)
    mark = fields.Float(required=True, allow_none=True)
    entry = fields.String(required=True, allow_none=True)


class MarkLineSchema(Schema):
    student_id = fields.String(required=True)
    name = fields.String(required=True)
    cells = fields.Dict(fields.String(), fields.Nested(MarkCellSchema), required=True)
    means = fields.Dict(fields.String(), fields.Float(allow_none=True), required=True)
    mark = fields.Float(required=True, allow_none=True)
    provisional = fields.Boolean(required=True)


class TermMarksSchema(Schema):
    term = fields.Nested(TermSchema, required=True)
    columns = fields.List(fields.Nested(MarkColumnSchema), required=True)
    students = Records(MarkLineSchema, required=True)
