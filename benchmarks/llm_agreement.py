"""Scores each way of asking one model on a pick log, with the log's words out of its examples.

The server and the other settings come from MATCHME_LLM_* variables. Answers are cached, so a
stopped run resumes; seconds and tokens are over the picks that this run had to ask for.
"""

import argparse
import asyncio
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

from matchme.cli.common import friendly_errors
from matchme.game.cards import Deck
from matchme.teammates.interface import Cue, Guess
from matchme.teammates.llm import LlmTeammate
from matchme.teammates.roster import Roster
from matchme_embeddings.lexicon import shipped_lexicon
from matchme_embeddings.spelling import key_of, one_slip_away
from matchme_eval import terminal
from matchme_eval.asking import Answers, ask
from matchme_eval.picks import Clue, Log
from matchme_eval.reading import read_logs
from matchme_eval.scoring import score_log
from matchme_eval.tables import Table, log_table
from matchme_prompts.model import Model
from matchme_prompts.settings import Settings

BLEND = 0.5


class Timed(LlmTeammate):
    calls: list[tuple[float, int]]

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        started = time.perf_counter()
        [guess] = await super().guess(deck, cues)
        if guess.tokens:
            self.calls.append((time.perf_counter() - started, guess.tokens))
        return [guess]


def held_out(clues: Iterable[Clue]) -> set[str]:
    """The log's words, their parts around brackets, and long entries one letter away."""
    words = set()
    for clue in clues:
        for part in {clue.text, *filter(None, re.split(r"\s*[()]\s*(?:and )?", clue.text))}:
            words |= {part, *one_slip_away(key_of(part), set(shipped_lexicon(clue.deck).keys))}
    return words


def thinned(log: Log, step: int) -> Log:
    kept = set(sorted(log.picks.word.present())[::step])
    return replace(log, picks=log.picks.where(log.picks.word.test(kept.__contains__)))


async def measure(options: argparse.Namespace, roster: Roster) -> list[Table]:
    logs = read_logs([options.log, *options.hold_out])
    skip = held_out(clue for log in logs for clue in log.picks.clue.present())
    log = thinned(logs[0], options.every)
    usual = Settings.from_environment()
    costs = []
    with terminal.progress_bars() as track:
        answers: dict[str, Answers] = {
            "default": await ask(roster.default, log.picks, "default", track)
        }
        for method, examples, blend in product(options.methods, options.examples, (0, BLEND)):
            name = f"{method}, {examples} examples" + (", blended" if blend else "")
            changes = {"method": method, "examples": examples, "blend": blend}
            model = Model(options.model, usual.model_copy(update=changes))
            teammate = Timed(model, roster.default, skip)
            teammate.calls = []
            try:
                await teammate.start()
                answers[name] = await ask(teammate, log.picks, name, track)
            finally:
                await teammate.close()
            means = [f"{fmean(column):.1f}" for column in zip(*teammate.calls, strict=True)]
            counts = map(str, (answers[name].fallbacks.total(), len(teammate.calls)))
            costs.append([name, *counts, *(means or ["", ""])])
    header = ["", "Fallbacks", "Asked now", "Seconds a pick", "Tokens a pick"]
    return [log_table(score_log(log, answers, lambda _: True)), Table("Cost", header, costs)]


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("model")
    parser.add_argument(
        "--methods", nargs="+", choices=["card", "spread"], default=["card", "spread"]
    )
    parser.add_argument("--examples", nargs="+", type=int, default=[0, Settings().examples])
    parser.add_argument(
        "--hold-out", nargs="+", type=Path, default=[], metavar="LOG", help="keep its words out too"
    )
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth word")
    options, roster = parser.parse_args(), Roster()
    try:
        terminal.show(await measure(options, roster))
    finally:
        await roster.close()


if __name__ == "__main__":
    with friendly_errors():
        asyncio.run(main())
