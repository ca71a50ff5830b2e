"""From a log's rows to picks: every cell is understood, or its row is named as a fault."""

import math
import re
from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from matchme.decks import Catalog
from matchme.game.cards import Deck
from matchme.game.errors import Invalid
from matchme.game.text import clean_text
from matchme.tables.picklog import HAND_SEPARATOR
from matchme_eval.errors import BadLog
from matchme_eval.hashes import sha256_of
from matchme_eval.logfile import LogFile
from matchme_eval.picks import Clue, Column, Log, Picks

T = TypeVar("T", bound=Hashable)
_MAX_WEIGHT = 1e9


class _ColumnBuilder(dict[Any, int], Generic[T]):
    """Maps raw text to a code, parsing each distinct text once."""

    def __init__(self, parse: Callable[[Any], T]) -> None:
        self._parse = parse
        self._places: dict[T, int] = {}
        self.parsed: list[T] = []

    def __missing__(self, raw: Hashable) -> int:
        value = self._parse(raw)
        code = self[raw] = self._places.setdefault(value, len(self.parsed))
        if code == len(self.parsed):
            self.parsed.append(value)
        return code


def read_logs(paths: Sequence[Path]) -> list[Log]:
    """A log is named by its file, or by its whole path where two would clash."""
    stems, logs = [path.stem for path in _each_once(paths)], []
    for path in _each_once(paths):
        name = path.stem if stems.count(path.stem) == 1 else str(path)
        logs.append(Log(name, path, *read_picks([path]), sha256_of([path])))
    return logs


def read_picks(paths: Sequence[Path]) -> tuple[Picks, list[str]]:
    """The files' picks as one, and any warnings. A `BadLog` names each bad row by file and line."""
    clues, hands = _ColumnBuilder(_clue), _ColumnBuilder(_hand)
    players, languages = _ColumnBuilder(str.strip), _ColumnBuilder(_label)
    levels = _ColumnBuilder(_label)
    place_of, weight_of = cache(_place), cache(_weight)
    numbers, weights, warnings = array("i"), array("d"), []
    for file in map(LogFile, _each_once(paths)):
        for line, (deck, word, pick, hand, weight, player, language, _, _, topic, level) in file:
            try:
                clue, (card, card_id) = clues[deck, word, topic], place_of(deck, pick)
                held = hands[deck, hand]
                if card_id not in hands.parsed[held][1]:
                    raise BadLog(f"The pick, {card_id}, is not in the hand.")
                row = (line, clue, card, held, players[player], languages[language], levels[level])
                weights.append(weight_of(weight, file.delimiter))
                numbers.extend(row)
            except Invalid as problem:
                file.fault(line, problem)
        if ignored := ", ".join(sorted(file.ignored_columns)):
            warnings.append(f"{file.path}: a pick log has no use for the columns {ignored[:200]}.")
    if not weights:
        raise BadLog(f"There are no picks in {', '.join(map(str, paths))}.")
    column = np.frombuffer(numbers, np.int32).reshape(len(weights), -1).T.copy()
    picks = Picks(
        line=column[0],
        clue=Column(clues.parsed, column[1]),
        card=column[2],
        hand=Column(hands.parsed, column[3]),
        weight=np.array(weights),
        player=Column(players.parsed, column[4]),
        language=Column(languages.parsed, column[5]),
        level=Column(levels.parsed, column[6]),
    )
    return picks, warnings


def _each_once(paths: Sequence[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


@cache
def _deck(name: str) -> Deck:
    if not name.strip():
        raise BadLog("The deck is empty.")
    return Catalog().deck(name)


def _clue(cells: tuple[str, str, str]) -> Clue:
    deck, word, topic = cells
    return Clue(
        _deck(deck).id, clean_text(word), clean_text(topic, "topic") if topic.strip() else None
    )


def _place(deck: str, pick: str) -> tuple[int, str]:
    if not pick.strip():
        raise BadLog("The pick is empty.")
    card = _deck(deck).card(pick).id
    return _deck(deck).card_ids.index(card), card


def _hand(cells: tuple[str, str]) -> tuple[str, tuple[str, ...]]:
    deck, names = _deck(cells[0]), filter(str.strip, cells[1].split(HAND_SEPARATOR))
    return deck.id, deck.hand(names) or deck.card_ids


def _label(cell: str) -> str:
    # A data frame with a gap in a column of whole numbers writes them as 2.0.
    return clean_text(cell, "language or level").lower().removesuffix(".0") if cell.strip() else ""


def _weight(cell: str, delimiter: str) -> float:
    text = cell.strip() or "1"
    # Where spreadsheets use semicolons, a point can group thousands.
    marks = ",." if delimiter == ";" else ","
    if parts := re.fullmatch(rf"([1-9]\d{{0,2}})[{marks}](\d{{3}})", text):
        raise BadLog(
            f"The weight {text} could be whole or a fraction. "
            f"Write {parts[1]}{parts[2]} or {parts[1]}.{parts[2]}0."
        )
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 < weight <= _MAX_WEIGHT:
        raise BadLog(f"The weight {text[:20]!r} is not a number above 0 and up to a billion.")
    return weight
