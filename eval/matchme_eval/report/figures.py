"""The report's figures, and the same as files that stand alone."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from rich.cells import cell_len

from matchme.game.cards import Card, Deck
from matchme_eval.benchmark.running import Results
from matchme_eval.metrics.results import Standing
from matchme_eval.report import tables
from matchme_eval.report.formats import printable

if TYPE_CHECKING:
    from jinja2 import Environment

FIGURE_FILES = [
    f"{kind}*.{suffix}"
    for kind in ("leaderboard", "confusion-", "calibration-")
    for suffix in ("svg", "png")
]
_PNG_ZOOM = 3
_LONGEST_NAME_PART = 40
_LETTER_WIDTH = 7.5


@dataclass(frozen=True)
class _Confusion:
    cards: list[Card]
    probabilities: list[list[float]]
    """A row for each card: how the teammate's cards divide when people played it, if they did."""


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("matchme_eval.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tables=tables, ranked=_ranked, confusion=_confusion)
    environment.filters.update(data_url=_data_url, text_width=_text_width, printable=printable)
    return environment


def figure_files(run: Results) -> dict[str, bytes]:
    from resvg_py import svg_to_bytes

    files: dict[str, bytes] = {}
    for parts, svg in _figures(run):
        name = "-".join(re.sub(r"\W+", "_", p).strip("_")[:_LONGEST_NAME_PART] for p in parts)
        stem = name = name.lower()
        while f"{stem}.svg" in files:
            stem = f"{name}-{len(files) // 2}" if stem == name else f"{stem}_"
        files[f"{stem}.svg"] = svg.encode()
        files[f"{stem}.png"] = bytes(svg_to_bytes(svg_string=svg, zoom=_PNG_ZOOM))
    return files


def _figures(run: Results) -> Iterator[tuple[list[str], str]]:
    """The parts of each one's name, and its SVG."""
    draw = vars(templates().get_template("figures.svg").module)
    for at, mean in enumerate(run.means):
        yield ["leaderboard", mean.name] if at else ["leaderboard"], draw["leaderboard"](mean)
    for log in run.logs:
        for score in (score for score in log.teammates if score.agreement):
            yield ["calibration", log.log, score.teammate], draw["calibration"](score)
            for deck, counts in score.confusion.items():
                if counts:
                    svg = draw["matrix"](run.decks[deck], counts, score.teammate)
                    yield ["confusion", log.log, score.teammate, deck], svg


def _ranked(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda s: -s.share_of_ceiling.value if s.share_of_ceiling else 1)


def _confusion(deck: Deck, counts: dict[str, dict[str, float]]) -> _Confusion:
    played = {*counts, *(card for row in counts.values() for card in row)}
    cards = [card for card in deck.cards if card.id in played]
    rows = [counts.get(card.id, {}) for card in cards]
    return _Confusion(
        cards,
        [[row.get(c.id, 0) / sum(row.values()) for c in cards] if row else [] for row in rows],
    )


def _data_url(card: Card) -> str:
    return f"data:image/svg+xml;base64,{b64encode(card.picture.encode()).decode()}"


def _text_width(texts: list[str]) -> int:
    """Room enough for the longest, at the figures' font size."""
    return round(_LETTER_WIDTH * max(map(cell_len, texts)))
