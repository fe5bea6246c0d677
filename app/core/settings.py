"""Settings, from the environment or `.env`.

A feature declares its settings as a frozen dataclass with defaults. `Settings.of` fills one in:
the field `lease_seconds` is read from `QUIZLOOP_LEASE_SECONDS`.
"""

import dataclasses
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_type_hints
from urllib.parse import urlsplit

import msgspec
from dotenv import dotenv_values

from app.core.errors import OperatorError

Section = TypeVar("Section")
# For a size at which 0 would silently stop all work.
AtLeastOne = Annotated[int, msgspec.Meta(ge=1)]


class BadSetting(OperatorError):
    """A setting is missing or cannot be used. The message names it."""


class Settings:
    def __init__(self, variables: Mapping[str, str | None]) -> None:
        self._variables = {name: value for name, value in variables.items() if value}
        self._sections: dict[type, Any] = {}

    @classmethod
    def load(cls) -> "Settings":
        return cls({**dotenv_values(".env"), **os.environ})

    def get(self, name: str) -> str | None:
        return self._variables.get(name)

    def of(self, section: type[Section]) -> Section:
        if section not in self._sections:
            self._sections[section] = section(**self._given(section))
        return cast(Section, self._sections[section])

    def _given(self, section: type) -> dict[str, Any]:
        given, types = {}, get_type_hints(section, include_extras=True)
        for field in dataclasses.fields(section):
            name = f"QUIZLOOP_{field.name.upper()}"
            if name not in self._variables:
                continue
            value: str | list[str] = self._variables[name]
            if types[field.name] == tuple[str, ...]:
                value = self._variables[name].replace(",", " ").split()
            try:
                given[field.name] = msgspec.convert(value, types[field.name], strict=False)
            except msgspec.ValidationError as error:
                raise BadSetting(f"{name} cannot be read: {error}.") from None
        return given

    @property
    def changes_a_default(self) -> bool:
        """Whether any variable is set that a section might read."""
        ours = {name for name in self._variables if name.startswith("QUIZLOOP_")}
        return bool(ours - {"QUIZLOOP_DATA_DIR", "QUIZLOOP_SECRET_KEY"})

    @cached_property
    def data_dir(self) -> Path:
        """The data folder. Only its owner may read it: it holds learners' work and secrets."""
        folder = Path(self._variables.get("QUIZLOOP_DATA_DIR", "quizloop-data")).absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            problem = f"QUIZLOOP_DATA_DIR: the folder {folder} cannot be made. {error.strerror}."
            raise BadSetting(problem) from None
        return folder

    @cached_property
    def database_url(self) -> str:
        return self._variables.get("DATABASE_URL") or f"sqlite:///{self.data_dir}/quizloop.db"

    @cached_property
    def redis_url(self) -> str | None:
        if (url := self._variables.get("REDIS_URL")) is None:
            return None
        with suppress(ValueError):
            # This raises if the port or the database is no number.
            parts = urlsplit(url)
            is_redis = parts.scheme in ("redis", "rediss") and parts.port != 0
            if is_redis and int(parts.path.strip("/") or 0) >= 0:
                return url
        raise BadSetting("REDIS_URL must be like redis://host:6379/0, or rediss://… for TLS.")

    @cached_property
    def secret_key(self) -> str:
        if given := self._variables.get("QUIZLOOP_SECRET_KEY"):
            return given
        if self.redis_url:
            raise BadSetting(
                "QUIZLOOP_SECRET_KEY is not set. Every web process needs the same one; "
                "make it with: python -c 'import secrets; print(secrets.token_hex())'"
            )
        return self.kept_secret("secret_key")

    def kept_secret(self, name: str) -> str:
        """A secret that is generated on first use, and kept in the data folder under this name."""
        kept = self.data_dir / name
        if not kept.exists() or not kept.stat().st_size:
            kept.touch(mode=0o600)
            kept.write_text(secrets.token_hex())
        return kept.read_text()

    def but(self, **variables: str | None) -> "Settings":
        return Settings({**self._variables, **variables})
