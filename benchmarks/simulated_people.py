"""A simulated person's solo games on the real engine, for the benchmarks of bots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from matchme.game.actions import Play, Say
from matchme.game.cards import Deck
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.bot import Bot, Reason
from matchme.teammates.bot.characters import bot_names
from matchme.teammates.bot.speech import meaning_of
from matchme.teammates.interface import Cue
from matchme.teammates.memory import PastPick
from matchme.teammates.roster import Roster

PERSON = 0


@dataclass(frozen=True)
class Person:
    """Draws a card from `default`'s probabilities, also for their own clue."""

    name: str
    steady: bool = False
    """Has a fixed opinion of each word. Otherwise draws afresh in each game."""
    swaps: dict[str, str] = field(default_factory=dict)
    """Plays the second card wherever most would play the first."""

    def pick(self, usual: dict[str, float], word: str, hand: tuple[str, ...], seed: str) -> str:
        own = dict(usual)
        for replaced, theirs in self.swaps.items():
            own[theirs], own[replaced] = own[theirs] + 0.9 * own[replaced], own[replaced] / 10
        rng = Random(f"{self.name} {word} {'' if self.steady else seed}")
        # The least of exponential draws follows the probabilities, and ranks cards for any hand.
        order = {card: rng.expovariate(probability + 1e-9) for card, probability in own.items()}
        return min(hand, key=order.__getitem__)


@dataclass(frozen=True)
class Played:
    game: Game
    picks: list[PastPick]
    """The person's."""
    reasons: list[Reason]


async def play(
    roster: Roster, deck: Deck, person: Person, bots: Sequence[Bot], seed: str
) -> Played:
    """The seed settles the deal and the person's draws.

    The person redraws and chooses subjects as a bot would, but says any of the ten best examples.
    """
    names = ["Ann", *bot_names(deck.language)[: len(bots)]]
    game = Game.start(deck, deal(deck, agree_options(deck), names, Random(seed)))
    seats, picks, reasons = [roster.bot("default"), *bots], [], []
    while game.phase != "finished":
        turn = game.turn
        rng = Random(f"{seed} {turn.number} {turn.redrawn} {turn.word}")
        if turn.word is None:
            move = await seats[turn.leader].move(seat_view(game, turn.leader), rng)
            action = move.action
            if turn.leader == PERSON and isinstance(action, Say) and not turn.topic.special:
                clues = await roster.clues("default", deck, turn.topic.text, game.hand(PERSON), 10)
                action = Say(turn.number, rng.choice(clues).word) if clues else action
            game = game.apply(turn.leader, action)
            continue
        cue = Cue(*meaning_of(turn.word, turn.topic.text, turn.topic.special, deck))
        [guess], hand = await roster.default.guess(deck, [cue]), game.hand(PERSON)
        card = person.pick(dict(guess.probabilities), turn.word, hand, seed)
        picks.append(PastPick(turn.word, card, hand))
        game = game.apply(PERSON, Play(turn.number, card))
        for seat, bot in enumerate(bots, 1):
            move = await bot.move(seat_view(game, seat), rng)
            reasons.append(move.reason)
            game = game.apply(seat, move.action)
    return Played(game, picks, reasons)
