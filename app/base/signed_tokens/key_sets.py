"""Fetches another party's public keys (a JSON Web Key Set), and keeps them in this process."""

import math
import threading
import time
from contextlib import suppress

import httpx2
from cachetools import LRUCache, cached
from joserfc.errors import JoseError
from joserfc.jwk import JWKRegistry, Key

from app.base.outgoing.calls import CallFailed, call
from app.base.outgoing.settings import OutgoingSettings
from app.core.errors import RequestError
from engines.messages import Message

# A key that its owner has withdrawn is trusted for at most this long.
KEEP_SECONDS = 600
# The least time between two fetches that a token caused, and after a fetch that failed.
PAUSE_SECONDS = 10
MOST_KEYS = 100

UNAVAILABLE = Message("keys_unavailable", "The public keys at {url} could not be read. {cause}")
BAD_STATUS = Message("keys_bad_status", "The reply has the status {status}.")
NO_KEYS = Message("keys_missing", "The reply is not a JSON Web Key Set.")


class KeysUnavailable(RequestError):
    status = 502
    code = "keys_unavailable"


class RemoteKeySet:
    """The keys at one address. Threads that need them at the same time share one fetch."""

    def __init__(self, url: str, settings: OutgoingSettings) -> None:
        self._url, self._settings, self._lock = url, settings, threading.Lock()
        self._keys: list[Key] = []
        self._failure = NO_KEYS
        self._fresh_until = self._paused_until = -math.inf

    def current(self) -> list[Key]:
        if time.monotonic() < self._fresh_until:
            return self._keys
        with self._lock:
            if time.monotonic() >= max(self._fresh_until, self._paused_until):
                self._fetch()
            return self._fresh_keys()

    def refreshed(self) -> list[Key]:
        """For a token that fits no key, since the keys may have just been rotated."""
        with self._lock:
            if time.monotonic() >= self._paused_until:
                self._paused_until = time.monotonic() + PAUSE_SECONDS
                self._fetch()
            return self._fresh_keys()

    def _fresh_keys(self) -> list[Key]:
        if time.monotonic() >= self._fresh_until:
            raise KeysUnavailable(UNAVAILABLE.format(url=self._url, cause=self._failure))
        return self._keys

    def _fetch(self) -> None:
        request = httpx2.Request("GET", self._url, headers={"Accept": "application/json"})
        try:
            self._keys = _read_keys(call(request, self._settings))
        except CallFailed as error:
            self._failure, self._paused_until = error.message, time.monotonic() + PAUSE_SECONDS
        else:
            self._fresh_until = time.monotonic() + KEEP_SECONDS


@cached(LRUCache(1000), lock=threading.Lock())
def key_set_at(url: str, settings: OutgoingSettings) -> RemoteKeySet:
    return RemoteKeySet(url, settings)


def _read_keys(reply: httpx2.Response) -> list[Key]:
    """A key that cannot be read is left out, so that the others still work."""
    if reply.status_code != 200:
        raise CallFailed(BAD_STATUS.format(status=reply.status_code))
    try:
        listed = reply.json()["keys"][:MOST_KEYS]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise CallFailed(NO_KEYS) from None
    keys = []
    for entry in listed:
        with suppress(JoseError, ValueError, TypeError, KeyError):
            keys.append(JWKRegistry.import_key(entry))
    if not keys:
        raise CallFailed(NO_KEYS)
    return keys
