"""The `llm:MODEL` teammate: the model alone, unless its settings ask for help.

When the model gives no answer, `default` plays, and the guess is marked as a fallback.
"""

import asyncio
import logging
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

from matchme.game.actions import Action, Choose, Say
from matchme.game.cards import Deck, Topic
from matchme.game.clues import legal_clue
from matchme.game.errors import Invalid
from matchme.game.view import SeatView
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import TeammateUnavailable, TeammateUnreachable
from matchme.teammates.interface import Clue, Cue, Guess, Teammate
from matchme.teammates.llm.speech import phrases
from matchme_prompts.errors import Misconfigured, NoAnswer, NoLegalClue, Unreachable
from matchme_prompts.model import Model
from matchme_prompts.questions import CLUES_FOR_A_TURN, Opinion, Question, Questions, T
from matchme_prompts.server.endpoint import Receipt
from matchme_prompts.templates import Templates

_SYMBOLS = ("+", "?", "!", "#", "&", "@", "$", "%", "=", "*")
_LONGEST_CLUE = 40
_SPARE_CLUES = 2
"""Asked for beyond the count, since the ban takes some."""
_HEARD_CLUES_SHOWN = 40
_SHARE_OF_DEADLINE_FOR_EXAMPLES = 0.2
_LEAST_SUPPORT = 0.5
_SHORTEST_WAIT_FOR_ENCODER = 1.0
_SECONDS_BETWEEN_WARNINGS = 60.0

log = logging.getLogger(__name__)


