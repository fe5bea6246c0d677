"""The limit on a request's body that `serve` and `web` share."""

from app.base.files.basics import ImportLimits
from app.core.settings import Settings
from app.courses.schemas import MAX_COURSE_BYTES


def most_body_bytes(settings: Settings) -> int:
    """What a web server receives of one body. Each route has its own, lower limit."""
    return 4 * max(MAX_COURSE_BYTES, settings.of(ImportLimits).import_max_bytes)
