"""A row for each pick and teammate, for analysis elsewhere."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path

from matchme.decks import load_deck
from matchme.tables.picklog import (
    HAND_SEPARATOR,
    Row,
    guard_cell,
    is_json_lines,
    replacing,
    write_rows,
)
from matchme_eval.asking import Answers
from matchme_eval.marks import choices, mark, splits
from matchme_eval.picks import Log

_COLUMNS = (
    *("log", "line", "deck", "word", "topic", "pick", "hand", "weight", "player"),
    *("teammate", "teammate_pick", "agreement", "probability", "source"),
)


def write_pick_rows(
    path: Path, logs: Sequence[Log], answers: Sequence[Mapping[str, Answers]]
) -> None:
    as_json = is_json_lines(path)
    rows = (
        row if as_json else _with_inert_player(row)
        for log, by_spec in zip(logs, answers, strict=True)
        for spec, given in by_spec.items()
        for row in _rows(log, spec, given)
    )
    with replacing(path) as file:
        write_rows(file, _COLUMNS, rows, as_json)


def _with_inert_player(row: Row) -> Row:
    """An id must not run as a formula. A plain number is left as it is, to join on."""
    player = str(row["player"])
    return row if player[:1].isalnum() else {**row, "player": guard_cell(player)}


def _rows(log: Log, spec: str, answers: Answers) -> Iterator[Row]:
    picks, marks = log.picks, mark(log.picks, answers.spreads)
    for block, split in splits(picks, answers.spreads):
        for row, played in enumerate((choices(split) > 0).tolist(), block.start):
            clue = picks.clue.at(row)
            cards = load_deck(clue.deck).card_ids
            values = (
                *(log.name, int(picks.line[row]), *clue, cards[picks.card[row]]),
                HAND_SEPARATOR.join(picks.hand.at(row)[1]),
                *(float(picks.weight[row]), picks.player.at(row), spec),
                HAND_SEPARATOR.join(compress(cards, played)),
                *(_rounded(marks.agreement[row]), _rounded(marks.probability[row])),
                answers.sources[answers.question[row]],
            )
            yield dict(zip(_COLUMNS, values, strict=True))


def _rounded(mark: float) -> float | None:
    return None if math.isnan(mark) else round(float(mark), 6)
