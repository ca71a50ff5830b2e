"""`fit`: a community's teammate, and what it gains on picks that it has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from matchme.decks import load_deck
from matchme.teammates.community import Community
from matchme.teammates.memory import root_of
from matchme.teammates.roster import started_roster
from matchme_eval import marks
from matchme_eval.asking import Tracker, ask
from matchme_eval.benchmark import encoder_warnings
from matchme_eval.estimates import POSITIVE, UNBOUNDED, Estimate, mean_of, over_words
from matchme_eval.fitting import fit_tastes
from matchme_eval.hashes import sha256_of
from matchme_eval.picks import WIDTH, Column, Floats, Ints, Picks
from matchme_eval.reading import read_picks
from matchme_eval.scoring import ceiling_is_reliable, standing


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


async def learn(paths: Sequence[Path], track: Tracker, seed: int) -> tuple[Community, Fit]:
    picks, warnings = read_picks(paths)
    async with started_roster([]) as roster:
        answers = await ask(roster.default, picks, "default", track)
        warnings += encoder_warnings(roster, ["default"], picks.clue.values)
    expected = np.zeros((len(picks.clue.values), WIDTH))
    expected[picks.clue.codes] = answers.probabilities[answers.question]

    decks, checks = {}, []
    for deck in picks.deck.present():
        own = picks.where(picks.deck.test(deck.__eq__))
        decks[deck] = fit_tastes(load_deck(deck), own, expected)
        # Forms of one word share their evidence, so they are held out together.
        words = own.clue.map(lambda clue: root_of(clue.text))
        for name, units in {"players": own.player, "words": words}.items():
            if (half := _halves(units, seed)) is None:
                warnings.append(
                    f"The {load_deck(deck).noun} picks have too few {name} to hold any out."
                )
            else:
                checks.append(_held_out(deck, name, own, half, expected))
    warnings += _warnings(picks)
    players = sum(map(bool, picks.player.present()))
    fit = Fit(warnings, len(picks), len(picks.word.present()), players, checks)
    hashes = [sha256_of([path]) for path in paths]
    return Community(format="matchme-community-1", fitted_on=hashes, decks=decks), fit


def _warnings(picks: Picks) -> Iterator[str]:
    if nameless := int((~picks.player.test(bool)).sum()):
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


def _held_out(deck: str, name: str, picks: Picks, half: Ints, expected: Floats) -> HeldOut:
    folds = [_fold(deck, picks.where(half != n), picks.where(half == n), expected) for n in (0, 1)]
    return HeldOut(deck, name, *map(mean_of, zip(*folds, strict=True)))


def _fold(deck: str, seen: Picks, unseen: Picks, expected: Floats) -> list[Estimate | None]:
    """The figures of `HeldOut`, in its order."""
    tastes, fitted = fit_tastes(load_deck(deck), seen, expected), np.zeros_like(expected)
    size = len(tastes.cards)
    for at in np.unique(unseen.clue.codes):
        fitted[at, :size] = tastes.spread(unseen.clue.values[at].text, expected[at, :size])
    both = [marks.mark(unseen, marks.looked_up(t, unseen.clue.codes)) for t in (expected, fitted)]
    ceiling = marks.ceiling(unseen)
    standings = [standing("", unseen, marked.agreement, ceiling) for marked in both]
    return [
        *(result.agreement for result in standings),
        over_words(unseen, both[1].agreement - both[0].agreement, UNBOUNDED),
        *(result.share_of_ceiling for result in standings),
        *(over_words(unseen, marked.log_loss, POSITIVE) for marked in both),
    ]
