"""What a seat can do. Each action names its turn, so a late one cannot land on another."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Redraw:
    """Put back the subject card, or both cards, and draw anew."""

    type: Literal["redraw"] = field(default="redraw", kw_only=True)
    turn: int


@dataclass(frozen=True, slots=True)
class Choose:
    """Use one of the two subject cards in hand, and pass the other on."""

    type: Literal["choose"] = field(default="choose", kw_only=True)
    turn: int
    index: int


@dataclass(frozen=True, slots=True)
class Say:
    """Say the turn's word."""

    type: Literal["say"] = field(default="say", kw_only=True)
    turn: int
    word: str


@dataclass(frozen=True, slots=True)
class Play:
    """Play a card face down."""

    type: Literal["play"] = field(default="play", kw_only=True)
    turn: int
    card: str


Action = Redraw | Choose | Say | Play
