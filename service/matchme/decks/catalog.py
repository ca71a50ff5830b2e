"""Finding a deck by its name."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from matchme.decks.folder import DECK_FILE, SHIPPED, read_deck
from matchme.game.cards import Deck
from matchme.game.errors import InvalidDeck, UnknownDeck
from matchme.game.text import fold
from matchme.languages import DEFAULT_LANGUAGE, language_named


class Catalog:
    """The shipped decks and the operator's own. A name never opens a path: anyone may ask."""

    def __init__(self, own: Iterable[str | Path] = ()) -> None:
        self._folders = {file.parent.name: file.parent for file in _shipped_files()}
        self._decks: dict[tuple[str, str], Deck] = {}
        for folder in own:
            self.add(folder)

    @property
    def ids(self) -> list[str]:
        return list(self._folders)

    def add(self, name_or_folder: str | Path) -> str:
        """Takes what the operator gave as `--deck`, and returns that deck's id."""
        if isinstance(name_or_folder, str) and (known := self._id_of(name_or_folder)):
            return known
        path = Path(name_or_folder).expanduser().resolve()
        folder = path.parent if path.name == DECK_FILE else path
        if not folder.is_dir():
            raise self._unknown(str(name_or_folder), ", or give a deck's folder")
        deck = _read(folder, DEFAULT_LANGUAGE)
        if self._folders.setdefault(deck.id, folder) != folder:
            raise InvalidDeck(f"{folder}: another deck has the id {deck.id!r}. Set a new `id`.")
        self._decks.setdefault((deck.id, DEFAULT_LANGUAGE), deck)
        return deck.id

    def deck(self, name: str, language: str = DEFAULT_LANGUAGE) -> Deck:
        """The deck with this id, or this name as people type it: "Colour", "shapes"."""
        if deck := self._decks.get((name, language)):
            return deck
        deck_id, language = self._id_of(name), language_named(language).id
        if deck_id is None:
            raise self._unknown(name)
        if (deck_id, language) not in self._decks:
            self._decks[deck_id, language] = _read(self._folders[deck_id], language)
        return self._decks[deck_id, language]

    def decks(self, language: str = DEFAULT_LANGUAGE) -> list[Deck]:
        return [self.deck(deck_id, language) for deck_id in self._folders]

    def _id_of(self, name: str) -> str | None:
        typed = fold(name)
        for spelling in (typed, typed.removesuffix("s")):
            if spelling in self._folders:
                return spelling
        shipped = (self.deck(file.parent.name) for file in _shipped_files())
        return next((deck.id for deck in shipped if deck.noun == typed.removesuffix("s")), None)

    def _unknown(self, name: str, advice: str = "") -> UnknownDeck:
        choices = " or ".join(self._folders)
        return UnknownDeck(
            f"There is no deck {name[:80]!r}. Choose {choices}{advice}.", decks=self.ids
        )


def load_deck(name_or_folder: str | Path, language: str = DEFAULT_LANGUAGE) -> Deck:
    """A shipped deck, or the one in a folder. For a name from a visitor, use a `Catalog`."""
    catalog = Catalog()
    return catalog.deck(catalog.add(name_or_folder), language)


def _read(folder: Path, language: str) -> Deck:
    if folder.parent == SHIPPED:
        return _read_shipped(folder, language)
    return read_deck(folder, language_named(language))


@cache
def _read_shipped(folder: Path, language: str) -> Deck:
    return read_deck(folder, language_named(language))


@cache
def _shipped_files() -> list[Path]:
    return sorted(SHIPPED.glob(f"*/{DECK_FILE}"))
