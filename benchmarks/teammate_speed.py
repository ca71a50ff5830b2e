"""`default` beside a stock SigLIP `encode`, one word at a time and turn about.

python benchmarks/teammate_speed.py [PHRASES]
"""

import asyncio
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

import psutil
from wordfreq import top_n_list

from matchme.decks import Catalog, load_deck
from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from matchme_embeddings.encoder import MODEL
from matchme_embeddings.lexicon import shipped_lexicon


def unseen_phrases(count):
    """One to four English words at random, which neither lexicon knows."""
    rng, phrases = Random(0), set()
    words = [word for word in top_n_list("en", 40_000)[200:] if word.isascii() and word.isalpha()]
    while len(phrases) < count:
        phrase = " ".join(rng.sample(words, rng.randint(1, 4)))
        if all(shipped_lexicon(deck).find(phrase) is None for deck in Catalog().ids):
            phrases.add(phrase)
    return sorted(phrases)


def from_a_cold_start(phrase):
    stock = (
        "from matchme_embeddings.hub import load_sentence_transformer, stock_vectors\n"
        f"stock_vectors(load_sentence_transformer({MODEL!r}), [{phrase!r}])"
    )
    ours = [Path(sys.executable).with_name("matchme"), "pick", phrase]
    for name, command in (("stock", [sys.executable, "-c", stock]), ("matchme pick", ours)):
        run = partial(subprocess.run, command, check=True, capture_output=True)
        print(f"A whole process, {name}: {median(repeat(run, number=1, repeat=3)):.1f} s")


async def main(count):
    roster, color, phrases = Roster(), load_deck("color"), unseen_phrases(count)
    for deck in Catalog().decks():
        await roster.default.guess(deck, [Cue("a first phrase to warm up on")])
    if roster.encoder.problem:
        sys.exit(roster.encoder.problem)
    ours, worker = psutil.Process(), psutil.Process(roster.encoder.process.pid)
    print(f"Resident MB: {ours.memory_info().rss / 1e6:.0f} here, ", end="")
    print(f"{worker.memory_info().rss / 1e6:.0f} in the encoder's process")

    from matchme_embeddings.hub import load_sentence_transformer, stock_vectors

    stock = load_sentence_transformer(MODEL)
    stock_vectors(stock, ["warm up"])
    known_words = Random(0).sample(shipped_lexicon("color").words, count)
    seconds, same = {"stock": [], "unseen": [], "known": []}, []
    for phrase, known in zip(phrases, known_words, strict=True):
        began = time.perf_counter()
        [vector] = stock_vectors(stock, [phrase])
        seconds["stock"].append(time.perf_counter() - began)
        for kind, word in (("unseen", phrase), ("known", known)):
            # Idle threads spin for a moment, and would slow the other side.
            await asyncio.sleep(0.03)
            began = time.perf_counter()
            await roster.default.guess(color, [Cue(word)])
            seconds[kind].append(time.perf_counter() - began)
        for deck in Catalog().decks():
            [guess] = await roster.default.guess(deck, [Cue(phrase)])
            expected = deck.card_ids[shipped_lexicon(deck.id).network.spreads(vector).argmax()]
            same.append(guess.pick(deck.card_ids, Random(0)) == expected)
    for kind, taken in seconds.items():
        ratio = median(seconds["stock"]) / median(taken)
        print(f"{kind:7} median {median(taken) * 1000:8.3f} ms  {ratio:7.1f}x")
    print(f"Same top card as from the stock vector: {sum(same)} of {len(same)}")
    from_a_cold_start(phrases[0])


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 400))
