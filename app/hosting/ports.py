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
