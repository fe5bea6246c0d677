from dataclasses import dataclass


@dataclass(frozen=True)
class IntakeSettings:
    # With neither an Idempotency-Key nor started_at, identical answers this soon are a repeat.
    repeat_seconds: float = 10


@dataclass(frozen=True)
class ReleaseSettings:
    # How often beat looks for quizzes whose release is due. Keys do not wait for it.
    release_check_seconds: float = 5


SECTIONS = (IntakeSettings, ReleaseSettings)
