"""The decks that can be played. Each is a folder of data, here or anywhere else."""

from matchme.decks.catalog import Catalog, load_deck

__all__ = ["Catalog", "load_deck"]
