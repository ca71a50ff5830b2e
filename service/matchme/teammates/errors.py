"""Why a teammate cannot be had."""

from matchme.game.errors import Invalid, Refusal


class UnknownTeammate(Invalid):
    code = "unknown_teammate"


class TeammateUnavailable(Refusal):
    code = "teammate_unavailable"
