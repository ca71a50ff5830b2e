"""Why a teammate cannot play."""

from matchme.game.errors import Invalid, Refusal


class UnknownTeammate(Invalid):
    code = "unknown_teammate"


class TeammateUnavailable(Refusal):
    code = "teammate_unavailable"


class TeammateUnreachable(TeammateUnavailable):
    """Its server did not answer, and may do so later."""
