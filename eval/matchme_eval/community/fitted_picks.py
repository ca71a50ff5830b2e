"""Which of a log's picks a teammate was fitted on, so that it is never scored on them."""

import hashlib
import io
import zlib

import numpy as np

from matchme.teammates.community import Community, CommunityTeammate, FittedPicks
from matchme.teammates.interface import Teammate
from matchme_eval.errors import BadSettings
from matchme_eval.logs.fingerprints import Fingerprints, fingerprints, found_in
from matchme_eval.logs.picks import Log, Mask, Picks

_MOST_OF_A_LOG = 0.9


def remember_picks(picks: Picks) -> FittedPicks:
    unfiled, by_id = np.ones(len(picks), bool), {}
    for name, (has_id, prints) in _identities(picks).items():
        by_id[name] = _packed(prints[has_id & unfiled])
        unfiled &= ~has_id
    by_content = _packed(fingerprints(picks, picks.weight_text))
    return FittedPicks(**by_id, by_content=by_content, anonymous=int(unfiled.sum()))


def fitted_picks(teammate: Teammate, log: Log) -> tuple[Mask, str | None]:
    """The picks, and the end of a sentence if there may be more than can be told."""
    found, doubtful = np.zeros((2, len(log.picks)), bool)
    if not isinstance(teammate, CommunityTeammate):
        return found, None
    if teammate.community.format == "matchme-community-1":
        return _by_file_hash(teammate.community, log)
    for fitted in teammate.community.picks:
        certain, possible = _matches(log.picks, fitted)
        found, doubtful = found | certain, doubtful | possible
    if count := (doubtful & ~found).sum():
        return found, (
            f"was fitted on picks that look like {count:,} of these. They are scored as other "
            "people's. Give both logs a player column, so that they can be told apart."
        )
    return found, None


def _identities(picks: Picks) -> dict[str, tuple[Mask, Fingerprints]]:
    """For each field of `FittedPicks`, the surest first: the picks that have such ids."""
    game, player = picks.columns["game"], picks.player
    has_game, has_player = game.test(bool), player.test(bool)
    return {
        "by_game_and_player": (has_game & has_player, fingerprints(picks, game, player)),
        "by_game": (has_game, fingerprints(picks, game)),
        "by_player": (has_player, fingerprints(picks, player)),
    }


def _matches(picks: Picks, fitted: FittedPicks) -> tuple[Mask, Mask]:
    """The picks that were in the fitted log, and those that merely look as if they were."""
    found, undecided, anonymous = np.zeros(len(picks), bool), *np.ones((2, len(picks)), bool)
    for name, (has_id, prints) in _identities(picks).items():
        anonymous &= ~has_id
        if len(stock := _unpacked(getattr(fitted, name))):
            found[has_id & ~found] = found_in(prints[has_id & ~found], stock)
            undecided &= ~has_id
    stock, alike = _unpacked(fitted.by_content), np.empty(len(picks), bool)
    found_first = np.argsort(~found, kind="stable")
    alike[found_first] = found_in(fingerprints(picks, picks.weight_text)[found_first], stock)
    holds_the_fitted_log = alike.sum() >= int(_MOST_OF_A_LOG * len(stock))
    if holds_the_fitted_log and 2 * found.sum() >= len(stock):
        # A later export, in which players who asked to be forgotten have new ids.
        found |= alike
    # Strangers make the same picks, so without ids it takes one whole log inside the other.
    if holds_the_fitted_log or (fitted.anonymous and anonymous.any() and alike[undecided].all()):
        found |= alike & undecided
    return found, alike & undecided


def _by_file_hash(community: Community, log: Log) -> tuple[Mask, str | None]:
    """The first format knows only each log's hash, which finds a log that has merely grown."""
    if log.sha256 in community.fitted_on:
        return np.ones(len(log.picks), bool), None
    if log.path and log.path.is_file():
        digest = hashlib.sha256()
        for number, line in enumerate(io.BytesIO(log.path.read_bytes()), 1):
            unended = digest.copy()
            unended.update(line.rstrip(b"\r\n"))
            digest.update(line)
            if not {digest.hexdigest(), unended.hexdigest()}.isdisjoint(community.fitted_on):
                return log.picks.line <= number, None
    return np.zeros(len(log.picks), bool), (
        "does not record the picks that it was fitted on, so some may be in this log and flatter "
        "it. Make it again with: matchme-eval fit"
    )


def _packed(prints: Fingerprints) -> bytes:
    return zlib.compress(np.sort(prints).astype("<u8").tobytes(), 1)


def _unpacked(packed: bytes) -> Fingerprints:
    try:
        return np.frombuffer(packed and zlib.decompress(packed), "<u8")
    except (zlib.error, ValueError):
        raise BadSettings("A fitted teammate's file is damaged. Fit it again.") from None
