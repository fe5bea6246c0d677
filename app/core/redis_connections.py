"""Connections to Redis: verified if they use TLS, and few, since small hosted plans allow twenty.

Left alone, kombu keeps two for each of its channels, and a worker has several channels. Here a
process sends all its commands over one connection. Only a channel that waits for messages has more.
"""

import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from kombu.connection import Connection
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport import redis as transport
from kombu.utils.url import parse_url
from redis import BlockingConnectionPool, ConnectionPool, Redis, SSLConnection
from redis.backoff import NoBackoff
from redis.retry import Retry

from app.core.settings import BadSetting

TIMEOUTS: dict[str, Any] = {"socket_timeout": 1, "socket_connect_timeout": 1}
VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


def split_off_tls(url: str) -> tuple[str, dict[str, Any] | None]:
    """The URL without its query, and its TLS options. kombu's own default verifies nothing."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url, None
    try:
        options = VERIFIED | parse_url(url).get("ssl", {})
    except KeyError:
        raise BadSetting("In REDIS_URL, ssl_cert_reqs must be required or none.") from None
    if options["ssl_cert_reqs"] == ssl.CERT_NONE:
        options["ssl_check_hostname"] = False
    return parts._replace(query="").geturl(), options


def shared_client(broker: Connection) -> Redis:
    return Redis(connection_pool=_shared_pool(broker))


def _shared_pool(broker: Connection) -> ConnectionPool:
    return _pool_of_one(
        host=broker.hostname or "127.0.0.1",
        port=broker.port or transport.DEFAULT_PORT,
        db=int(broker.virtual_host.strip("/") or 0),
        username=broker.userid,
        password=broker.password,
        **({"connection_class": SSLConnection, **broker.ssl} if broker.ssl else {}),
    )


@cache
def _pool_of_one(**address: Any) -> ConnectionPool:
    no_retry = Retry(NoBackoff(), 0)
    return BlockingConnectionPool(1, timeout=2, retry=no_retry, **TIMEOUTS, **address)


class Channel(transport.Channel):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # type: ignore[no-untyped-call]
        # kombu has tested this one. It opens again if the channel ever waits for messages.
        self.async_pool.disconnect()

    @property
    def pool(self) -> ConnectionPool:
        return _shared_pool(self.connection.client)


class Transport(transport.Transport):
    Channel = Channel


TRANSPORT_ALIASES["redis"] = TRANSPORT_ALIASES["rediss"] = f"{__name__}:Transport"
