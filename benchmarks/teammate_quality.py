"""How `default` does on words that it has never seen, and on its own clues.

python benchmarks/teammate_quality.py LOG...
"""

import asyncio
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from matchme.decks import Catalog, load_deck
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.roster import Roster
from matchme_embeddings.fit import fit
from matchme_embeddings.lexicon import shipped_lexicon
from matchme_embeddings.source import read_entries
from matchme_embeddings.spelling import key_of, variants
from matchme_eval import marks
from matchme_eval.asking import ask
from matchme_eval.reading import read_logs
from matchme_eval.scoring import means, score_log

GAMES = 2000


def no_progress(_label, _total):
    return lambda _done: None


def never_having_seen(logs):
    """Lexicons fitted anew, without the logs' words or any form of them."""

    @cache
    def lexicon(deck):
        words = {clue.text for log in logs for clue in log.picks.clue.values if clue.deck == deck}
        hidden = {key for word in words for key in shipped_lexicon(deck).keys_for(word)}
        return fit(deck, [e for e in read_entries(deck) if not variants(e.word) & hidden])

    return lexicon


async def agreement(logs, teammates):
    results = []
    for log in logs:
        answers = {name: await ask(mate, log.picks, "", no_progress) for name, mate in teammates}
        results.append(score_log(log, answers, lambda _: True))
        for score in results[-1].teammates:
            sources = dict(Counter(answers[score.teammate].sources))
            print(
                f"{log.name:18} {score.teammate:8} agreement {score.agreement.value:.3f}, share "
                f"{score.share_of_ceiling.value:.3f}, calibration error "
                f"{score.calibration_error:.3f}, {sources}"
            )
    for mean in means(results):
        for standing in mean.teammates:
            low, high = standing.share_of_ceiling.interval
            share = standing.share_of_ceiling.value
            print(f"{mean.name}: {standing.teammate} share {share:.3f} ({low:.3f} to {high:.3f})")


async def clues_given(roster, deck):
    """How often each word is said in real games among bots, with the default options."""
    rng, bot, said = Random(0), roster.bot("default"), Counter()
    for _ in range(GAMES):
        cards = load_deck(deck)
        game = Game.start(cards, deal(cards, agree_options(cards), ["Ada", "Bruno"], rng))
        while game.phase != "finished":
            seat = next(seat for seat in (0, 1) if game.legal_actions(seat))
            game = game.apply(seat, (await bot.move(seat_view(game, seat), rng)).action)
        said.update(key_of(turn.word) for turn in game.turns)
    return said


async def own_clues(logs, roster):
    for deck in Catalog().ids:
        said, scores, times = await clues_given(roster, deck), [], []
        for log in logs:
            picks = log.picks
            answers = await ask(roster.default, picks, "", no_progress)
            agreed = marks.mark(picks, answers.spreads).agreement * picks.share_of_word
            for word, score in zip(
                picks.word.values, np.bincount(picks.word.codes, agreed), strict=True
            ):
                if word.deck == deck and (count := sum(said[key] for key in variants(word.key))):
                    scores.append(score)
                    times.append(count)
        if scores:
            print(
                f"Own clues, {deck}: {len(said)} different ones; the logs have {len(scores)}, "
                f"which are {sum(times) / said.total():.0%} of turns. Agreement "
                f"{np.average(scores, weights=times):.3f} by turn, {np.mean(scores):.3f} by word"
            )


async def main(paths):
    logs, roster = read_logs(paths), Roster()
    unseen = DefaultTeammate(roster.encoder, never_having_seen(logs))
    await own_clues(logs, roster)
    await agreement(logs, [("default", roster.default), ("unseen", unseen)])
    if roster.encoder.problem:
        sys.exit(roster.encoder.problem)


if __name__ == "__main__":
    asyncio.run(main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__)))
