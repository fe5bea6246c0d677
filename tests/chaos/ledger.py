"""What the clients sent and were told. The checks compare the database and the LMS with this."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Work(NamedTuple):
    student_id: str
    # None for an answer in practice.
    quiz_id: str | None
    # The option that was chosen, by question id.
    picked: dict[str, str]


@dataclass
class Sitting:
    """One student's attempt at one exam."""

    # None if the reply was lost, and the time ran out before the request was repeated.
    attempt_id: str | None = None
    # From the 202. None if the attempt was left to its deadline.
    submission_id: str | None = None
    # By question id: the last option that was acknowledged.
    saved: dict[str, str] = field(default_factory=dict)
    # A later save that got no reply, and was then refused as too late. It may have been stored.
    in_doubt: dict[str, str] = field(default_factory=dict)


@dataclass
class Ledger:
    # By submission id.
    quizzes: dict[str, Work] = field(default_factory=dict)
    # By workflow id, which is what practice replies with.
    practice: dict[str, Work] = field(default_factory=dict)
    # By student id and quiz id.
    sittings: dict[tuple[str, str], Sitting] = field(default_factory=dict)

    def __len__(self):
        return len(self.quizzes) + len(self.practice) + len(self.sittings)
