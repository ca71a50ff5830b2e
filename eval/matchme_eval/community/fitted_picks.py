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
    by_game, by_player, anonymous = _kinds(picks)
    return FittedPicks(
        by_game=_packed(fingerprints(picks, picks.columns["game"])[by_game]),
        by_player=_packed(fingerprints(picks, picks.player)[by_player]),
        by_content=_packed(fingerprints(picks, picks.weight_text)),
        anonymous=int(anonymous.sum()),
    )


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


def _kinds(picks: Picks) -> tuple[Mask, Mask, Mask]:
    """A pick is known by its game if it has one, since a player's id changes when they ask."""
    by_game = picks.columns["game"].test(bool)
    by_player = picks.player.test(bool) & ~by_game
    return by_game, by_player, ~by_game & ~by_player


def _matches(picks: Picks, fitted: FittedPicks) -> tuple[Mask, Mask]:
    """The picks that were in the fitted log, and those that merely look as if they were."""
    by_game, _, anonymous = _kinds(picks)
    found, undecided = np.zeros(len(picks), bool), np.ones(len(picks), bool)
    for has_id, column, packed in (
        (by_game, picks.columns["game"], fitted.by_game),
        (picks.player.test(bool), picks.player, fitted.by_player),
    ):
        if len(stock := _unpacked(packed)):
            found |= has_id & found_in(fingerprints(picks, column), stock)
            undecided &= ~has_id
    # Strangers make the same picks, so without ids it takes a whole log inside the other.
    stock = _unpacked(fitted.by_content)
    alike = found_in(fingerprints(picks, picks.weight_text), stock)
    holds_the_fitted_log = alike.sum() >= int(_MOST_OF_A_LOG * len(stock))
    if holds_the_fitted_log or (fitted.anonymous and alike[undecided].all() and anonymous.any()):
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
        return np.frombuffer(zlib.decompress(packed), "<u8")
    except (zlib.error, ValueError):
        raise BadSettings("A fitted teammate's file is damaged. Fit it again.") from None
