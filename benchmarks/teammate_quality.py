"""How `default` agrees with people, also on words that it has never seen.

uv run --dev python benchmarks/teammate_quality.py LOG...
"""

import csv
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

from matchme.languages import shipped_languages
from matchme.teammates.default import DefaultTeammate
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon.index import language_of
from matchme_embeddings.lexicon.lexicon import shipped_lexicon
from matchme_embeddings.training.fitting import fit
from matchme_embeddings.training.labels import read_categories, read_entries
from matchme_eval import evaluate


def words_of(paths, deck):
    words = set()
    for path in paths:
        with path.open(encoding="utf-8") as log:
            words.update(row["word"] for row in csv.DictReader(log) if row["deck"] == deck)
    return words


def never_having_seen(paths):
    """Lexicons fitted anew, without the logs' words or any form of them in any language."""

    @cache
    def lexicon(deck):
        index = shipped_lexicon(deck).index
        hidden = {
            row
            for word in words_of(paths, deck)
            for language in shipped_languages().values()
            for row in index.rows_of_forms(word, language)
        }
        entries = [
            entry
            for entry in read_entries(deck)
            if hidden.isdisjoint(index.rows_of_forms(entry.word, language_of(entry.language)))
        ]
        return fit(deck, entries, read_categories())

    return lexicon


if __name__ == "__main__":
    logs = [Path(name) for name in sys.argv[1:]] or sys.exit(__doc__)
    with closing(Encoder()) as encoder:
        encoder.encode(["ready"]).result()
        unseen = DefaultTeammate(encoder, never_having_seen(logs))
        print(evaluate(logs, {"default": "default", "unseen": unseen}))
