"""From a log's rows to picks: every cell is understood, or its row is named as a fault."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from matchme.game.errors import Invalid
from matchme.tables.picklog import COLUMNS, HAND_SEPARATOR, REQUIRED_COLUMNS, unguard_cell
from matchme_eval.errors import BadLog, BadSettings
from matchme_eval.logs.cells import CellParser, parse_keyed, parse_level, parse_weight
from matchme_eval.logs.picks import Column, Ints, Log, Mask, Picks, Prompt, word_of
from matchme_eval.logs.sources import FAULTS_SHOWN, Cells, Source, file_source

T = TypeVar("T", bound=Hashable)

_PARSED = ("deck", "language", "word", "topic", "pick", "hand", "weight", "player", "keyed")
_KNOWN = {*COLUMNS, "keyed", "time", "origin", "survey", "participant", "seconds"}
_BATCH = 512
"""Rows are parsed a column at a time. Larger batches keep the garbage collector busy."""
_SEVERAL = 2


class _ColumnBuilder(dict[Any, int], Generic[T]):
    """Maps raw cells to a code, parsing each distinct one once. A fault's code is negative."""

    def __init__(self, parse: Callable[[Any], T]) -> None:
        self._parse = parse
        self._codes: dict[T, int] = {}
        self._batches: list[Ints] = []
        self.parsed: list[T] = []
        self.problems: list[str] = []

    def __missing__(self, raw: Hashable) -> int:
        try:
            value = self._parse(raw)
        except Invalid as problem:
            self.problems.append(str(problem))
            code = -len(self.problems)
        else:
            code = self._codes.setdefault(value, len(self.parsed))
            if code == len(self.parsed):
                self.parsed.append(value)
        self[raw] = code
        return code

    def extend(self, cells: Iterable[Hashable]) -> Ints:
        self._batches.append(np.fromiter(map(self.__getitem__, cells), np.int32))
        return self._batches[-1]

    def column(self) -> Column[T]:
        return Column(self.parsed, np.concatenate(self._batches))

    def array(self) -> np.ndarray:
        return np.asarray(np.array(self.parsed)[self.column().codes])


class _PicksBuilder:
    def __init__(self, parser: CellParser, columns: Sequence[str]) -> None:
        self._parser = parser
        self._lines: list[Ints] = []
        self._prompts = _ColumnBuilder(self._prompt)
        self._cards = _ColumnBuilder(lambda cells: parser.card(*cells))
        self._hands = _ColumnBuilder(lambda cells: parser.hand(*cells))
        self._weights = _ColumnBuilder(lambda cell: parse_weight(cell, self._source.delimiter))
        self._players, self._keyed = _ColumnBuilder(str.strip), _ColumnBuilder(parse_keyed)
        self._columns = {
            name: _ColumnBuilder(parse_level if name == "level" else str.strip) for name in columns
        }

    def read(self, source: Source, required: Sequence[str]) -> int:
        """The number of rows."""
        self._source, count = source, 0
        # The same text can mean something else in another kind of file.
        self._prompts.clear()
        self._weights.clear()
        rows = source.rows([*_PARSED, *self._columns], required)
        while len(source.faults) <= FAULTS_SHOWN and (batch := list(islice(rows, _BATCH))):
            self._add(batch)
            count += len(batch)
        source.raise_faults()
        return count

    def _add(self, batch: Sequence[Cells]) -> None:
        lines, rows = zip(*batch, strict=True)
        deck, language, word, topic, pick, hand, *rest = zip(*rows, strict=True)
        cells = [
            zip(deck, language, word, topic, strict=True),
            zip(deck, language, pick, strict=True),
            zip(deck, language, hand, strict=True),
            *rest,
        ]
        builders: list[_ColumnBuilder[Any]] = [self._prompts, self._cards, self._hands]
        builders += [self._weights, self._players, self._keyed, *self._columns.values()]
        codes = np.array([b.extend(column) for b, column in zip(builders, cells, strict=True)])
        self._lines.append(np.array(lines, np.int32))
        for row in np.flatnonzero((codes < 0).any(0)):
            at = int((codes[:, row] < 0).argmax())
            self._source.faults.append((lines[row], builders[at].problems[-codes[at, row] - 1]))

    def _prompt(self, cells: tuple[str, str, str, str]) -> Prompt:
        deck, language, word, topic = cells
        if self._source.guarded:
            word, topic = unguard_cell(word), unguard_cell(topic)
        return self._parser.prompt(deck, language, word, topic)

    def picks(self, counts: Sequence[int]) -> Picks:
        hand, prompt = self._hands.column(), self._prompts.column()
        decks = {name: self._parser.catalog.deck(name) for name in {h.deck for h in hand.values}}
        holds = np.zeros((len(hand.values), max(len(deck.cards) for deck in decks.values())), bool)
        for row, (deck, cards, _) in zip(holds, hand.values, strict=True):
            row[[*map(decks[deck].card_ids.index, cards)]] = True
        return Picks(
            decks=dict(sorted(decks.items())),
            source=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
            line=np.concatenate(self._lines),
            prompt=prompt,
            word=prompt.map(word_of),
            card=self._cards.array().astype(np.int32),
            hand=hand,
            holds=holds,
            weight=self._weights.array(),
            player=self._players.column(),
            keyless=~self._keyed.array(),
            columns={name: builder.column() for name, builder in self._columns.items()},
        )


