"""The operator's settings, read from MATCHME_LLM_* variables."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import DirectoryPath, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from matchme_prompts.errors import Misconfigured

OPENAI_URL = "https://api.openai.com/v1"
_PREFIX = "MATCHME_LLM_"

Method = Literal["card", "spread"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    base_url: HttpUrl | None = None
    api_key: SecretStr | None = None

    method: Method = "spread"
    examples: Annotated[int, Field(ge=0, le=50)] = 8
    blend: Annotated[float, Field(ge=0, lt=1)] = 0.5
    prompts: DirectoryPath | None = None

    deadline: Annotated[float, Field(gt=0, le=3600)] = 15
    calls_in_flight: Annotated[int, Field(ge=1, le=256)] = 4
    tokens_per_day: Annotated[int, Field(ge=0, lt=2**62)] = 1_000_000
    answer_tokens: Annotated[int, Field(ge=16, le=100_000)] = 120
    thinking_tokens: Annotated[int, Field(ge=0, le=100_000)] = 2000
    reasoning_effort: str | None = None

    store: Path = Field(default_factory=lambda: user_data_path("matchme") / "llm.db")
    cached_answers: Annotated[int, Field(ge=0, lt=2**62)] = 50_000

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: HttpUrl | None) -> HttpUrl | None:
        # The address is shown in messages and logs.
        if url and (url.username or url.password or url.query or url.fragment):
            raise ValueError(f"give the plain address, and put any key in {_PREFIX}API_KEY")
        return url

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            # Pydantic's own text would quote the values.
            faults = [
                f"{_PREFIX}{str(fault['loc'][0]).upper()}: "
                f"{fault['msg'].removeprefix('Value error, ')}."
                for fault in error.errors()
            ]
            raise Misconfigured(" ".join(faults)) from None

    @property
    def url(self) -> str:
        return str(self.base_url or OPENAI_URL).rstrip("/")

    @property
    def is_openai(self) -> bool:
        return self.url == OPENAI_URL

    @property
    def key_variable(self) -> str:
        own_key = self.base_url and (self.api_key or not self.is_openai)
        return f"{_PREFIX}API_KEY" if own_key else "OPENAI_API_KEY"

    def key(self) -> str:
        """The key that belongs to `url`. Empty for a server that needs none."""
        if not self.base_url and os.environ.get("OPENAI_BASE_URL", "").rstrip("/") not in (
            "",
            OPENAI_URL,
        ):
            raise Misconfigured(
                "OPENAI_BASE_URL is not used, so that OPENAI_API_KEY goes to OpenAI alone. Set "
                f"{_PREFIX}BASE_URL to your server's address, or to {OPENAI_URL} for OpenAI."
            )
        if self.key_variable == "OPENAI_API_KEY":
            key = os.environ.get("OPENAI_API_KEY", "").strip()
        else:
            key = self.api_key.get_secret_value().strip() if self.api_key else ""
        if self.is_openai and not key:
            raise Misconfigured(
                f"An llm teammate needs OPENAI_API_KEY for OpenAI, or {_PREFIX}BASE_URL for "
                "another server, such as http://127.0.0.1:8080/v1."
            )
        if not (key.isascii() and key.isprintable()):
            raise Misconfigured(f"{self.key_variable} holds a character that no key has.")
        return key
