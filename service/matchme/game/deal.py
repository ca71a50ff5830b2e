"""Set-up: the only place where chance enters a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from matchme.game.cards import ClueMode, Deck, Subject
from matchme.game.clues import card_named_in
from matchme.game.options import Options, check_seat_count


@dataclass(frozen=True, slots=True)
class Deal:
    """With the deck and the actions, all that is needed to replay a game. `pile` is secret."""

    deck: str
    clue_mode: ClueMode
    names: tuple[str, ...]
    start_seat: int
    hand: tuple[str, ...]
    levels: tuple[int, ...]
    """The level of each turn."""
    pile: tuple[Subject, ...]
    script: tuple[tuple[int, str], ...] = ()
    """If the words are settled beforehand: who says each turn's, and what. It is secret too."""


def deal(
    deck: Deck, options: Options, names: Sequence[str], rng: Random, seen: Sequence[int] = ()
) -> Deal:
    """`seen` numbers the subject cards of earlier games, oldest first; they go to the bottom."""
    check_seat_count(len(names))
    last_seen = {number: when for when, number in enumerate(seen)}
    pile = [*options.subjects, *deck.subject_cards(options.clue_mode, options.side)]
    rng.shuffle(pile)
    pile.sort(key=lambda subject: (not subject.own, last_seen.get(subject.number, -1)))
    most_drawn = 2 * options.turns if options.clue_mode == "think" else 3 * options.turns + 1
    named_for_a_card = [seat for seat, name in enumerate(names) if card_named_in(name, deck)]
    available = [card for card in deck.card_ids if card not in (options.removed or ())]
    return Deal(
        deck=deck.id,
        clue_mode=options.clue_mode,
        names=tuple(names),
        start_seat=rng.choice(named_for_a_card or range(len(names))),
        hand=deck.hand(rng.sample(available, options.hand_size)),
        levels=tuple(options.level or min(n + 1, deck.levels) for n in range(options.turns)),
        # A long game, or a short pile, can go through the pile and start it again.
        pile=tuple(islice(cycle(pile), most_drawn)),
    )
