"""Leading a turn: the subject and the clue that are most likely to end in a match."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from matchme.game.actions import Action, Choose, Redraw, Say
from matchme.game.cards import Deck, Subject, Topic
from matchme.game.clues import card_named_in
from matchme.game.view import SeatView
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import GAME_TIMEOUT, Cue
from matchme_embeddings.candidates import Candidates, listed_under, related_to
from matchme_embeddings.network import Floats
from matchme_embeddings.spelling import variants

_NEARLY_AS_GOOD = 0.06
"""Clues this close to the best are all said, so that games differ."""
_WORTH_A_REDRAW = 0.08
_SUBJECTS_IMAGINED = 6


@dataclass(frozen=True)
class _Position:
    view: SeatView
    deck: Deck
    in_hand: Floats
    """1 for each card in hand, else 0."""
    still_held: Floats
    """The chance that another player has not spent each card on an earlier word."""
    used: set[str]

    def chances(self, spreads: Floats) -> Floats:
        """For each word, how likely another player is to play the card that we would."""
        held = spreads * self.in_hand
        # People whose first thought is not in hand scatter: only some come over to our card.
        share = held.max(1) / np.sqrt(held.sum(1) + 1e-9)
        return np.asarray(share * self.still_held[held.argmax(1)])

    def may_say(self, word: str) -> bool:
        return not (variants(word) & self.used or card_named_in(word, self.deck))

    def best(
        self, candidates: Candidates, allowed: Callable[[str], bool]
    ) -> list[tuple[str, float]]:
        chances = self.chances(candidates.probabilities) * candidates.familiarity
        clues: list[tuple[str, float]] = []
        for index in np.argsort(-chances):
            word, chance = candidates.words[index], float(chances[index])
            if clues and chance < clues[0][1] - _NEARLY_AS_GOOD:
                break
            if allowed(word):
                clues.append((word, chance))
        return clues


class Leader:
    def __init__(self, default: DefaultTeammate) -> None:
        self._default = default

    async def lead(self, view: SeatView, rng: Random) -> Action:
        table, position = view.table, await self._position(view)
        held = [table.subject] if table.subject else view.mine.choices
        options = [await self._clues(position, subject.topic(table.level)) for subject in held]
        # A table that brings its own topics wants to play them.
        index = max(range(len(held)), key=lambda i: (held[i].own, options[i][0][1]))
        best = options[index][0][1]
        redraw = Redraw(table.turn)
        if redraw in view.mine.legal_actions and not held[index].own:
            fresh = await self._fresh_chance(position, held[index], len(held), rng)
            if best < fresh - _WORTH_A_REDRAW:
                return redraw
        if table.subject is None:
            return Choose(table.turn, index)
        return Say(table.turn, rng.choice(options[0])[0])

    async def _position(self, view: SeatView) -> _Position:
        table, deck = view.table, view.deck
        earlier = await self._spreads(deck, [Cue(s.word, s.topic, timeout=0) for s in table.said])
        in_hand = np.isin(deck.card_ids, view.mine.hand).astype(np.float32)
        used = {key for said in table.said for key in variants(said.word)}
        return _Position(view, deck, in_hand, (1 - earlier).prod(0), used)

    async def _clues(self, position: _Position, topic: Topic) -> list[tuple[str, float]]:
        """The best words that this topic allows, each with its chance, best first. Never empty."""
        table, deck = position.view.table, position.deck
        if topic.special == "player" or (table.clue_mode == "select" and not topic.special):
            words = table.names if topic.special else (topic.text,)
            spreads = await self._spreads(deck, [Cue(word, timeout=0) for word in words])
            return position.best(Candidates(words, spreads, 1.0), lambda _: True)
        lexicon = self._default.lexicon_for(deck.id)
        listed = listed_under(lexicon, topic.text)
        if listed and (clues := position.best(listed, position.may_say)):
            return clues
        place = await self._default.associations.place(lexicon, topic.text, GAME_TIMEOUT)
        for near in (place, None):
            related = related_to(lexicon, topic.text, near, position.used)
            # Under a topic such as "Stars", every near word may name a card.
            if clues := position.best(related, position.may_say):
                break
        return clues

    async def _fresh_chance(
        self, position: _Position, like: Subject, cards: int, rng: Random
    ) -> float:
        """What a redraw usually brings, going by the printed cards and not by the pile."""
        sides = list(position.deck.subjects.values())
        side = next((subjects for subjects in sides if like in subjects), sides[0])
        level = position.view.table.level
        chances = [
            (await self._clues(position, subject.topic(level)))[0][1]
            for subject in rng.sample(side, _SUBJECTS_IMAGINED)
        ]
        return float(np.reshape(chances, (-1, cards)).max(1).mean())

    async def _spreads(self, deck: Deck, cues: list[Cue]) -> Floats:
        guesses = await self._default.guess(deck, cues)
        rows = [[guess.probabilities[card] for card in deck.card_ids] for guess in guesses]
        return np.array(rows, np.float32).reshape(len(cues), len(deck.cards))
