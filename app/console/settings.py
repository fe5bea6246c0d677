from dataclasses import dataclass


@dataclass(frozen=True)
class ConsoleSettings:
    session_seconds: int = 12 * 3600
    # How long a sign-in link from the admin's pages lasts.
    reset_link_seconds: int = 3 * 24 * 3600
    # Wrong passwords for one login, within the window: from one address, and from all of them.
    login_window_seconds: int = 300
    login_tries_per_address: int = 10
    login_tries: int = 50
    # Wrong tries of one password from one address, on any logins.
    login_tries_per_password: int = 30
    # Where the admin's link to Flower leads. Unset, there is no link.
    flower_url: str = ""


SECTIONS = (ConsoleSettings,)
