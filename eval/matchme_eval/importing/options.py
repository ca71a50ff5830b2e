"""What a user can say about a file, where it cannot be worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from matchme.game.errors import Invalid

Numbers = Literal["weights", "top"]


class CannotImport(Invalid):
    code = "cannot_import"


@dataclass(frozen=True)
class ImportOptions:
    """Each is an option of `matchme-eval import`. A column is given by its heading or number."""

    deck: str | Path | None = None
    language: str | None = None
    hand: Sequence[str] = ()
    """The cards on offer, or only "all"."""
    mapping: Mapping[str, str] = field(default_factory=dict)
    """From an answer to a card, a colour or "skip"."""
    skip_unknown: bool = False

    sheet: str | None = None
    header: int | None = None
    """The line that holds the headings."""
    word: str | None = None
    response: str | None = None
    participant: str | None = None
    number: str | None = None
    numbers: Numbers | None = None
    decimal: Literal[".", ","] | None = None
    question: str | None = None
    """The heading of every column of answers, with {} for what varies."""
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()


def listed(texts: Sequence[str], most: int = 8) -> str:
    """Text from a file, for use in a sentence."""
    shown = ", ".join(repr(text[:60]) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
