"""Why a table, rather than the rules, turns a request down."""

from matchme.game.errors import Conflict, Invalid, Refusal


class NotFound(Refusal):
    """What the request names is not there."""


class UnknownGame(NotFound):
    code = "unknown_game"

    def __init__(self) -> None:
        super().__init__("There is no such game. Its link may be mistyped, or it has expired.")


class NoSeat(NotFound):
    code = "no_seat"


class NotDaily(NotFound):
    code = "not_daily"


class BadToken(Refusal):
    code = "bad_token"


class NotAllowed(Refusal):
    code = "not_allowed"


class BadSeatLink(NotAllowed):
    code = "bad_seat_link"


class UnknownSeat(Invalid):
    code = "unknown_seat"


class TableFull(Conflict):
    code = "table_full"


class NotFinished(Conflict):
    code = "not_finished"


class Superseded(Conflict):
    code = "superseded"

    def __init__(self) -> None:
        super().__init__("This table has gone on to its next game.")


class TooManyHandovers(Conflict):
    code = "too_many_handovers"


class Unavailable(Refusal):
    """Nothing is wrong with the request, and it may be sent again later."""


class TooManyGames(Unavailable):
    code = "too_many_games"


class BotsNotReady(Unavailable):
    code = "bots_not_ready"

    def __init__(self) -> None:
        super().__init__(
            "The bots cannot read this clue until their download is done. "
            "Wait, try another word, or say it again to play it anyway."
        )


class StorageUnavailable(Unavailable):
    code = "storage_unavailable"

    def __init__(self) -> None:
        super().__init__("The game's storage is out of reach just now. Try again in a moment.")


class BadDatabase(Refusal):
    """For the operator: the database cannot be opened."""

    code = "bad_database"


class WouldLoseData(Conflict):
    """For the operator: a file is in the way."""

    code = "would_lose_data"
