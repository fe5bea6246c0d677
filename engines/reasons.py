"""Why an activity is recommended, in words for the learner."""

from enum import Enum

from msgspec import Struct

from engines.messages import Message


class Reason(Enum):
    """{skill} is the recommended skill; {other} is the one that it serves or follows."""

    LEARN = Message("reason_learn", "{skill} is not secure yet. Go over it before your next quiz.")
    LEARN_FOR_GOAL = Message(
        "reason_learn_for_goal", "{other} builds on {skill}, so go over {skill} first."
    )
    PRACTISE = Message("reason_practise", "Practise {skill} to make it secure.")
    PRACTISE_FOR_GOAL = Message(
        "reason_practise_for_goal", "Practise {skill}: once it is secure, {other} will be easier."
    )
    CHECK = Message(
        "reason_check", "{other} builds on {skill}. A short quiz will show if that is the trouble."
    )
    CHECK_AGAIN = Message(
        "reason_check_again", "{other} is still hard, so check {skill}, which it builds on, again."
    )
    BEGIN = Message("reason_begin", "{skill} is a good next step.")
    ADVANCE = Message("reason_advance", "You did well on {other}, so you are ready for {skill}.")
    CONFIRM = Message(
        "reason_confirm", "Your last quiz on {skill} went well. Come back to it to make it stick."
    )
    REVIEW = Message("reason_review", "Review {skill} to keep it fresh.")


_BY_CODE = {reason.value.code: reason.value for reason in Reason}


class Explanation(Struct, frozen=True, gc=False):
    """A reason's code and the names of its skills, which can be worded in any language."""

    code: str
    skill: str
    other: str

    @property
    def message(self) -> Message:
        return _BY_CODE[self.code].format(skill=self.skill, other=self.other)
