"""How `default` reads the model-labelled test clues in `clues/`, and how much English it knows.

uv run --dev python benchmarks/teammate_clues.py [--no-refit]

Without --no-refit it takes some minutes, to fit lexicons that lack the test's near-copies.
"""

import asyncio
import sys
from collections import defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path
from statistics import mean

from wordfreq import top_n_list

from matchme.decks import load_deck
from matchme.languages import language_named, shipped_languages
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Cue
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon.phrases import stems
from matchme_embeddings.training.fitting import fit
from matchme_embeddings.training.labels import (
    parse_entry,
    read_categories,
    read_entries,
    read_lines,
)

CLUES = Path(__file__).with_name("clues")
NEAR_COPY = 0.75
"""The share of their telling words that two clues have in common."""
FILLERS = stems(" ".join([*language_named("en").fillers, "is it that what you your with"]))


def read_clues(name, deck):
    lines = read_lines(CLUES / f"{name}.txt")
    return [parse_entry(line, deck.card_ids, topic=kind) for _, kind, line in lines]


@cache
def without_near_copies(deck):
    tests = [stems(c.word) - FILLERS for c in read_clues(f"indirect-{deck}", load_deck(deck))]

    def is_near_copy(entry):
        words = stems(entry.word) - FILLERS
        return any(len(words & test) >= NEAR_COPY * len(words | test) for test in tests)

    entries = read_entries(deck)
    kept = [entry for entry in entries if not is_near_copy(entry)]
    print(f"{deck}: fitting without {len(entries) - len(kept)} near-copies")
    return fit(deck, kept, read_categories())


async def report(title, teammate, deck, clues):
    guesses = await teammate.guess(deck, [Cue(clue.word) for clue in clues])
    right = defaultdict(list)
    for clue, guess in zip(clues, guesses, strict=True):
        best = max(clue.shares, key=lambda share: share[1])[0]
        for group in filter(None, ("all", clue.topic, guess.source)):
            right[group].append(next(iter(guess.within(deck.card_ids))) == best)
    print(f"{title}:", ", ".join(f"{k} {mean(r):.2f} ({len(r)})" for k, r in right.items()))


async def main(encoder):
    default, refitted = DefaultTeammate(encoder), DefaultTeammate(encoder, without_near_copies)
    common = [word for word in top_n_list("en", 20_000) if word.isalpha() and len(word) >= 4]
    for language in ("ja", "zh", "ko", "ru"):
        deck = load_deck("color", language if language in shipped_languages() else "en")
        await report(f"Plain, {language}", default, deck, read_clues(f"plain-{language}", deck))
    deck = load_deck("color")
    await report("Plain phrases, tuned on", default, deck, read_clues("tuning-plain-color", deck))
    for deck in map(load_deck, ("color", "shape")):
        print(f"Common words, {deck.id}: {mean(default.knows(deck, w) for w in common):.3f}")
        clues = read_clues(f"indirect-{deck.id}", deck)
        await report(f"Indirect, {deck.id}, as shipped", default, deck, clues)
        if "--no-refit" not in sys.argv:
            await report(f"Indirect, {deck.id}, never seen", refitted, deck, clues)


if __name__ == "__main__":
    with closing(Encoder()) as encoder:
        encoder.encode(["ready"]).result()
        asyncio.run(main(encoder))
