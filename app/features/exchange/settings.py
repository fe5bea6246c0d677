from dataclasses import dataclass

from app.base.files.basics import ImportLimits


@dataclass(frozen=True)
class RosterSettings:
    # Long enough to print the links, hand them out, and reach those who were away.
    roster_link_seconds: int = 14 * 24 * 3600


SECTIONS = (ImportLimits, RosterSettings)
