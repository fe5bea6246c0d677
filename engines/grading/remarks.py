"""The feedback that grading itself gives. The code that stores a grade translates it."""

from engines.messages import Message

VOIDED = Message("remark_voided", "This question was withdrawn. Everyone gets its points.")
NOT_A_NUMBER = Message(
    "remark_not_a_number",
    "This is not a number that can be graded. Write it like 12, -0.5, 3/4 or 2e-3, with no unit.",
)
TOO_LONG = Message("remark_too_long", "This is too long for a short answer.")
# A remark and then the author's own feedback, as one text that can still be translated.
WITH_FEEDBACK = Message("remark_and_feedback", "{remark}\n\n{feedback}")
