from dataclasses import dataclass


@dataclass(frozen=True)
class IntakeSettings:
    # With neither an Idempotency-Key nor started_at, identical answers this soon are a repeat.
    repeat_seconds: float = 10


SECTIONS = (IntakeSettings,)
