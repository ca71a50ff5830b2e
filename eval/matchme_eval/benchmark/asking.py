"""Putting a log's words to a teammate, each distinct question once."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

import numpy as np

from matchme.teammates.interface import Cue, Guess, Teammate
from matchme_eval.errors import TeammateFailing
from matchme_eval.logs.picks import Ints, Mask, Picks, group_by
from matchme_eval.metrics.answers import FALLBACK, FITTED_ON, Answer, Answers

_BATCH = 128
_FAILURES_AT_FIRST = 5
_FAILURES_IN_A_ROW = 20
_SECONDS_OF_SILENCE = 30
_REPLY_SHOWN = 500

Tracker = Callable[[str, int], Callable[[int], None]]
"""Given a label and a total, gives a function to call with each amount done."""


class FailureWatch:
    """Stops a run whose teammate has hung, or gives nothing that can be used."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._has_answered = False
        self._failures: list[Guess] = []
        self._silences: list[float] = []

    def note(self, cue: Cue, guess: Guess, seconds: float) -> None:
        """Raises `TeammateFailing`."""
        if guess.fallback is None:
            # Neither the lexicon nor a last card in hand shows that a model is at work.
            if guess.source != "lexicon" and len(cue.hand or ()) != 1:
                self._has_answered = True
                self._failures.clear()
                self._silences.clear()
            return
        self._failures.append(guess)
        if guess.reply is None:
            self._silences.append(seconds)
        hung = len(self._silences) > 1 and sum(self._silences) > _SECONDS_OF_SILENCE
        most = _FAILURES_IN_A_ROW if self._has_answered else _FAILURES_AT_FIRST
        if hung or len(self._failures) >= most:
            self._stop()

    def finish(self) -> None:
        if self._failures and not self._has_answered:
            self._stop()

    def _stop(self) -> NoReturn:
        shown = next((guess for guess in self._failures if guess.reply), self._failures[-1])
        count = len(self._failures)
        questions = f"{count} questions in a row" if count > 1 else "its one question"
        reply = f"\nOne reply was: {shown.reply[:_REPLY_SHOWN]!r}" if shown.reply else ""
        raise TeammateFailing(
            f"{self._label} gave no usable answer to {questions}, so the run has stopped. "
            f"{shown.fallback}{reply}"
        )


async def ask(
    teammate: Teammate,
    picks: Picks,
    watch: FailureWatch,
    track: Callable[[int], Callable[[int], None]],
    concurrency: int = 1,
    fitted_on: Mask | None = None,
) -> Answers:
    """A teammate that reads the hand may be slow and remote: it gets single cues, side by side."""
    question = np.zeros(len(picks), np.int64)
    rows = np.arange(len(picks)) if fitted_on is None else np.flatnonzero(~fitted_on)
    hands = picks.hand.map(lambda hand: hand.cards if teammate.reads_hand else None)
    first, asked = group_by(picks.prompt.codes[rows], hands.codes[rows])
    # The last answer stands for every pick that is left out.
    question[:], first_rows = len(first), rows[first]
    question[rows] = asked
    details = [Answer(FITTED_ON)] * (len(first) + 1)
    probabilities = np.full((len(details), picks.width), np.nan)
    advance = track(len(first))
    size, workers = (1, concurrency) if teammate.reads_hand else (_BATCH, 1)
    batches = _batches(picks.prompt.map(lambda prompt: prompt.deck).codes[first_rows], size)

    async def work() -> None:
        for batch in batches:
            deck, started = picks.prompt.at(first_rows[batch[0]]).deck, time.perf_counter()
            cues = [Cue(*picks.prompt.at(row)[1:], hands.at(row)) for row in first_rows[batch]]
            guesses = await teammate.guess(deck, cues)
            seconds = (time.perf_counter() - started) / len(batch)
            for at, cue, guess in zip(batch.tolist(), cues, guesses, strict=True):
                watch.note(cue, guess, seconds)
                source = guess.source if guess.fallback is None else FALLBACK
                # Half a surrogate pair could not be saved.
                reply = guess.reply and guess.reply.encode(errors="replace").decode()
                details[at] = Answer(source, guess.fallback, reply, guess.tokens, seconds)
                if guess.fallback is None:
                    by_card = [guess.probabilities[card] for card in deck.card_ids]
                    probabilities[at] = by_card + [0] * (picks.width - len(by_card))
            advance(len(batch))
            # A teammate that never waits would otherwise keep Ctrl-C from being heard.
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(work()) for _ in range(workers)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return Answers(question, details, probabilities)


def _batches(decks: Ints, size: int) -> Iterator[Ints]:
    for deck in np.unique(decks):
        questions = np.flatnonzero(decks == deck)
        for start in range(0, len(questions), size):
            yield questions[start : start + size]
