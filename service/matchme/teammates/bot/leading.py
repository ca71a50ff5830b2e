"""Leading a turn: the subject and the clue that are most likely to end in a match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from random import Random

import numpy as np

from matchme.game.actions import Choose, Redraw, Say
from matchme.game.cards import Deck, Subject, Topic
from matchme.game.view import SeatView
from matchme.teammates.bot.characters import Character
from matchme.teammates.bot.moves import ClueNote, Move
from matchme.teammates.bot.position import Position
from matchme.teammates.bot.speech import meaning_of, phrasebook, spoken, topic_as_clue
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import GAME_TIMEOUT, Clue, Cue, Guess
from matchme_embeddings.candidates import Candidates

_GOOD = 0.7
"""A clue is good if its chance is at least this share of the best one's."""
_NEARLY_AS_GOOD = 0.06
"""Clues this close to the best are all said, so that games differ."""
_FEWEST_IN_ROTATION = 4
_MOST_CONSIDERED = 24
_INTEREST_BONUS = 0.08
"""What a clue gains for each standard deviation by which it suits a character's interests."""
_TASTE_BONUS = 0.05
"""What a clue gains by pointing at a card that the character likes."""
_NEVER_REDRAWN_ABOVE = 0.75
_WORTH_A_REDRAW = 0.08
_SUBJECTS_IMAGINED = 6


