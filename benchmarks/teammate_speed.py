"""`default` beside a stock SigLIP 2 `encode`, one word at a time and turn about.

uv run --dev python benchmarks/teammate_speed.py [PHRASES]
"""

import asyncio
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

from matchme.decks import Catalog
from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from matchme_embeddings.associations import infer
from matchme_embeddings.encoder.model import MODEL, REVISION
from matchme_embeddings.lexicon.lexicon import shipped_lexicon
from matchme_embeddings.similarity import load_sentence_transformer, stock_vectors

DECKS = Catalog().decks()


def unseen_phrases(default, count):
    """One to four English words at random, which neither lexicon knows."""
    from wordfreq import top_n_list

    rng, phrases = Random(0), set()
    words = [word for word in top_n_list("en", 40_000)[200:] if word.isascii() and word.isalpha()]
    while len(phrases) < count:
        phrase = " ".join(rng.sample(words, rng.randint(1, 4)))
        if not any(default.knows(deck, phrase) for deck in DECKS):
            phrases.add(phrase)
    return sorted(phrases)


def from_a_cold_start(phrase):
    stock = (
        "from matchme_embeddings.similarity import load_sentence_transformer, stock_vectors\n"
        f"stock_vectors(load_sentence_transformer({MODEL!r}, {REVISION!r}).encode, [{phrase!r}])"
    )
    ours = [Path(sys.executable).with_name("matchme"), "pick", phrase]
    for name, command in (("stock", [sys.executable, "-c", stock]), ("matchme pick", ours)):
        run = partial(subprocess.run, command, check=True, capture_output=True)
        print(f"A whole process, {name}: {median(repeat(run, number=1, repeat=3)):.2f} s")


async def main(count):
    roster, color = Roster(), DECKS[0]
    default = roster.default
    for deck in DECKS:
        await default.guess(deck, [Cue("a first phrase to warm up on", "Flower")])
    if roster.encoder.problem:
        sys.exit(roster.encoder.problem)
    print(f"Most resident: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")

    stock, phrases = load_sentence_transformer(MODEL, REVISION), unseen_phrases(default, count)
    stock_vectors(stock.encode, ["warm up"])
    known_words = Random(0).sample(default.vocabulary(color).words, count)
    seconds, same = {"stock": [], "unseen": [], "known": []}, []
    for phrase, known in zip(phrases, known_words, strict=True):
        began = time.perf_counter()
        [vector] = stock_vectors(stock.encode, [phrase])
        seconds["stock"].append(time.perf_counter() - began)
        for kind, word in (("unseen", phrase), ("known", known)):
            # Idle threads spin for a moment, and would slow the other side.
            await asyncio.sleep(0.15)
            began = time.perf_counter()
            await default.guess(color, [Cue(word)])
            seconds[kind].append(time.perf_counter() - began)
        for deck in DECKS:
            [guess] = await default.guess(deck, [Cue(phrase)])
            exact = infer(shipped_lexicon(deck.id), deck.language, phrase, vector).probabilities
            same.append(guess.pick(deck.card_ids, Random(0)) == deck.card_ids[exact.argmax()])
    for kind, taken in seconds.items():
        ratio = median(seconds["stock"]) / median(taken)
        print(f"{kind:7} median {median(taken) * 1000:8.3f} ms  {ratio:7.1f}x")
    print(f"Same top card as from the stock vector: {sum(same)} of {len(same)}")
    from_a_cold_start(phrases[0])


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 100))
