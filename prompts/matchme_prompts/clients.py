"""Whose share of the budget a call counts against."""

from contextvars import ContextVar
from typing import NamedTuple

current_client: ContextVar[str | None] = ContextVar("current_client", default=None)
"""The server sets it for each request. None is the operator, who may use the whole budget."""


class Caller(NamedTuple):
    client: str | None
    in_game: bool


OPERATOR = Caller(None, in_game=False)
