"""What a bot answers with. Games store these, so a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

from matchme.game.actions import Action

ClueNote = Literal["fallback", "no_example"]
"""The lexicon led because the teammate failed; or the bot knows no example of the topic."""


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a bot played its card. As secret as the card until the reveal."""

    confidence: float
    """The share of people expected to play this card from the same hand."""
    runner_up: str | None
    runner_up_confidence: float
    source: str
    leaned_on: tuple[str, ...]
    text: str | None
    fallback: str | None
    remembered: bool
    """Whether an earlier pick by someone at this table weighed in."""
    spent: str | None = None
    """The card that it would rather have played, but had played already."""
    undealt: str | None = None
    """The card that it would rather have played, but which is out of this game."""
    taste: bool = False
    """Whether its character's taste decided a close call."""


@dataclass(frozen=True, slots=True)
class Move:
    action: Action
    reason: Reason | None = None
    clue_note: ClueNote | None = None
