"""The shipped decks in English, and a third one that is only a folder of data."""

from pathlib import Path

from matchme.decks import load_deck

COLOR = load_deck("color")
SHAPE = load_deck("shape")
DECKS = {deck.id: deck for deck in (COLOR, SHAPE)}

SODA_FOLDER = Path(__file__).with_name("soda")
SODA = load_deck(SODA_FOLDER)
