"""Keeps an organisation's admin from making the server call into the operator's own network."""

from fnmatch import fnmatchcase

from app.base.outgoing.settings import OutgoingSettings
from app.core.errors import Invalid
from app.core.schema_messages import NOT_A_URL
from engines.messages import Message

NOT_HTTP = Message("webhook_url_not_http", "Not an http or https URL.")
HAS_LOGIN = Message("url_has_login", "Leave the user name and the password out of the URL.")


class PrivateAddress(Exception):
    def __init__(self, host: str) -> None:
        self.message = Message(
            "webhook_host_private",
            "{host} has a private address. "
            "The operator can allow it in QUIZLOOP_WEBHOOK_PRIVATE_HOSTS.",
            host=host,
        )
        super().__init__(self.message)


def is_allowed_private(host: str, settings: OutgoingSettings) -> bool:
    return any(fnmatchcase(host, allowed.lower()) for allowed in settings.webhook_private_hosts)


def address_to_call(host: str, settings: OutgoingSettings) -> str:
    """The checked address of `host`. Raises OSError if the name does not resolve.

    Connect to this address, because the name could resolve to another a moment later.
    """
    from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address

    if is_allowed_private(host, settings):
        return host
    try:
        return str(get_ip_address(host, 0, allow_loopback=False)[0])
    except InvalidIPAddress:
        raise PrivateAddress(host) from None


def check_url(field: str, given: str, settings: OutgoingSettings) -> None:
    """Refuse a URL that could never be called, as a problem of `field`.

    Call it before a transaction's first statement: looking a name up can be slow.
    """
    import httpx2

    try:
        url = httpx2.URL(given)
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 65536:
            raise Invalid.field(field, NOT_HTTP)
        if url.userinfo:
            raise Invalid.field(field, HAS_LOGIN)
        address_to_call(url.raw_host.decode(), settings)
    except (httpx2.InvalidURL, UnicodeError):
        raise Invalid.field(field, NOT_A_URL) from None
    except PrivateAddress as error:
        raise Invalid.field(field, error.message) from None
    except OSError:
        # The name may not exist yet. Its address is checked before every call in any case.
        return