class Leader:
    def __init__(self, default: DefaultTeammate) -> None:
        self._default = default

    async def clues(self, deck: Deck, topic: str, hand: Sequence[str], count: int) -> list[Clue]:
        """The best legal examples of a topic, outside any game."""
        printed = (t for cards in deck.subjects.values() for card in cards for t in card.topics)
        key = deck.language.key(topic)
        special = (t for t in printed if t.special and deck.language.key(t.text) == key)
        candidates = await self._examples(deck, next(special, Topic(topic)))
        best = islice(Position(deck, hand).sayable(candidates, topic), count)
        return [replace(clue, word=spoken(clue.word, deck)) for clue in best]

    async def has_example(self, view: SeatView) -> bool:
        """Whether `lead` has something better to say than the topic itself."""
        subject = view.table.subject
        if subject is None:
            return True
        return await self._best_clue(view, await self._position(view), subject) is not None

    async def lead(self, view: SeatView, rng: Random, character: Character | None = None) -> Move:
        position = await self._position(view)
        if view.table.subject is None:
            return await self._choose(view, position, rng, character)
        subject, turn = view.table.subject, view.table.turn
        topic = subject.topic(view.table.level)
        clues = _good(await self._allowed(view, position, topic), len(view.heard))
        note: ClueNote | None = None if clues else "no_example"
        if await self._should_redraw(view, position, [subject], clues, rng):
            return Move(Redraw(turn), clue_note=note)
        if not clues:
            return Move(Say(turn, topic_as_clue(topic.text, view.deck)), clue_note=note)
        return Move(Say(turn, (await self._favourite(view, clues, rng, character)).word))

    async def _choose(
        self, view: SeatView, position: Position, rng: Random, character: Character | None
    ) -> Move:
        held = view.mine.choices
        # A table that brings its own topics wants to play them.
        subjects = [subject for subject in held if subject.own] or list(held)
        index_of: dict[Clue, int] = {}
        for subject in subjects:
            if clue := await self._best_clue(view, position, subject):
                index_of[clue] = held.index(subject)
        clues = sorted(index_of, key=lambda clue: -clue.confidence)
        if await self._should_redraw(view, position, subjects, clues, rng):
            return Move(Redraw(view.table.turn))
        if not clues:
            return Move(Choose(view.table.turn, 0))
        close = [c for c in clues if c.confidence >= clues[0].confidence - _NEARLY_AS_GOOD]
        choices = close if _unheard(view, close[:1], or_oldest=False) else _good(iter(clues))
        favourite = await self._favourite(view, choices, rng, character)
        return Move(Choose(view.table.turn, index_of[favourite]))

    async def _position(self, view: SeatView) -> Position:
        deck = view.deck
        earlier = [meaning_of(s.word, s.topic, s.special, deck) for s in view.table.said]
        return Position(deck, view.mine.hand, await self._as_candidates(deck, earlier))

    async def _best_clue(self, view: SeatView, position: Position, subject: Subject) -> Clue | None:
        return next(await self._allowed(view, position, subject.topic(view.table.level)), None)

    async def _allowed(self, view: SeatView, position: Position, topic: Topic) -> Iterator[Clue]:
        """The words that this topic allows, best first."""
        table, deck = view.table, view.deck
        if topic.special == "player":
            meanings = [meaning_of(name, None, "player", deck) for name in table.names]
            names = replace(await self._as_candidates(deck, meanings), words=table.names)
            return position.ranked(names)
        if table.clue_mode == "select" and not topic.special:
            return position.ranked(await self._as_candidates(deck, [(topic.text, None)]))
        return position.sayable(await self._examples(deck, topic), topic.text)

    async def _examples(self, deck: Deck, topic: Topic) -> Candidates | None:
        book, key = phrasebook(deck.language.id), deck.language.key
        if topic.special == "symbol":
            return await self._as_candidates(deck, [(sign, topic.text) for sign in book.symbols])
        if key(topic.text) in map(key, book.open_topics):
            return self._default.vocabulary(deck)
        return await self._default.candidates(deck, topic.text)

    async def _should_redraw(
        self,
        view: SeatView,
        position: Position,
        held: Sequence[Subject],
        clues: Sequence[Clue],
        rng: Random,
    ) -> bool:
        if Redraw(view.table.turn) not in view.mine.legal_actions:
            return False
        if held[0].own:
            # An own topic is kept even as its own clue, unless the bots can make nothing of it.
            topic = [(held[0].topic(view.table.level).text, None)]
            return not clues and (await self._guess(view.deck, topic))[0].source == "unsure"
        if not clues or clues[0].confidence > _NEVER_REDRAWN_ABOVE:
            return not clues
        # What a redraw usually brings, going by the printed cards, since the pile is secret.
        sides = [view.deck.subject_cards(view.table.clue_mode, side) for side in view.deck.subjects]
        printed = next((subjects for subjects in sides if held[0] in subjects), sides[0])
        chances = []
        for subject in rng.choices(printed, k=_SUBJECTS_IMAGINED):
            imagined = await self._best_clue(view, position, subject)
            chances.append(imagined.confidence if imagined else 0.0)
        usual = float(np.reshape(chances, (-1, len(held))).max(1).mean())
        return clues[0].confidence < usual - _WORTH_A_REDRAW

    async def _favourite(
        self, view: SeatView, good: Sequence[Clue], rng: Random, character: Character | None
    ) -> Clue:
        clues = _unheard(view, good)[:_MOST_CONSIDERED]
        scores = np.array([clue.confidence for clue in clues])
        fewest = _FEWEST_IN_ROTATION if view.table.subject and view.table.special != "player" else 1
        if character and len(clues) > 1:
            words = [clue.word for clue in clues]
            affinities = [
                await self._default.affinity(view.deck, words, interest)
                for interest in character.interests
            ]
            affinity = np.max(affinities, 0)
            scores += _INTEREST_BONUS * (affinity - affinity.mean()) / (affinity.std() + 1e-6)
            liked = character.liked_cards(view.deck)
            scores += [_TASTE_BONUS * (clue.card in liked) for clue in clues]
        order = np.argsort(-scores, kind="stable")
        close = int((scores >= scores.max() - _NEARLY_AS_GOOD).sum())
        return clues[int(rng.choice(order[: max(close, fewest)].tolist()))]

    async def _as_candidates(
        self, deck: Deck, words: Sequence[tuple[str, str | None]]
    ) -> Candidates:
        guesses = await self._guess(deck, words)
        rows = [[guess.probabilities[card] for card in deck.card_ids] for guess in guesses]
        probabilities = np.array(rows, np.float32).reshape(len(words), len(deck.cards))
        return Candidates([word for word, _ in words], probabilities, 1.0)

    async def _guess(self, deck: Deck, words: Sequence[tuple[str, str | None]]) -> list[Guess]:
        """Each word comes with its topic. Waits for the encoder, but not for its download."""
        can_read = all(self._default.can_read(deck, word) for word, _ in words)
        timeout = GAME_TIMEOUT if can_read else 0
        return await self._default.guess(deck, [Cue(*word, timeout=timeout) for word in words])


def _good(clues: Iterator[Clue], spare: int = 0) -> list[Clue]:
    """The first of the ranked clues, with `spare` more in case some have been heard."""
    if (best := next(clues, None)) is None:
        return []
    good = takewhile(lambda clue: clue.confidence >= _GOOD * best.confidence, clues)
    return [best, *islice(good, _MOST_CONSIDERED + spare)]


def _unheard(view: SeatView, clues: Sequence[Clue], or_oldest: bool = True) -> list[Clue]:
    """The clues that earlier games did not have, or else the one heard longest ago."""
    key = view.deck.language.key
    last_heard = {key(word): when for when, word in enumerate(view.heard)}
    when = [last_heard.get(key(spoken(clue.word, view.deck)), -1) for clue in clues]
    wanted = min(when) if or_oldest else -1
    return [clue for clue, heard in zip(clues, when, strict=True) if heard == wanted]
