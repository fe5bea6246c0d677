"""Keeps an organisation's admin from making the server call into the operator's own network."""

from fnmatch import fnmatchcase

from app.base.webhooks.settings import WebhookSettings
from engines.messages import Message


class PrivateAddress(Exception):
    def __init__(self, host: str) -> None:
        self.message = Message(
            "webhook_host_private",
            "{host} has a private address. "
            "The operator can allow it in QUIZLOOP_WEBHOOK_PRIVATE_HOSTS.",
            host=host,
        )
        super().__init__(self.message)


def address_to_call(host: str, settings: WebhookSettings) -> str:
    """The checked address of `host`. Raises OSError if the name does not resolve.

    Connect to this address, because the name could resolve to another a moment later.
    """
    from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address

    if any(fnmatchcase(host, allowed.lower()) for allowed in settings.webhook_private_hosts):
        return host
    try:
        return str(get_ip_address(host, 0, allow_loopback=False)[0])
    except InvalidIPAddress:
        raise PrivateAddress(host) from None
