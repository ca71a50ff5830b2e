"""The people of a log, as seats that can play a game."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from matchme.game.cards import Deck
from matchme.game.clues import card_named_in
from matchme_eval.logs.picks import Picks, Prompt, Word
from matchme_eval.metrics.baselines import people_per_word


class _Ballot(NamedTuple):
    person: str | int
    card: str
    weight: float


class Draw(NamedTuple):
    cards: list[str | None]
    """None where no logged pick was in the hand."""
    expected: Mapping[str, float]
    """The probabilities among everyone who was not drawn, so that no drawn pick leaks in."""


class Crowd:
    """Covers the words that are legal clues and that enough people have picked for."""

    def __init__(self, deck: Deck, picks: Picks, fewest_people: int) -> None:
        self.deck = deck
        self.cards = deck.hand({card for hand in picks.hand.present() for card in hand.cards})
        """Those that anyone was offered. No other card is dealt."""
        enough = picks.where((people_per_word(picks) >= fewest_people)[picks.word.codes])
        first_rows = enough.word.first_rows()
        spelled: dict[Word, Prompt] = {enough.word.at(r): enough.prompt.at(r) for r in first_rows}
        self._ballots: dict[Prompt, list[_Ballot]] = defaultdict(list)
        for row, weight in enumerate(enough.weight.tolist()):
            clue, card = spelled[enough.word.at(row)], deck.card_ids[enough.card[row]]
            self._ballots[clue].append(_Ballot(enough.player.at(row) or row, card, weight))
        self.clues = [clue for clue in spelled.values() if not card_named_in(clue.text, deck)]

    def draw(self, clue: Prompt, hands: Sequence[Sequence[str]], rng: Random) -> Draw:
        """For each hand, a logged pick that it holds. Nobody sits in two seats at once."""
        seated: Counter[str | int] = Counter()
        cards: list[str | None] = []
        for hand in hands:
            ballots = [ballot for ballot in self._ballots[clue] if ballot.card in hand]
            weights = [_left(ballot, seated[ballot.person]) for ballot in ballots]
            if any(weights):
                [drawn] = rng.choices(ballots, weights)
                seated[drawn.person] += 1
            cards.append(drawn.card if any(weights) else None)
        rest: dict[str, float] = defaultdict(float)
        for ballot in self._ballots[clue]:
            rest[ballot.card] += _left(ballot, seated[ballot.person])
        total = sum(rest.values()) or 1
        return Draw(cards, {card: weight / total for card, weight in rest.items()})


def _left(ballot: _Ballot, seats: int) -> float:
    """A row with no player stands for as many people as its weight."""
    if isinstance(ballot.person, int):
        return max(ballot.weight - seats, 0)
    return 0 if seats else ballot.weight
