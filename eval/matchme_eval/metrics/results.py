"""What a run finds. The terminal tables, the JSON and the HTML report all show these."""

import json
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from matchme_eval.metrics.estimates import Estimate, Figure


@dataclass(frozen=True)
class Standing:
    """The figures are None for a teammate that answered nothing itself."""

    teammate: str
    agreement: Estimate | None
    share_of_ceiling: Estimate | None


@dataclass(frozen=True)
class Bin:
    confidence: float
    agreement: float
    share_of_picks: float


@dataclass(frozen=True)
class Miss:
    deck: str
    word: str
    teammate_card: str | None
    """None for a tie."""
    people_card: str
    agreement: float
    ceiling: float


@dataclass(frozen=True)
class Cost:
    """Here a pick is one of the teammate's own: a question that many rows share is asked once."""

    asked: int
    fallbacks: int
    fallback_reasons: dict[str, int]
    unscored_picks: int
    """The people's picks that met a fallback."""
    fitted_picks: int
    """The people's picks that are left out because the teammate was fitted on them."""
    sources: dict[str, int]
    free: int
    """An LLM's answers that cost no tokens, as those from its cache do."""
    tokens: int
    seconds: float
    tokens_per_pick: float
    seconds_per_pick: float


@dataclass(frozen=True)
class Score(Standing):
    top3: Estimate | None
    log_loss: Estimate | None
    js_distance: Estimate | None
    total_variation: Estimate | None
    calibration_error: float | None
    calibration: list[Bin]
    cost: Cost
    worst_misses: list[Miss]
    confusion: dict[str, dict[str, dict[str, float]]]
    """Deck, the person's card, the teammate's card: how many words' worth of picks."""


@dataclass(frozen=True)
class Difference:
    """The first teammate less the second, on the picks that both answered."""

    teammate: str
    versus: str
    agreement: Estimate | None
    log_loss: Estimate | None
    js_distance: Estimate | None


@dataclass(frozen=True)
class Slice:
    by: str
    name: str
    words: int
    picks: int
    ceiling: Estimate | None
    teammates: list[Standing]


@dataclass(frozen=True)
class LogResult:
    log: str
    decks: list[str]
    languages: list[str]
    words: int
    picks: int
    players: int
    ceiling: Estimate | None
    ceiling_reliable: bool
    held_out_ceiling: Estimate | None
    two_people: Estimate | None
    best_single_card: Estimate | None
    chance: Estimate | None
    teammates: list[Score]
    differences: list[Difference]
    slices: list[Slice]


@dataclass(frozen=True)
class Mean:
    """Each log counts equally."""

    name: str
    logs: list[str]
    ceiling: Estimate | None
    teammates: list[Standing]
    differences: list[Difference]


def as_json(result: object, **more: object) -> str:
    return json.dumps(_plain(result) | _plain(more), indent=2, allow_nan=False, default=str)


def _plain(value: object) -> Any:
    """An estimate `x` becomes the number `x` and the pair `x_interval`."""
    if is_dataclass(value):
        plain: dict[str, object] = {}
        for field in (field for field in fields(value) if field.repr):
            item = getattr(value, field.name)
            if isinstance(item, Figure):
                plain |= {field.name: item.value, f"{field.name}_interval": item.interval}
            else:
                plain[field.name] = item
        return _plain(plain)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return round(value, 8) if isinstance(value, float) else value
