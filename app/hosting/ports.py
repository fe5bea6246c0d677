import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from app.core.errors import OperatorError


@contextmanager
def listening_on(host: str, port: int) -> Iterator[None]:
    """Turn a failure to bind this address into a clear message for the operator."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise OperatorError(f"Cannot listen on {host}:{port}: {error}. Try --port.") from None


def free_address(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free. Granian would silently share it with another server."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with listening_on(host, port), socket.create_server((host, port), family=family) as probe:
        address, port, *_ = probe.getsockname()
    return address, port


def allow_many_connections() -> None:
    """Each student in an exam holds a connection, and a process usually starts with 1,024."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most != resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
