from dataclasses import dataclass


@dataclass(frozen=True)
class OutgoingSettings:
    """These hold for every call out, and not only for webhooks."""

    # Hosts that may be called although their address is private. `*` matches anything.
    webhook_private_hosts: tuple[str, ...] = ()
    # For a whole call, from connecting to the end of the reply.
    webhook_timeout_seconds: float = 10


SECTIONS = (OutgoingSettings,)
