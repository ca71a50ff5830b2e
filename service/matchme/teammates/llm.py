"""The `llm:MODEL` teammate: a language model, with `default` to play whenever it cannot."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from random import Random

from matchme.decks import Catalog
from matchme.game.actions import Action, Choose, Say
from matchme.game.cards import Deck
from matchme.game.clues import legal_clue
from matchme.game.errors import Invalid
from matchme.game.view import SeatView
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme.teammates.spec import Spec
from matchme_embeddings.spelling import variants
from matchme_prompts.endpoint import Meter
from matchme_prompts.errors import Misconfigured, NoAnswer, TooSlow
from matchme_prompts.model import Model
from matchme_prompts.questions import Cards, Opinion, Question, Questions, T
from matchme_prompts.settings import Settings
from matchme_prompts.templates import Templates

_SYMBOLS = ("+", "?", "!", "#", "&", "@", "$", "%", "=", "*")
_TUNE = "Tune that everybody can hum"
_LONGEST_CLUE = 40
_SHARE_OF_DEADLINE_FOR_EXAMPLES = 0.2
_LEAST_BACKING = 0.5

log = logging.getLogger(__name__)


def llm_teammate(spec: Spec, default: DefaultTeammate) -> "LlmTeammate":
    try:
        return LlmTeammate(Model(spec.target, Settings.from_environment()), default)
    except Misconfigured as error:
        raise TeammateUnavailable(str(error)) from None


class LlmTeammate(Teammate):
    reads_hand = True

    def __init__(
        self, model: Model, default: DefaultTeammate, held_out: Collection[str] = ()
    ) -> None:
        """No form of a word in `held_out` is ever an example, nor of the word that is asked."""
        self.model = model
        self._settings = model.settings
        cards = {deck.id: deck.card_ids for deck in Catalog().decks()}
        self._templates = Templates(cards, model.settings.prompts)
        self._default = default
        self._held_out = held_out

    async def start(self) -> None:
        try:
            await self.model.check()
        except Misconfigured as error:
            raise TeammateUnavailable(str(error)) from None

    async def close(self) -> None:
        await self.model.close()

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        # It runs meanwhile, so that a fallback adds no wait of its own to the deadline.
        defaults = asyncio.create_task(self._default.guess(deck, cues))
        try:
            if not any(cue.in_game for cue in cues):
                # Outside a game, examples must not depend on how soon the encoder loads.
                await defaults
            meters = [Meter() for _ in cues]
            opinions = await asyncio.gather(*map(self._opinion, [deck] * len(cues), cues, meters))
            return [
                replace(self._combined(deck, opinion, default), tokens=meter.tokens)
                for opinion, default, meter in zip(opinions, await defaults, meters, strict=True)
            ]
        finally:
            defaults.cancel()

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        try:
            async with _within(self._settings.deadline):
                return await self._lead(view)
        except NoAnswer as error:
            self._log_fallback("leads", error)
            return None

    async def _opinion(self, deck: Deck, cue: Cue, meter: Meter) -> Opinion | NoAnswer:
        hand, for_a_game = cue.hand or deck.card_ids, cue.in_game
        if len(hand) == 1:
            return Opinion({hand[0]: 1.0}, "It is my last card.")
        try:
            async with _within(self._settings.deadline if for_a_game else None):
                examples = await self._examples(deck, cue, hand)
                question = self._questions(deck).pick(
                    self._settings.method, cue.word, cue.topic, hand, examples
                )
                return await self.model.ask(question, meter, for_a_game=for_a_game)
        except NoAnswer as error:
            self._log_fallback("plays", error)
            return error

    async def _examples(
        self, deck: Deck, cue: Cue, hand: Sequence[str]
    ) -> list[tuple[str, str]] | None:
        """Lexicon words like this one, each with its card from the hand."""
        count = self._settings.examples
        if not count:
            return None
        wait = self._settings.deadline * _SHARE_OF_DEADLINE_FOR_EXAMPLES
        nearest = []
        with suppress(TimeoutError):
            async with asyncio.timeout(wait if cue.in_game else None):
                skip = [cue.word, *self._held_out]
                nearest = await self._default.examples(deck, cue.word, 2 * count, skip)
        return _best_backed(nearest, hand, count)

    def _combined(self, deck: Deck, opinion: Opinion | NoAnswer, default: Guess) -> Guess:
        if isinstance(opinion, NoAnswer):
            return replace(default, fallback=str(opinion))
        shares, reason = opinion
        weight, theirs = self._settings.blend, default.within(list(shares))
        blend = {card: (1 - weight) * p + weight * theirs[card] for card, p in shares.items()}
        own_card = max(shares, key=shares.__getitem__)
        if blend[own_card] < max(blend.values()):
            reason = f"The model thought of {deck.card(own_card).name}; the lexicon outweighed it."
        return Guess({card: blend.get(card, 0.0) for card in deck.card_ids}, "llm", reason=reason)

    async def _lead(self, view: SeatView) -> Action:
        table, hand, held = view.table, view.mine.hand, view.mine.choices
        questions = self._questions(view.deck)
        if table.topic is None:
            if held[0].own != held[1].own:
                # A table that brings its own topics wants to play them.
                return Choose(table.turn, int(held[1].own))
            topics = [subject.topic(table.level).text for subject in held]
            return Choose(table.turn, await self._ask(questions.choice(topics, hand)))
        if table.special in ("player", "symbol"):
            words = table.names if table.special == "player" else _SYMBOLS
            return Say(table.turn, words[await self._ask(questions.choice(words, hand))])
        topic = _TUNE if table.special == "humming" else table.topic
        said = [past.word for past in table.said]
        question = questions.clue(topic, hand, said, lambda clue: _sayable(clue, view))
        return Say(table.turn, await self._ask(question))

    async def _ask(self, question: Question[T]) -> T:
        return await self.model.ask(question, Meter(), for_a_game=True)

    def _questions(self, deck: Deck) -> Questions:
        looks = {card.id: card.looks for card in deck.cards}
        return Questions(self._templates, Cards(deck.id, deck.noun, looks))

    def _log_fallback(self, verb: str, error: NoAnswer) -> None:
        why = f"{error} {error.detail}".strip()
        log.warning("llm:%s %s as default. %s", self.model.name, verb, why)


def _best_backed(
    nearest: Sequence[tuple[str, Mapping[str, float]]], hand: Sequence[str], count: int
) -> list[tuple[str, str]]:
    """The card that the neighbours back most comes first. Strays go: they mislead small models."""
    backing = {
        card: sum(spread[card] / rank**0.5 for rank, (_, spread) in enumerate(nearest, 1))
        for card in hand
    }
    enough = _LEAST_BACKING * max(backing.values())
    examples = [(word, max(hand, key=spread.__getitem__)) for word, spread in nearest]
    backed = [(word, card) for word, card in examples if backing[card] >= enough]
    return sorted(backed[:count], key=lambda example: -backing[example[1]])


@asynccontextmanager
async def _within(seconds: float | None) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise TooSlow from None


def _sayable(clue: str, view: SeatView) -> str | None:
    """The clue as the table would see it, if it is legal, short and not a repeat."""
    table = view.table
    assert table.subject
    topic = table.subject.topic(table.level)
    try:
        word = legal_clue(clue, view.deck, topic, table.names)
    except Invalid:
        return None
    stale = [topic.text, *(past.word for past in table.said)]
    is_new = not any(variants(word) & variants(old) for old in stale)
    return word if is_new and len(word) <= _LONGEST_CLUE else None
