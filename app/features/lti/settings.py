from dataclasses import dataclass

from app.core.settings import AtLeastOne


@dataclass(frozen=True)
class LtiSettings:
    # How often the roster of each linked class is read from its LMS.
    lti_roster_seconds: AtLeastOne = 3600
    # How long an address for dynamic registration lasts.
    lti_invitation_seconds: AtLeastOne = 24 * 3600


SECTIONS = (LtiSettings,)
