"""Keeps parts of pages that are the same for many readers, such as a question in an exam."""

from collections.abc import Callable
from threading import Lock

import msgspec
from cachetools import LRUCache
from flask import g, request
from flask_babel import get_locale
from markupsafe import Markup

KEPT_CHARACTERS = 2_000_000
# A larger fragment would push out many others.
LARGEST_KEPT = 50_000

_kept: LRUCache[bytes, tuple[Markup, int]] = LRUCache(KEPT_CHARACTERS, lambda entry: entry[1])
_lock = Lock()

Render = Callable[[], Markup]


def shared_fragment(*given: object, caller: Render) -> Markup:
    """For `{% call shared_fragment(...) %}`.

    The content may depend only on `given`, on the reader's language and role, and on the form's
    values and problems. It is kept only when the form has none of those.
    """
    if request.form or g.get("problems") or not g.get("viewer"):
        return caller()
    reader = get_locale().language, g.viewer.role, request.script_root
    key = msgspec.json.encode((given, reader), enc_hook=str)
    with _lock:
        if found := _kept.get(key):
            return found[0]
    html = caller()
    if (size := len(key) + len(html)) <= LARGEST_KEPT:
        with _lock:
            _kept[key] = html, size
    return html
