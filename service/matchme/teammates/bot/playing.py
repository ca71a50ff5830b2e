"""A seat played by a teammate, from that seat's view alone."""

from dataclasses import dataclass, replace
from random import Random

from matchme.game.actions import Play, Say
from matchme.game.view import SeatView
from matchme.teammates.bot.characters import CLOSE_CALL, Character
from matchme.teammates.bot.leading import Leader
from matchme.teammates.bot.moves import Move, Reason
from matchme.teammates.bot.speech import face_color_named, meaning_of, spoken
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.interface import CHANCE, GAME_TIMEOUT, Cue, Guess, Teammate

_PLAUSIBLE = 0.05
_PLAUSIBLE_BESIDE_THE_BEST = 0.1
_CLEARLY_PREFERRED = 1.25


@dataclass(frozen=True, slots=True)
class Bot:
    teammate: Teammate
    leader: Leader
    human_like: bool = False
    """Draw among the plausible cards, as one more person would, instead of playing the best."""
    character: Character | None = None
    heard: tuple[str, ...] = ()

    async def move(self, view: SeatView, rng: Random) -> Move:
        """The next move for a view that has legal actions."""
        if view.table.word is not None:
            return await self._play(view, view.table.word, rng)
        move = await self._lead(replace(view, heard=self.heard), rng)
        if isinstance(move.action, Say) and view.table.special != "player":
            said = Say(move.action.turn, spoken(move.action.word, view.deck))
            return replace(move, action=said)
        return move

    async def _lead(self, view: SeatView, rng: Random) -> Move:
        try:
            action = await self.teammate.lead(view, rng)
        except TeammateUnavailable:
            move = await self.leader.lead(view, rng, self.character)
            return replace(move, clue_note=move.clue_note or "fallback")
        return Move(action) if action else await self.leader.lead(view, rng, self.character)

    async def _play(self, view: SeatView, word: str, rng: Random) -> Move:
        table, hand = view.table, view.mine.hand
        meant, topic = meaning_of(word, table.topic, table.special, view.deck)
        cue = Cue(meant, topic, hand, GAME_TIMEOUT, in_game=True)
        [guess] = await self.teammate.guess(view.deck, [cue])
        if guess.source != CHANCE and face_color_named(word, table.special, view.deck):
            guess = replace(guess, source="face", leaned_on=(word,))
        card = guess.pick(hand, rng)
        liked = None
        # Whoever gave the clue plays the card that they meant by it.
        if table.leader != view.mine.seat and guess.source != CHANCE:
            liked = self._liked_instead(card, guess, view)
            card = liked or (_plausible_draw(card, guess, hand, rng) if self.human_like else card)
        return Move(Play(table.turn, card), _reason(card, guess, view, taste=liked is not None))

    def _liked_instead(self, best: str, guess: Guess, view: SeatView) -> str | None:
        if self.character is None:
            return None
        liked, probability = self.character.liked_cards(view.deck), guess.probabilities
        enough = CLOSE_CALL * probability[best]
        close = [card for card in liked if card in view.mine.hand and probability[card] >= enough]
        return max(close, key=probability.__getitem__) if close and best not in liked else None


def _plausible_draw(best: str, guess: Guess, hand: tuple[str, ...], rng: Random) -> str:
    """A guess gives every card a little, and no person plays Black for "Soft serve"."""
    enough = max(_PLAUSIBLE, _PLAUSIBLE_BESIDE_THE_BEST * guess.probabilities[best])
    cards = [card for card in hand if guess.probabilities[card] >= enough]
    return rng.choices(cards, [guess.probabilities[card] for card in cards])[0] if cards else best


def _reason(card: str, guess: Guess, view: SeatView, taste: bool) -> Reason:
    in_hand, probability = guess.within(view.mine.hand), guess.probabilities
    runner_up = next((other for other in in_hand if other != card), None)
    wanted = _CLEARLY_PREFERRED * probability[next(iter(in_hand))]
    if guess.source == "unsure":
        wanted = 1.0
    gone = sorted(
        (other for other in probability if probability[other] > wanted), key=probability.__getitem__
    )
    return Reason(
        confidence=round(in_hand[card], 3),
        runner_up=runner_up,
        runner_up_confidence=round(in_hand[runner_up], 3) if runner_up else 0.0,
        source=guess.source,
        leaned_on=guess.leaned_on,
        text=guess.reason,
        fallback=guess.fallback,
        remembered=guess.remembered,
        spent=next((other for other in reversed(gone) if other in view.mine.played), None),
        undealt=gone[-1] if gone and gone[-1] in view.table.removed else None,
        taste=taste,
    )
