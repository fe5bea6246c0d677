"""One JSON object a line on standard error, for every role and every library in it."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from app.core.settings import Settings

# What the current request or task is about. Every line that it logs carries this.
LOG_CONTEXT: ContextVar[dict[str, Any] | None] = ContextVar("log_context", default=None)

# No line is meant to hold one of these, but a library's error may quote a header or a URL.
SECRETS = re.compile(
    r"(\bql_(?=[\w-]{32})|\bwhsec_|\bBearer |/login/link/)[\w+/=.~-]+|(://[^\s:/@]*:)[^\s/]+(?=@)"
)
NOT_EXTRA = {*vars(logging.makeLogRecord({})), "message", "asctime", "data"}
OUR_LOGGERS = ("app", "tasks")


@dataclass(frozen=True)
class LogSettings:
    # At "debug" there is a line for each request and each step, and libraries say more.
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    # "auto" is text at a terminal, and JSON anywhere else.
    log_format: Literal["auto", "json", "text"] = "auto"


def configure_logging(settings: Settings) -> None:
    chosen = settings.of(LogSettings)
    as_text = chosen.log_format == "text" or (chosen.log_format == "auto" and sys.stderr.isatty())
    output = logging.StreamHandler()
    output.setFormatter(TextLines() if as_text else JsonLines())
    level = logging.getLevelNamesMapping()[chosen.log_level.upper()]
    libraries = logging.INFO if level == logging.DEBUG else max(level, logging.WARNING)
    logging.basicConfig(level=libraries, handlers=[output])
    logging.captureWarnings(True)
    for name in OUR_LOGGERS:
        logging.getLogger(name).setLevel(level)
    # httpx2 would log whole URLs, and a webhook's or a model's URL may hold a key.
    logging.getLogger("httpx2").setLevel(max(level, logging.WARNING))


@contextmanager
def log_context(**context: Any) -> Iterator[None]:
    token = LOG_CONTEXT.set(context)
    try:
        yield
    finally:
        LOG_CONTEXT.reset(token)


def add_log_context(**more: Any) -> None:
    """Add fields to every later log line of the current request or task."""
    if (context := LOG_CONTEXT.get()) is not None:
        context.update(more)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return msgspec.json.encode(self.fields(record), enc_hook=_safe).decode()

    def fields(self, record: logging.LogRecord) -> dict[str, Any]:
        extra = {name: value for name, value in vars(record).items() if name not in NOT_EXTRA}
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **(LOG_CONTEXT.get() or {}),
            **extra,
        }
        if record.exc_info:
            fields["trace"] = self.formatException(record.exc_info)
        return {name: _safe(v) if isinstance(v, str) else v for name, v in fields.items()}


class TextLines(JsonLines):
    def format(self, record: logging.LogRecord) -> str:
        fields = self.fields(record)
        time, level, message = fields.pop("time"), fields.pop("level"), fields.pop("message")
        trace = fields.pop("trace", "")
        del fields["logger"], fields["pid"]
        rest = "".join(f" {name}={value!r}" for name, value in fields.items())
        return f"{time.astimezone():%H:%M:%S} {level:<7} {message}{rest}\n{trace}".rstrip()


def _safe(value: object) -> str:
    return SECRETS.sub(r"\1\2[hidden]", str(value)).encode(errors="replace").decode()
