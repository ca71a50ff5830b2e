"""What a table agrees on before the deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from matchme.game.cards import ClueMode, Deck, Side, Subject, Topic
from matchme.game.errors import InvalidOptions, InvalidText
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
    language: str = "en"
    removed: tuple[str, ...] | None = None
    """The cards that are out, in place of a random draw."""


def agree_options(
    deck: Deck,
    *,
    clue_mode: ClueMode | None = None,
    side: Side = "regular",
    level: int | None = None,
    hand_size: int | None = None,
    turns: int = TURNS,
    subjects: Sequence[Sequence[str]] = (),
    removed: Sequence[str] | None = None,
) -> Options:
    """Fill in the rulebook's defaults. `subjects` are own cards, each its topics by level."""
    size = len(deck.cards)
    if side not in deck.subjects:
        raise InvalidOptions(f"The {deck.id} subject cards have no {side} side.", reason="side")
    if clue_mode not in (None, *get_args(ClueMode)):
        raise InvalidOptions("The clue mode is think or select.", reason="clue_mode")
    if level is not None and not 1 <= level <= deck.levels:
        sentence = f"The {deck.id} game has levels 1 to {deck.levels}."
        raise InvalidOptions(sentence, reason="level", most=deck.levels)
    if not TURNS <= turns <= size:
        sentence = f"A {deck.id} game has {TURNS} to {size} turns."
        raise InvalidOptions(sentence, reason="turns", fewest=TURNS, most=size)
    out = None if removed is None else deck.hand(removed)
    if out is not None:
        left = size - len(out)
        if hand_size not in (None, left):
            sentence = f"With {len(out)} cards removed, a hand holds {left}, not {hand_size}."
            raise InvalidOptions(sentence, reason="removed", removed=len(out), left=left)
        hand_size = left
    elif hand_size is None:
        hand_size = min(max(HAND_SIZE, turns), size)
    if not turns <= hand_size <= size:
        sentence = f"For {turns} turns, a hand holds {turns} to {size} cards."
        raise InvalidOptions(sentence, reason="hand_size", turns=turns, most=size)
    own, mode = _own_subjects(deck, subjects), clue_mode or deck.clue_mode
    return Options(deck.id, mode, side, level, hand_size, turns, own, deck.language.id, out)


def check_seat_count(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        sentence = f"A game has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}."
        raise InvalidOptions(sentence, reason="seats", fewest=MIN_SEATS, most=MAX_SEATS)


def _own_subjects(deck: Deck, subjects: Sequence[Sequence[str]]) -> tuple[Subject, ...]:
    if len(subjects) > MAX_OWN_SUBJECTS:
        sentence = f"A table can bring up to {MAX_OWN_SUBJECTS} subject cards."
        raise InvalidOptions(sentence, reason="subject_count", most=MAX_OWN_SUBJECTS)
    first_number = max(_FIRST_OWN_NUMBER, 1 + max(map(len, deck.subjects.values())))
    own = []
    for line, texts in enumerate(subjects, 1):
        if not 1 <= len(texts) <= deck.levels:
            sentence = f"Subject card {line}: a card has 1 to {deck.levels} topics."
            raise InvalidOptions(sentence, reason="topic_count", line=line, most=deck.levels)
        try:
            topics = tuple(Topic(clean_text(text, "topic")) for text in texts)
        except InvalidText as fault:
            raise InvalidText(f"Subject card {line}: {fault}", line=line, **fault.params) from None
        own.append(Subject(first_number + line - 1, deck.language.own_genre, topics, own=True))
    return tuple(own)
