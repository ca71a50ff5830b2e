"""From a log's rows to picks: every cell is understood, or its row is named as a fault."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from matchme.decks.folder import MAX_CARDS
from matchme.game.errors import Invalid
from matchme.tables.picklog import COLUMNS, HAND_SEPARATOR, REQUIRED_COLUMNS, unguard_cell
from matchme_eval.errors import BadLog, BadSettings
from matchme_eval.logs.cells import CellParser, parse_keyed, parse_level, parse_weight
from matchme_eval.logs.picks import Column, Log, Mask, Picks, Prompt, word_of
from matchme_eval.logs.sources import FAULTS_SHOWN, Source, file_source

T = TypeVar("T", bound=Hashable)

_PARSED = ("deck", "language", "word", "topic", "pick", "hand", "weight", "player", "keyed")
_KNOWN = {*COLUMNS, "keyed", "time", "origin", "survey", "participant"}
_KNOWN |= {"instruction", "position", "seconds", "consented"}
_BATCH = 512
"""Larger batches keep the garbage collector busy."""
_SEVERAL = 2


class _RawColumns:
    """The sources' cells, each distinct text once, so that each is parsed only once."""

    def __init__(
        self, sources: Sequence[Source], names: Sequence[str], required: Sequence[str]
    ) -> None:
        indexes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in names]
        batches = []
        for number, source in enumerate(sources):
            rows = source.rows(names, required)
            while batch := list(islice(rows, _BATCH)):
                lines, cells = zip(*batch, strict=True)
                codes = np.full((2 + len(names), len(batch)), number, np.int32)
                codes[1] = lines
                for at, column in enumerate(zip(*cells, strict=True)):
                    codes[2 + at] = np.fromiter(map(indexes[at].__getitem__, column), np.int32)
                batches.append(codes)
        self._sources = sources
        if not batches:
            self.raise_faults()
            raise BadLog(f"There are no picks in {', '.join(source.name for source in sources)}.")
        self.source, self.line, *columns = np.concatenate(batches, axis=1)
        self._columns = {
            name: Column([*index], codes)
            for name, index, codes in zip(names, indexes, columns, strict=True)
        }
        self._faulty = np.zeros(len(self.line), bool)

    def text(self, name: str) -> Column[str]:
        return self._columns[name].map(str.strip)

    def parsed(self, parse: Callable[..., T], *names: str) -> Column[T]:
        """`parse` takes a row's source and these cells. A row that it refuses gets the code -1."""
        columns, keys = [self._columns[name] for name in names], self.source.astype(np.int64)
        for column in columns:
            keys = keys * len(column.values) + column.codes
        # Numbered as they first occur, so that words keep the log's order.
        _, first_rows, combination = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(first_rows)
        cells: list[Column[Any]] = [Column(self._sources, self.source), *columns]
        values: dict[T, int] = {}
        codes, problems = np.full(len(order), -1, np.int32), {}
        rows = zip(*(column[first_rows[order]].to_list() for column in cells), strict=True)
        for at, row in zip(order.tolist(), rows, strict=True):
            try:
                codes[at] = values.setdefault(parse(*row), len(values))
            except Invalid as problem:
                problems[at] = str(problem)
        self.refuse(codes[combination] < 0, lambda row: problems[combination[row]])
        return Column([*values], codes[combination])

    def refuse(self, rows: Mask, problem: Callable[[int], str]) -> None:
        """A row is named for its first fault alone."""
        for row in np.flatnonzero(rows & ~self._faulty)[: FAULTS_SHOWN + 1].tolist():
            self._sources[self.source[row]].faults.append((self.line[row], problem(row)))
        self._faulty |= rows

    def raise_faults(self) -> None:
        for source in self._sources:
            source.raise_faults()


def _picks(raw: _RawColumns, parser: CellParser, kept: Sequence[str]) -> Picks:
    def prompt_in(source: Source, deck: str, language: str, *typed: str) -> Prompt:
        return parser.prompt(
            deck, language, *(map(unguard_cell, typed) if source.delimiter else typed)
        )

    prompt = raw.parsed(prompt_in, "deck", "language", "word", "topic")
    card = raw.parsed(lambda _, *cells: parser.card(*cells), "deck", "language", "pick")
    hand = raw.parsed(lambda _, *cells: parser.hand(*cells), "deck", "language", "hand")
    weight = raw.parsed(lambda source, cell: parse_weight(cell, source.delimiter), "weight")
    keyed = raw.parsed(lambda _, cell: parse_keyed(cell), "keyed")
    level = raw.parsed(lambda _, cell: parse_level(cell), "level")

    decks = {name: parser.catalog.deck(name) for name in sorted({h.deck for h in hand.values})}
    holds = np.zeros((len(hand.values) + 1, MAX_CARDS), bool)
    for row, (deck, cards, _) in zip(holds, hand.values, strict=False):
        row[[*map(decks[deck].card_ids.index, cards)]] = True
    index = np.array([*card.values, 0], np.int32)[card.codes]
    raw.refuse(
        ~holds[hand.codes, index],
        lambda row: f"The pick, {prompt.at(row).deck.card_ids[index[row]]}, is not in the hand.",
    )
    raw.raise_faults()
    return Picks(
        decks=decks,
        source=raw.source.copy(),
        line=raw.line.copy(),
        prompt=prompt,
        word=prompt.map(word_of),
        card=index,
        hand=hand,
        holds=holds[:-1, : max(len(deck.cards) for deck in decks.values())].copy(),
        weight=np.array(weight.values)[weight.codes],
        player=raw.text("player"),
        keyless=~keyed.test(bool),
        columns={name: level if name == "level" else raw.text(name) for name in kept},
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
    kept = [*dict.fromkeys(["level", "game", *columns])]
    required = [name for name in required if name != "deck" or not parser.only_deck]
    picks = _picks(
        _RawColumns(sources, [*dict.fromkeys([*_PARSED, *kept])], required), parser, kept
    )
    names = ", ".join(source.name for source in sources)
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


def _cards_never_picked(picks: Picks) -> Iterator[str]:
    """A study that offered fewer cards would be scored as if people had refused the rest."""
    assumed = picks.where(picks.hand.test(lambda hand: not hand.stated))
    tally = assumed.tally(assumed.deck.codes, len(assumed.deck.values), assumed.weight)
    for deck, counts in zip(assumed.deck.values, tally, strict=True):
        cards = picks.decks[deck].card_ids
        picked = [card for card, votes in zip(cards, counts, strict=False) if votes]
        if picked and len(never := [card for card in cards if card not in picked]) >= _SEVERAL:
            yield (
                f"{len(never)} of the {len(cards)} {deck} cards never occur ({', '.join(never)}), "
                "yet picks with no hand are scored on the whole deck. If people were offered "
                f"fewer cards, list them in a hand column, joined by {HAND_SEPARATOR}, "
                f"or with --hand {','.join(picked)}"
            )
