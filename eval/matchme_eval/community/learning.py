"""`fit`: a community's teammate, and what it gains on picks that it has not seen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from matchme.game.cards import Deck
from matchme.teammates.community import Community
from matchme_eval.benchmark.asking import FailureWatch, Tracker, ask
from matchme_eval.benchmark.lineup import started_lineup
from matchme_eval.community.fitted_picks import remember_picks
from matchme_eval.community.fitting import KEYLESS_PLAYERS, fit_tastes
from matchme_eval.logs.cells import CellParser
from matchme_eval.logs.picks import Column, Floats, Ints, Mask, Picks, Prompt, group_by
from matchme_eval.logs.reading import named_paths, read_sources
from matchme_eval.logs.sources import Source, file_source
from matchme_eval.metrics.baselines import Ceiling, ceiling_is_reliable
from matchme_eval.metrics.estimates import POSITIVE, UNBOUNDED, Estimate, mean_of, over_words
from matchme_eval.metrics.marks import looked_up, mark
from matchme_eval.metrics.scoring import standing

_EARLY_EXPORT = {"deck", "word", "pick", "hand", "player", "game", "turn", "topic", "level"}
_SERVERS_PLAYER_ID = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True)
class HeldOut:
    """Fitted on one half and scored on the other, both ways round."""

    deck: str
    held_out: str
    default_agreement: Estimate | None
    fitted_agreement: Estimate | None
    gain: Estimate | None
    default_share_of_ceiling: Estimate | None
    fitted_share_of_ceiling: Estimate | None
    default_log_loss: Estimate | None
    fitted_log_loss: Estimate | None


@dataclass(frozen=True)
class Fit:
    warnings: list[str]
    picks: int
    words: int
    players: int
    checks: list[HeldOut]


async def learn(
    paths: Sequence[Path], parser: CellParser, track: Tracker, seed: int
) -> tuple[Community, Fit]:
    sources = [*map(file_source, named_paths(paths).values())]
    picks, warnings = read_sources(sources, parser)
    if (unproven := _maybe_keyless(picks, sources)).any():
        picks = replace(picks, keyless=picks.keyless | unproven)
        warnings.append(
            "An export with no keyed column does not say who had a player_key, so players of a "
            "single game are taken to have had none. Export again to count them in full."
        )
    async with started_lineup({"default": "default"}) as lineup:
        progress = partial(track, "default")
        answers = await ask(lineup.roster.default, picks, FailureWatch("default"), progress)
        warnings += lineup.encoder_warnings(picks.prompt.present())
    expected = np.zeros((len(picks.prompt.values), picks.width))
    expected[picks.prompt.codes] = answers.probabilities[answers.question]

    decks, checks = {}, []
    for deck in map(picks.decks.__getitem__, picks.deck.present()):
        own = picks.where(picks.deck.test(deck.id.__eq__))
        decks[deck.id] = fit_tastes(deck, own, expected)
        for name, units in {"players": own.player, "words": own.prompt.map(_root)}.items():
            if (half := _halves(units, seed)) is None:
                warnings.append(f"The {deck.noun} picks have too few {name} to hold any out.")
            else:
                checks.append(_held_out(deck, name, own, half, expected))
    warnings += _warnings(picks)
    players = sum(map(bool, picks.player.present()))
    community = Community(
        format="matchme-community-2",
        fitted_on=[source.sha256 for source in sources],
        picks=[remember_picks(picks.where(picks.source == at)) for at in np.unique(picks.source)],
        decks=decks,
    )
    return community, Fit(warnings, len(picks), len(picks.word.present()), players, checks)


def _maybe_keyless(picks: Picks, sources: Sequence[Source]) -> Mask:
    """In the first servers' exports, only a second game shows that a player had a key."""
    early = np.array([source.columns == _EARLY_EXPORT for source in sources])[picks.source]
    first_rows, _ = group_by(picks.player.codes, picks.columns["game"].codes)
    one_game = np.bincount(picks.player.codes[first_rows])[picks.player.codes] == 1
    return np.asarray(early & one_game & picks.player.test(_SERVERS_PLAYER_ID.fullmatch))


def _root(prompt: Prompt) -> str:
    """Forms of one word share their evidence, so they are held out together."""
    return min(sorted(prompt.deck.language.forms(prompt.text)), key=len)


def _warnings(picks: Picks) -> Iterator[str]:
    if keyless := int(picks.keyless.sum()):
        yield (
            f"{keyless:,} picks were made without a player_key. "
            f"Together they weigh as {KEYLESS_PLAYERS} players."
        )
    if nameless := int((~picks.player.test(bool) & ~picks.keyless).sum()):
        yield f"{nameless:,} picks have no player, so each counts at its full weight."
    if not ceiling_is_reliable(picks):
        yield "There are too few picks per word for a ceiling to mean much. Go by agreement."


def _halves(units: Column[str], seed: int) -> Ints | None:
    """0 or 1 for each pick, by its unit; -1, never held out, for a pick that has none."""
    names = sorted(filter(None, units.present()))
    if len(names) < 2:
        return None
    Random(seed).shuffle(names)
    half_of = {name: at % 2 for at, name in enumerate(names)}
    return np.asarray(np.array([half_of.get(name, -1) for name in units.values])[units.codes])


def _held_out(deck: Deck, name: str, picks: Picks, half: Ints, expected: Floats) -> HeldOut:
    folds = [_fold(deck, picks.where(half != n), picks.where(half == n), expected) for n in (0, 1)]
    return HeldOut(deck.id, name, *map(mean_of, zip(*folds, strict=True)))


def _fold(deck: Deck, seen: Picks, unseen: Picks, expected: Floats) -> list[Estimate | None]:
    """The figures of `HeldOut`, in its order."""
    tastes, fitted = fit_tastes(deck, seen, expected), np.zeros_like(expected)
    size = len(tastes.cards)
    for at in np.unique(unseen.prompt.codes):
        prompt = unseen.prompt.values[at]
        evidence = tastes.evidence(prompt.deck.language, prompt.text)
        fitted[at, :size] = tastes.adjusted(expected[at, :size], evidence)
    both = [mark(unseen, looked_up(table, unseen.prompt.codes)) for table in (expected, fitted)]
    ceiling = Ceiling.of(unseen)
    standings = [standing("", marked.agreement, ceiling) for marked in both]
    return [
        *(result.agreement for result in standings),
        over_words(unseen, both[1].agreement - both[0].agreement, UNBOUNDED),
        *(result.share_of_ceiling for result in standings),
        *(over_words(unseen, marked.log_loss, POSITIVE) for marked in both),
    ]