class LlmTeammate(Teammate):
    reads_hand = True

    def __init__(self, model: Model, default: DefaultTeammate) -> None:
        self.model, self._default = model, default
        self._settings = settings = model.settings
        self._templates = Templates(settings.prompts)
        self._warned_at: dict[str, float] = {}
        helps = {
            f"{settings.examples} lexicon examples": settings.examples,
            f"default blend {settings.blend:g}": settings.blend,
        }
        self.helped_by = tuple(name for name, amount in helps.items() if amount)

    async def start(self) -> None:
        try:
            await self.model.check()
        except Unreachable as error:
            raise TeammateUnreachable(error.detail) from None
        except Misconfigured as error:
            raise TeammateUnavailable(str(error)) from None

    async def close(self) -> None:
        await self.model.close()

    def provenance(self) -> Mapping[str, object]:
        return {
            "model": self.model.name,
            # A gateway's path can hold an account's id.
            "server": urlsplit(self._settings.url).netloc,
            "settings": self._settings.model_dump(
                mode="json", exclude={"base_url", "key_env", "store"}
            ),
            "sha256": self._templates.hashes,
        }

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        tasks = [asyncio.create_task(self._guess(deck, cue)) for cue in cues]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        table, hand, held = view.table, view.mine.hand, view.mine.choices
        questions = Questions(self._templates, view.deck)
        with self._or_unavailable():
            if table.topic is None:
                if held[0].own != held[1].own:
                    # A table that brings its own topics wants to play them.
                    return Choose(table.turn, int(held[1].own))
                topics = [subject.topic(table.level).text for subject in held]
                return Choose(table.turn, await self._ask_in_game(questions.choice(topics, hand)))
            if table.special in ("player", "symbol"):
                words = table.names if table.special == "player" else _SYMBOLS
                chosen = await self._ask_in_game(questions.choice(words, hand))
                return Say(table.turn, words[chosen])
            return Say(table.turn, await self._clue(view, table.topic, questions))

    async def clues(self, deck: Deck, topic: str, hand: Sequence[str], count: int) -> list[Clue]:
        """The model names examples, and then each gets the card that this teammate would play."""
        asked = max(count + _SPARE_CLUES, CLUES_FOR_A_TURN)
        with self._or_unavailable():
            question = Questions(self._templates, deck).clues(
                topic, hand, (), lambda offered: _sayable(offered, deck, [topic]), asked
            )
            try:
                words = await self.model.ask(question, Receipt(), deadline=None)
            except NoLegalClue:
                return []
        guesses = await self.guess(deck, [Cue(word, topic, tuple(hand)) for word in words[:count]])
        clues = [
            Clue(word, card, round(probability, 3))
            for word, guess in zip(words, guesses, strict=False)
            if guess.fallback is None
            for card, probability in list(guess.within(hand).items())[:1]
        ]
        if not clues:
            raise TeammateUnavailable(str(guesses[0].fallback))
        return sorted(clues, key=lambda clue: -clue.confidence)

    async def _guess(self, deck: Deck, cue: Cue) -> Guess:
        receipt, deadline = Receipt(), self._deadline() if cue.in_game else None
        language = phrases(deck.language.id)
        try:
            probabilities, reason = await self._opinion(deck, cue, receipt, deadline)
        except NoAnswer as error:
            self._warn(error)
            why = language.fallbacks.get(error.cause) if cue.in_game else None
            default = await self._default_guess(deck, cue, deadline)
            return replace(
                default, fallback=why or str(error), tokens=receipt.tokens, reply=receipt.reply
            )
        if weight := self._settings.blend:
            own_card = max(probabilities, key=probabilities.__getitem__)
            default = await self._default_guess(deck, cue, deadline)
            probabilities = {
                card: (1 - weight) * probabilities[card] + weight * probability
                for card, probability in default.within(list(probabilities)).items()
            }
            if probabilities[own_card] < max(probabilities.values()):
                reason = language.outweighed.format(card=deck.card(own_card).name)
        whole_deck = {card: probabilities.get(card, 0.0) for card in deck.card_ids}
        return Guess(whole_deck, "llm", reason=reason, tokens=receipt.tokens, reply=receipt.reply)

    async def _opinion(
        self, deck: Deck, cue: Cue, receipt: Receipt, deadline: float | None
    ) -> Opinion:
        hand = cue.hand or deck.card_ids
        if len(hand) == 1:
            return Opinion({hand[0]: 1.0}, phrases(deck.language.id).last_card)
        examples = await self._examples(deck, cue, hand) if self._settings.examples else None
        question = Questions(self._templates, deck).pick(
            self._settings.method, cue.word, cue.topic, hand, examples
        )
        return await self.model.ask(question, receipt, deadline)

    async def _examples(self, deck: Deck, cue: Cue, hand: Sequence[str]) -> list[tuple[str, str]]:
        """Lexicon words like this one, each with its card from the hand."""
        count, nearest = self._settings.examples, []
        if not cue.in_game:
            # Waits for the encoder, so that a result does not depend on how soon that loads.
            await self._default.guess(deck, [cue])
        timeout = self._settings.deadline * _SHARE_OF_DEADLINE_FOR_EXAMPLES
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout if cue.in_game else None):
                nearest = await self._default.examples(deck, cue.word, 2 * count, [cue.word])
        return _best_supported(nearest, hand, count)

    async def _default_guess(self, deck: Deck, cue: Cue, deadline: float | None) -> Guess:
        if deadline is not None:
            left = max(deadline - asyncio.get_running_loop().time(), _SHORTEST_WAIT_FOR_ENCODER)
            cue = cue._replace(timeout=left if cue.timeout is None else min(cue.timeout, left))
        return (await self._default.guess(deck, [cue]))[0]

    async def _clue(self, view: SeatView, topic: str, questions: Questions) -> str:
        deck, said = view.deck, [past.word for past in view.table.said]
        question = questions.clues(
            phrases(deck.language.id).tune if view.table.special == "humming" else topic,
            view.mine.hand,
            [*view.heard[-_HEARD_CLUES_SHOWN:], *said],
            lambda offered: _sayable(offered, deck, [topic, *said]),
        )
        clues = await self._ask_in_game(question)
        return (_sayable(clues, deck, view.heard) or clues)[0]

    async def _ask_in_game(self, question: Question[T]) -> T:
        return await self.model.ask(question, Receipt(), self._deadline())

    def _deadline(self) -> float:
        return asyncio.get_running_loop().time() + self._settings.deadline

    @contextmanager
    def _or_unavailable(self) -> Iterator[None]:
        try:
            yield
        except NoAnswer as error:
            self._warn(error)
            raise TeammateUnavailable(str(error)) from None

    def _warn(self, error: NoAnswer) -> None:
        """Once a minute for each cause, since a long list of words fails in one way throughout."""
        now, cause = time.monotonic(), str(error)
        if now - self._warned_at.get(cause, -math.inf) >= _SECONDS_BETWEEN_WARNINGS:
            self._warned_at[cause] = now
            log.warning("llm:%s falls back. %s", self.model.name, f"{cause} {error.detail}".strip())


def _best_supported(
    nearest: Sequence[tuple[str, Mapping[str, float]]], hand: Sequence[str], count: int
) -> list[tuple[str, str]]:
    """Examples of the card that the neighbours favour come first.

    Those of a card with little support are left out, because small models copy them.
    """
    support = {
        card: sum(entry[card] / rank**0.5 for rank, (_, entry) in enumerate(nearest, 1))
        for card in hand
    }
    enough = _LEAST_SUPPORT * max(support.values())
    examples = [(word, max(hand, key=entry.__getitem__)) for word, entry in nearest]
    supported = [(word, card) for word, card in examples if support[card] >= enough]
    return sorted(supported[:count], key=lambda example: -support[example[1]])


def _sayable(offered: Sequence[str], deck: Deck, taken: Sequence[str]) -> list[str]:
    """The clues that are legal, short and new, as the table would see them."""
    clues: list[str] = []
    for clue in offered:
        with suppress(Invalid):
            word = legal_clue(clue, deck, Topic(""), ())
            is_new = not any(deck.language.same_word(word, old) for old in (*taken, *clues))
            if is_new and len(word) <= _LONGEST_CLUE:
                clues.append(word)
    return clues
