"""Putting a log's clues to a teammate, each distinct question once."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from matchme.decks import load_deck
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme_eval.marks import Spreads, looked_up
from matchme_eval.picks import WIDTH, Floats, Ints, Picks, group_by

_BATCH = 128

Tracker = Callable[[str, int], Callable[[int], None]]
"""Given a label and a total, gives a function to call with each amount done."""


@dataclass
class Answers:
    question: Ints
    """For each pick, its row of `probabilities`."""
    probabilities: Floats
    """NaN for a fallback, so that it can never be scored as the teammate's."""
    sources: list[str]
    fallbacks: Counter[str] = field(default_factory=Counter)
    tokens: int = 0
    free: int = 0
    """An LLM's answers that cost no tokens."""
    seconds: float = 0

    @property
    def spreads(self) -> Spreads:
        return looked_up(self.probabilities, self.question)

    def record(self, question: int, cards: tuple[str, ...], guess: Guess) -> None:
        self.tokens += guess.tokens
        self.sources[question] = guess.source if guess.fallback is None else "fallback"
        if guess.fallback is None:
            self.free += guess.source == "llm" and not guess.tokens
            self.probabilities[question, : len(cards)] = [guess.probabilities[c] for c in cards]
        else:
            self.probabilities[question] = np.nan
            self.fallbacks[guess.fallback] += 1


async def ask(
    teammate: Teammate, picks: Picks, label: str, track: Tracker, concurrency: int = 1
) -> Answers:
    """A teammate that reads the hand may be slow and remote: it gets single cues, side by side."""
    hands = picks.hand.codes if teammate.reads_hand else np.zeros_like(picks.card)
    first_rows, question = group_by(picks.clue.codes, hands)
    answers = Answers(question, np.zeros((len(first_rows), WIDTH)), [""] * len(first_rows))
    advance = track(label, len(first_rows))
    size, workers = (1, concurrency) if teammate.reads_hand else (_BATCH, 1)
    batches = _batches(picks.deck.codes[first_rows], size)

    def cue(row: int) -> Cue:
        clue = picks.clue.at(row)
        return Cue(clue.text, clue.topic, picks.hand.at(row)[1] if teammate.reads_hand else None)

    async def work() -> None:
        for batch in batches:
            deck = load_deck(picks.deck.at(first_rows[batch[0]]))
            guesses = await teammate.guess(deck, [cue(row) for row in first_rows[batch]])
            for asked, guess in zip(batch, guesses, strict=True):
                answers.record(asked, deck.card_ids, guess)
            advance(len(batch))
            # A teammate that never waits would otherwise keep Ctrl-C from being heard.
            await asyncio.sleep(0)

    started = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(workers)))
    answers.seconds = time.perf_counter() - started
    return answers


def _batches(decks: Ints, size: int) -> Iterator[Ints]:
    for deck in np.unique(decks):
        questions = np.flatnonzero(decks == deck)
        for start in range(0, len(questions), size):
            yield questions[start : start + size]
