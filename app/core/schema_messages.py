"""Marshmallow's own errors as `Message`s, set through its class-level defaults.

A field or a validator copies the defaults when it is made, so `app.core.fields` installs them
before any schema is declared.
"""

from marshmallow import Schema, fields, validate

from engines.messages import Message

REQUIRED = Message("field_required", "A required field is empty.")
NOT_TEXT = Message("field_not_text", "Not a valid string.")
NOT_AN_OBJECT = Message("field_not_object", "Must be an object with named fields.")
NOT_A_NUMBER = Message("field_not_number", "Not a number. Write it with a point, like 2.75.")
NOT_AN_EMAIL = Message("field_not_email", "That is not an e-mail address.")
NOT_A_URL = Message("field_not_url", "Not a valid URL.")


def install() -> None:
    Schema.error_messages = {
        "type": NOT_AN_OBJECT,
        "unknown": Message("field_unknown", "Unknown field."),
    }
    fields.Field.default_error_messages.update(
        required=REQUIRED,
        null=Message("field_null", "This field needs a value."),
        validator_failed=Message("field_invalid", "Invalid value."),
    )
    fields.String.default_error_messages.update(invalid=NOT_TEXT, invalid_utf8=NOT_TEXT)
    fields.Number.default_error_messages.update(
        invalid=NOT_A_NUMBER, too_large=Message("field_number_too_large", "Number too large.")
    )
    fields.Float.default_error_messages.update(special=NOT_A_NUMBER)
    fields.Integer.default_error_messages.update(
        invalid=Message("field_not_whole_number", "Not a whole number.")
    )
    fields.Boolean.default_error_messages.update(
        invalid=Message("field_not_boolean", "Must be true or false.")
    )
    fields.List.default_error_messages.update(
        invalid=Message("field_not_list", "Not a valid list.")
    )
    fields.Mapping.default_error_messages.update(invalid=NOT_AN_OBJECT)
    fields.Nested.default_error_messages.update(type=NOT_AN_OBJECT)
    # A `Range` with an exclusive bound needs an `error` of its own.
    validate.Range.message_min = Message("field_below_least", "Must be at least {min}.")
    validate.Range.message_max = Message("field_above_most", "Must be at most {max}.")
    validate.Range.message_all = Message("field_out_of_range", "Must be from {min} to {max}.")
    validate.Length.message_min = Message("field_too_few", "Give at least {min}.")
    validate.Length.message_max = Message("field_too_many", "Give at most {max}.")
    validate.Length.message_all = Message("field_wrong_count", "Give from {min} to {max}.")
    validate.Length.message_equal = Message("field_not_exact_count", "Give exactly {equal}.")
    validate.OneOf.default_message = Message("field_not_a_choice", "Must be one of: {choices}.")
    validate.Email.default_message = NOT_AN_EMAIL
    validate.URL.default_message = NOT_A_URL
