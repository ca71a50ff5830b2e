"""A run as one HTML page that needs no network and no script."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from matchme.decks import Catalog, load_deck
from matchme.game.cards import Card
from matchme.tables.picklog import replacing
from matchme_eval import tables
from matchme_eval.results import Run, Standing


@dataclass(frozen=True)
class _Confusion:
    cards: list[Card]
    shares: list[list[float]]
    """A row for each card that people played: how the teammate's cards divide."""


def write_report(path: Path, run: Run) -> None:
    pages = Environment(
        loader=PackageLoader("matchme_eval"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals.update(
        tables=tables,
        decks={deck.id: deck for deck in Catalog().decks()},
        ranked=_ranked,
        confusion=_confusion,
    )
    pictures = {
        f"{deck.id}-{card.id}": quote(card.picture)
        for deck in Catalog().decks()
        for card in deck.cards
        if any(deck.id in log.decks for log in run.logs)
    }
    page = pages.get_template("report.html").render(
        run=run, pictures=pictures, record=json.dumps(run.record, indent=2)
    )
    with replacing(path) as file:
        file.write(page)


def _ranked(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda s: -s.share_of_ceiling.value if s.share_of_ceiling else 1)


def _confusion(deck: str, counts: dict[str, dict[str, float]]) -> _Confusion:
    played = {*counts, *(card for row in counts.values() for card in row)}
    cards = [card for card in load_deck(deck).cards if card.id in played]
    rows = [counts.get(card.id, {}) for card in cards]
    shares = [
        [row.get(card.id, 0) / sum(row.values()) for card in cards] if row else [] for row in rows
    ]
    return _Confusion(cards, shares)
