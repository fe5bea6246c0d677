"""Which model plays which role, and where it is served."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated
from urllib.parse import unquote, urlsplit

import msgspec

from app.core.settings import BadSetting

HEADER_VALUE = re.compile(r"[!-~]*")
# The query parameter by which Azure's versioned API is known.
AZURE_VERSION = "api-version"


class ModelRole(StrEnum):
    GENERATOR = "generator"
    CRITIC = "critic"
    EVOLVER = "evolver"


@dataclass(frozen=True)
class ModelEndpoint:
    base_url: str = field(repr=False)
    model: str
    api_key: str = field(repr=False)

    @property
    def host(self) -> str:
        """The part of the address that is safe to show."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def secrets(self) -> set[str]:
        """What must not be stored or shown. Some providers take their key in the address."""
        url = urlsplit(self.base_url)
        pairs = (pair.partition("=") for pair in url.query.split("&"))
        in_url = [url.password or "", *(value for name, _, value in pairs if name != AZURE_VERSION)]
        return {self.api_key, *in_url, *map(unquote, in_url)}


@dataclass(frozen=True)
class LlmSettings:
    llm_base_url: str = field(default="", repr=False)
    llm_model: str = ""
    llm_api_key: str = field(default="", repr=False)
    llm_token_limit: int = 8000
    llm_timeout_seconds: float = 300
    llm_prompts_dir: str = ""
    # For each organisation. Its admin may set a lower limit.
    llm_max_daily_calls: Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None = None

    llm_generator_base_url: str = field(default="", repr=False)
    llm_generator_model: str = ""
    llm_generator_api_key: str = field(default="", repr=False)

    llm_critic_base_url: str = field(default="", repr=False)
    llm_critic_model: str = ""
    llm_critic_api_key: str = field(default="", repr=False)

    llm_evolver_base_url: str = field(default="", repr=False)
    llm_evolver_model: str = ""
    llm_evolver_api_key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        """Stop the process at its start if a model is only partly configured."""
        for role in ModelRole:
            self.endpoint(role)

    def endpoint(self, role: ModelRole) -> ModelEndpoint | None:
        """None when no model plays this role. There is no default provider to send lessons to."""
        base_url = (getattr(self, f"llm_{role}_base_url") or self.llm_base_url).strip()
        model = (getattr(self, f"llm_{role}_model") or self.llm_model).strip()
        if not model and not base_url:
            return None
        if not model:
            raise BadSetting(f"The {role} has an endpoint but no model. Set QUIZLOOP_LLM_MODEL.")
        if not _is_web_address(base_url):
            raise BadSetting(
                f"The {role} has a model but no usable endpoint. Set QUIZLOOP_LLM_BASE_URL to an "
                "address such as http://localhost:11434/v1."
            )
        return ModelEndpoint(base_url, model, self._api_key(role, base_url))

    def _api_key(self, role: ModelRole, base_url: str) -> str:
        """The shared key belongs to the shared endpoint: another provider must never be sent it."""
        elsewhere = self.llm_base_url and base_url.rstrip("/") != self.llm_base_url.rstrip("/ ")
        key: str = getattr(self, f"llm_{role}_api_key") or ("" if elsewhere else self.llm_api_key)
        if not HEADER_VALUE.fullmatch(key.strip()):
            raise BadSetting(f"The {role}'s API key holds a space or a character outside ASCII.")
        return key.strip()


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


SECTIONS = (LlmSettings,)
