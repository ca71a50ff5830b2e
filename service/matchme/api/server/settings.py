"""What an operator can set, each as a MATCHME_* variable."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Network, ip_network
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from matchme.game.errors import Invalid
from matchme.tables.live.hall import TableLimits
from matchme.teammates.spec import named_specs, parse_spec


class BadSettings(Invalid):
    code = "bad_settings"


def _split(value: str | list[str]) -> list[str]:
    entries = value.split(",") if isinstance(value, str) else value
    return [entry.strip() for entry in entries if entry.strip()]


def _web_address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ValueError("it must begin with http:// or https://")
    return text.rstrip("/")


_Commas = BeforeValidator(_split)
_Origin = Annotated[str, AfterValidator(lambda text: text if text == "*" else _web_address(text))]
_Proxy = Annotated[str, AfterValidator(lambda text: text if text == "*" else str(ip_network(text)))]
_TABLES = TableLimits()
_PATH = re.compile(r"[/\\.~]|[A-Za-z]:[/\\]")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MATCHME_", env_ignore_empty=True, allow_inf_nan=False
    )

    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    db: str | None = None
    teammates: Annotated[list[str], NoDecode, _Commas] = []
    decks: Annotated[list[str], NoDecode, _Commas] = []
    allowed_hosts: Annotated[list[str], NoDecode, _Commas] = []
    public_url: Annotated[str, AfterValidator(_web_address)] | None = None
    cors_origins: Annotated[list[_Origin], NoDecode, _Commas] = []
    trusted_proxies: Annotated[list[_Proxy], NoDecode, _Commas] = []
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"
    log_format: Literal["text", "json"] | None = None

    expiry_days: PositiveFloat = _TABLES.expiry_days
    bot_seconds: PositiveFloat = _TABLES.bot_seconds
    max_live_games: PositiveInt = _TABLES.live_games
    max_body_bytes: PositiveInt = 2**20
    max_streams: PositiveInt = 16_000
    max_streams_per_client: PositiveInt = 1_000
    max_words: PositiveInt = 8_192
    max_words_per_client: PositiveInt = 2_048
    requests_per_second: NonNegativeFloat = 500
    games_per_second: NonNegativeFloat = 5

    @property
    def proxy_networks(self) -> list[str]:
        """With each IPv4 network also in the form in which a socket on `::` reports it."""
        if "*" in self.trusted_proxies:
            return ["*"]
        return self.trusted_proxies + [
            f"::ffff:{network.network_address}/{96 + network.prefixlen}"
            for network in map(ip_network, self.trusted_proxies)
            if isinstance(network, IPv4Network)
        ]

    @property
    def table_limits(self) -> TableLimits:
        return TableLimits(self.max_live_games, self.expiry_days, self.bot_seconds)


def read_settings(**given: Any) -> Settings:
    """What is given, unless None, goes before the environment. Raises `BadSettings`."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        source = f"--{name}" if given.get(name) is not None else f"MATCHME_{name.upper()}"
        raise BadSettings(f"{source}: {first['msg'].removeprefix('Value error, ')}.") from None


def teammates_by_name(entries: Sequence[str]) -> dict[str, str]:
    """Visitors see the names, so a spec that could show a path or an address needs its own."""
    for spec in map(parse_spec, entries):
        is_private = spec.kind in ("fitted", "python") or spec.options or _PATH.match(spec.target)
        if is_private and not spec.name:
            raise BadSettings(f"Give this teammate a name for players to see: NAME={spec.text}")
    return named_specs(entries)