def read_logs(
    sources: Mapping[str, Path | Source], parser: CellParser, by: Sequence[str] = ()
) -> list[Log]:
    """`by` names further columns to keep, each of which some log must have."""
    logs, found = [], set()
    for name, given in sources.items():
        path, source = (given, file_source(given)) if isinstance(given, Path) else (None, given)
        picks, warnings = read_sources([source], parser, by)
        logs.append(Log(name, path, picks, warnings, source.sha256))
        found |= source.columns
    check_columns(by, found)
    return logs


def check_columns(by: Sequence[str], found: set[str]) -> None:
    if absent := [name for name in by if name not in {*found, "deck", "language"}]:
        raise BadSettings(
            f"There is no column {absent[0][:40]!r} to slice by. "
            f"The columns are {', '.join(sorted(found))[:400]}."
        )


def named_paths(paths: Sequence[Path]) -> dict[str, Path]:
    """Each file once, named by its stem, or by its whole path where two would clash."""
    distinct = {path.resolve(): path for path in paths}.values()
    stems = [path.stem for path in distinct]
    return {path.stem if stems.count(path.stem) == 1 else str(path): path for path in distinct}


def read_picks(paths: Sequence[Path], parser: CellParser | None = None) -> tuple[Picks, list[str]]:
    """The files' picks as one, and any warnings. A `BadLog` names each bad row by file and line."""
    return read_sources([*map(file_source, named_paths(paths).values())], parser or CellParser())


def read_sources(
    sources: Sequence[Source],
    parser: CellParser,
    columns: Sequence[str] = (),
    required: Sequence[str] = REQUIRED_COLUMNS,
) -> tuple[Picks, list[str]]:
    """The picks keep `columns`."""
    builder = _PicksBuilder(parser, [*dict.fromkeys(["level", "game", *columns])])
    required = [name for name in required if name != "deck" or not parser.only_deck]
    counts = [builder.read(source, required) for source in sources]
    names = ", ".join(source.name for source in sources)
    if not sum(counts):
        raise BadLog(f"There are no picks in {names}.")
    picks = builder.picks(counts)
    _check_hands(picks, sources)
    warnings = [
        f"{source.name}: a pick log has no use for the columns {', '.join(sorted(unused))[:200]}."
        for source in sources
        if (unused := source.columns - {*_KNOWN, *columns})
    ]
    if (blank := picks.prompt.test(lambda prompt: not prompt.text)).any():
        warnings.append(f"{names}: {blank.sum():,} picks are left out, as their word is invisible.")
        if not len(picks := picks.where(~blank)):
            raise BadLog(warnings[-1])
    return picks, warnings + [f"{names}: {warning}" for warning in _cards_never_picked(picks)]


def _check_hands(picks: Picks, sources: Sequence[Source]) -> None:
    outside: Mask = ~picks.holds[picks.hand.codes, picks.card]
    for row in np.flatnonzero(outside)[: FAULTS_SHOWN + 1]:
        card = picks.prompt.at(row).deck.card_ids[picks.card[row]]
        source = sources[picks.source[row]]
        source.faults.append((picks.line[row], f"The pick, {card}, is not in the hand."))
    for source in sources:
        source.raise_faults()


def _cards_never_picked(picks: Picks) -> Iterator[str]:
    """A study that offered fewer cards would be scored as if people had refused the rest."""
    assumed = picks.where(picks.hand.test(lambda hand: not hand.stated))
    votes = assumed.tally(assumed.deck.codes, len(assumed.deck.values), assumed.weight)
    for deck, counts in zip(assumed.deck.values, votes, strict=True):
        cards = picks.decks[deck].card_ids
        picked = [card for card, count in zip(cards, counts, strict=False) if count]
        if picked and len(never := [card for card in cards if card not in picked]) >= _SEVERAL:
            yield (
                f"{len(never)} of the {len(cards)} {deck} cards never occur ({', '.join(never)}), "
                "yet picks with no hand are scored on the whole deck. If people were offered "
                f"fewer cards, list them in a hand column, joined by {HAND_SEPARATOR}, "
                f"or with --hand {','.join(picked)}"
            )
