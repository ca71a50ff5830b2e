"""File the labels in order and rebuild the lexicons: `python -m matchme_embeddings.fit [DECK]`."""

import sys

from matchme_embeddings.lexicon import archive
from matchme_embeddings.lexicon.lexicon import FITTED
from matchme_embeddings.similarity import INSTALL_TORCH
from matchme_embeddings.training.filing import refile
from matchme_embeddings.training.labels import (
    LabelError,
    labelled_decks,
    read_categories,
    read_entries,
)


def main() -> None:
    try:
        from matchme_embeddings.training.fitting import fit
    except ImportError:
        sys.exit(f"Fitting {INSTALL_TORCH}")
    decks = sys.argv[1:] or labelled_decks()
    try:
        categories = read_categories()
        for deck in decks:
            refile(deck, read_entries(deck))
    except (LabelError, OSError) as error:
        sys.exit(str(error))
    for deck in decks:
        entries = read_entries(deck)
        lexicon = fit(deck, entries, categories)
        archive.save(lexicon, FITTED / f"{deck}.npz")
        print(f"{deck}: {len(entries)} entries, {len(lexicon.words)} words")


if __name__ == "__main__":
    main()
