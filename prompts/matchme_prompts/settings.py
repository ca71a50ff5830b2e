"""One teammate's settings: the options in its spec, or else the MATCHME_LLM_* variables."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import BaseModel, DirectoryPath, Field, HttpUrl, ValidationError, field_validator

from matchme_prompts.errors import Misconfigured

OPENAI_URL = "https://api.openai.com/v1"
_PREFIX = "MATCHME_LLM_"
_OPENAI_KEY = "OPENAI_API_KEY"
_OWN_KEY = f"{_PREFIX}API_KEY"

Method = Literal["card", "spread"]


class Settings(BaseModel, frozen=True):
    base_url: HttpUrl | None = None
    key_env: Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")] | None = None
    """The name of the variable that holds the key."""

    method: Method = "spread"
    examples: Annotated[int, Field(ge=0, le=50)] = 0
    blend: Annotated[float, Field(ge=0, lt=1)] = 0
    prompts: DirectoryPath | None = None

    deadline: Annotated[float, Field(gt=0, le=3600)] = 15
    calls_in_flight: Annotated[int, Field(ge=1, le=256)] = 4
    tokens_per_day: Annotated[int, Field(ge=0, lt=2**62)] = 1_000_000
    client_share: Annotated[float, Field(gt=0, le=1)] = 0.2
    games_reserve: Annotated[float, Field(ge=0, le=1)] = 0.5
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
            raise ValueError(f"give the plain address, and put any key in {_OWN_KEY}")
        return url

    @field_validator("prompts", mode="before")
    @classmethod
    def _expands_home(cls, folder: Any) -> Any:
        # A shell leaves `~` alone inside a spec.
        return os.path.expanduser(folder) if isinstance(folder, str) else folder  # noqa: PTH111

    @classmethod
    def read(cls, options: Mapping[str, str]) -> Self:
        """An empty option gives the default, whatever the variable says."""
        variables = {name: _variable(name) for name in cls.model_fields if name != "key_env"}
        try:
            return cls.model_validate({k: v for k, v in {**variables, **options}.items() if v})
        except ValidationError as error:
            # Pydantic's own text would quote the values, and one may be a key.
            faults = [
                f"{f'The option {name}' if name in options else _PREFIX + name.upper()}: "
                f"{fault['msg'].removeprefix('Value error, ')}."
                for fault in error.errors()
                for name in [str(fault["loc"][0])]
            ]
            raise Misconfigured(" ".join(faults)) from None

    @property
    def url(self) -> str:
        return str(self.base_url or OPENAI_URL).rstrip("/")

    @property
    def is_openai(self) -> bool:
        return self.url == OPENAI_URL

    @property
    def key_setting(self) -> str:
        """Where this server's key is given, for use in a sentence."""
        return self._key_variable() or "the option key_env, which names the key's variable"

    def key(self) -> str:
        """The key that belongs to `url`. Empty for a server that needs none."""
        diverted = os.environ.get("OPENAI_BASE_URL", "").rstrip("/") not in ("", OPENAI_URL)
        if diverted and not self.base_url:
            raise Misconfigured(
                f"OPENAI_BASE_URL is not used, so that {_OPENAI_KEY} goes to OpenAI alone. Set "
                f"{_PREFIX}BASE_URL to your server's address, or to {OPENAI_URL} for OpenAI."
            )
        variable = self._key_variable() or ""
        key = os.environ.get(variable, "").strip()
        if self.key_env and not key:
            # Not quoted, in case it is the key itself.
            raise Misconfigured("The option key_env must name a variable that holds the key.")
        owner = {_OPENAI_KEY: OPENAI_URL, _OWN_KEY: _url_in_environment()}.get(variable.upper())
        if owner not in (None, self.url):
            raise Misconfigured(
                f"{variable} is for {owner} alone. Put the key for {self.url} in another variable."
            )
        if self.is_openai and not key:
            raise Misconfigured(
                f"An llm teammate needs {_OPENAI_KEY} for OpenAI, or {_PREFIX}BASE_URL for "
                "another server, such as http://127.0.0.1:8080/v1."
            )
        if not (key.isascii() and key.isprintable()):
            raise Misconfigured(f"{variable} holds a character that no key has.")
        return key

    def _key_variable(self) -> str | None:
        if self.key_env:
            return self.key_env
        if self.url == _url_in_environment() and (_variable("api_key") or not self.is_openai):
            return _OWN_KEY
        return _OPENAI_KEY if self.is_openai else None


def _variable(name: str) -> str:
    return os.environ.get(_PREFIX + name.upper(), "")


def _url_in_environment() -> str | None:
    """The server that MATCHME_LLM_API_KEY is for."""
    try:
        return str(HttpUrl(_variable("base_url"))).rstrip("/")
    except ValidationError:
        return None
