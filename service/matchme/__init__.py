"""Match Me!, the co-operative card game, with AI teammates.

>>> import matchme
>>> matchme.pick("banana").card
'yellow'
"""

from importlib import import_module

TYPE_CHECKING = False  # Even `typing` takes longer to import than all of this package.
if TYPE_CHECKING:
    from matchme.decks import load_deck
    from matchme.game.cards import Deck
    from matchme.game.errors import Refusal
    from matchme.library.asking import clues, pick, pick_all
    from matchme.library.playing import SoloGame
    from matchme.library.teammates import close
    from matchme.teammates.interface import Clue, Cue, Guess, Teammate
    from matchme.teammates.suggestions import Suggestion

    __version__: str

__all__ = [
    "Clue",
    "Cue",
    "Deck",
    "Guess",
    "Refusal",
    "SoloGame",
    "Suggestion",
    "Teammate",
    "close",
    "clues",
    "load_deck",
    "pick",
    "pick_all",
]

_HOMES = {
    "decks": ["load_deck"],
    "game.cards": ["Deck"],
    "game.errors": ["Refusal"],
    "library.asking": ["clues", "pick", "pick_all"],
    "library.playing": ["SoloGame"],
    "library.teammates": ["close"],
    "teammates.interface": ["Clue", "Cue", "Guess", "Teammate"],
    "teammates.suggestions": ["Suggestion"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Each name is imported when it is first used."""
        if name == "__version__":
            return import_module("importlib.metadata").version("matchme")
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"matchme.{home}"), name)
        raise AttributeError(f"module 'matchme' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
