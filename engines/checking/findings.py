"""What a check reports."""

from dataclasses import dataclass

from engines.messages import Message

Path = tuple[str | int, ...]

FALSE_STATEMENT = Message("false_statement", "“{quoted}” is false. Computed: {value}")
WRONG_STEP = Message("wrong_step", "The step “{quoted}” is wrong. Computed: {value}")
WRONG_KEY = Message("wrong_key", "The key “{quoted}” is wrong. Computed: {value}")
TRUE_STATEMENT = Message("true_statement", "The key takes “{quoted}” as false, but it is true.")
EQUAL_OPTION = Message(
    "equal_option", "The option “{quoted}” is marked as wrong, but equals the key “{value}”."
)
SIMILAR_OPTION = Message(
    "similar_option",
    "The option “{quoted}” has the same value as the key “{value}”. Check that it is wrong.",
)
TRUE_COUNTER_EXAMPLE = Message(
    "true_counter_example", "“{quoted}” is given as a mistake, but it is true."
)
NOT_ALL_CHECKED = Message(
    "not_all_checked", "There is too much maths to check at once, so a part was not checked."
)
IN_INSTANCE = Message("finding_in_instance", "In “{text}”: {problem}")

ERRORS = {
    message.code: message
    for message in (FALSE_STATEMENT, WRONG_STEP, WRONG_KEY, TRUE_STATEMENT, EQUAL_OPTION)
}
"""These are proved. The other rules only ask a person to look."""
RULES = ERRORS | {
    message.code: message for message in (SIMILAR_OPTION, TRUE_COUNTER_EXAMPLE, NOT_ALL_CHECKED)
}


@dataclass(frozen=True)
class Finding:
    """`quoted` is what was written, and `value` what was computed. Both are Markdown."""

    rule: str
    quoted: str = ""
    value: str = ""
    path: Path = ()
    """The field that it is in, such as `("hints", 0)`."""
    instance: str = ""
    """For a template, the text of the instance that it is in."""

    @property
    def field(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def is_error(self) -> bool:
        return self.rule in ERRORS

    @property
    def message(self) -> Message:
        message = RULES[self.rule].format(quoted=self.quoted, value=self.value)
        return IN_INSTANCE.format(text=self.instance, problem=message) if self.instance else message
