"""What a table agrees on before the deal."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchme.game.cards import ClueMode, Side, Subject, Topic
from matchme.game.decks import deck_named
from matchme.game.errors import InvalidOptions
from matchme.game.text import clean_text

MIN_SEATS = 2
MAX_SEATS = 6
TURNS = 5
HAND_SIZE = 10
MAX_OWN_SUBJECTS = 200
_FIRST_OWN_NUMBER = 101


@dataclass(frozen=True, slots=True)
class Options:
    """Complete, checked settings. Make them with `agree_options`."""

    deck: str
    clue_mode: ClueMode
    side: Side
    level: int | None
    hand_size: int
    turns: int
    subjects: tuple[Subject, ...]
    """The table's own cards, which are drawn before the deck's."""


def agree_options(
    deck: str,
    *,
    clue_mode: ClueMode | None = None,
    side: Side = "regular",
    level: int | None = None,
    hand_size: int | None = None,
    turns: int = TURNS,
    subjects: Sequence[Sequence[str]] = (),
) -> Options:
    """Fill in the rulebook's defaults. `subjects` are own cards, each its topics by level."""
    edition = deck_named(deck)
    size = len(edition.cards)
    if side not in edition.subjects:
        raise InvalidOptions(f"The {edition.noun} subject cards have no {side} side.")
    if level is not None and not 1 <= level <= edition.levels:
        raise InvalidOptions(f"The {edition.noun} game has levels 1 to {edition.levels}.")
    if not TURNS <= turns <= size:
        raise InvalidOptions(f"A {edition.noun} game has {TURNS} to {size} turns.")
    if hand_size is None:
        hand_size = max(HAND_SIZE, turns)
    if not turns <= hand_size <= size:
        raise InvalidOptions(f"For {turns} turns, a hand holds {turns} to {size} cards.")
    if len(subjects) > MAX_OWN_SUBJECTS:
        raise InvalidOptions(f"A table can bring up to {MAX_OWN_SUBJECTS} subject cards.")
    if not all(1 <= len(topics) <= edition.levels for topics in subjects):
        raise InvalidOptions(f"A subject card has 1 to {edition.levels} topics.")
    own = tuple(
        Subject(number, "Our own", tuple(Topic(clean_text(t, "topic")) for t in topics), own=True)
        for number, topics in enumerate(subjects, _FIRST_OWN_NUMBER)
    )
    return Options(edition.id, clue_mode or edition.clue_mode, side, level, hand_size, turns, own)


def check_seat_count(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise InvalidOptions(f"A game has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}.")
