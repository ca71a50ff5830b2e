"""Worked turns, shown to the model before the real one. Small models learn the form from them."""

from typing import NamedTuple

from matchme.game.cards import Deck


class WorkedPick(NamedTuple):
    word: str
    hand: list[str]
    percents: dict[str, int]
    reason: str
    examples: list[tuple[str, str]]


class WorkedClue(NamedTuple):
    topic: str
    hand: list[str]
    clues: list[str]


class Practice:
    def __init__(self, text: str = "") -> None:
        """Raises `ValueError`, naming the line."""
        self.picks: list[WorkedPick] = []
        self.clues: list[WorkedClue] = []
        self._cards_by_line: dict[int, list[str]] = {}
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    self._cards_by_line[number] = self._add([p.strip() for p in line.split("|")])
                except ValueError:
                    raise ValueError(
                        f"line {number} should read 'word | card, card | card 80, card 20 | "
                        "reason | word card, word card' or 'topic | card, card | clue, clue'"
                    ) from None

    def check(self, deck: Deck) -> None:
        """Raises `ValueError` if the model would learn to name a card that it cannot play."""
        for number, cards in self._cards_by_line.items():
            if unknown := [card for card in cards if card not in deck.card_ids]:
                raise ValueError(
                    f"line {number} has {unknown[0]!r} for a card. Use {', '.join(deck.card_ids)}"
                )

    def _add(self, parts: list[str]) -> list[str]:
        """Returns the cards that the turn names."""
        match parts:
            case [topic, hand, clues] if clues:
                self.clues.append(WorkedClue(topic, _items(hand), _items(clues)))
                return _items(hand)
            case [word, hand, stated, reason, examples] if _items(stated):
                percents = {card: int(percent) for card, percent in _pairs(stated)}
                turn = WorkedPick(word, _items(hand), percents, reason, _pairs(examples))
                self.picks.append(turn)
                return [*turn.hand, *percents, *(card for _, card in turn.examples)]
            case _:
                raise ValueError


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(first, last) for first, last in (item.rsplit(maxsplit=1) for item in _items(text))]
