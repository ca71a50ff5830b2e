"""Why a table, rather than the rules, turns a request down."""

from matchme.game.errors import Conflict, Invalid, Refusal


class UnknownGame(Refusal):
    code = "unknown_game"

    def __init__(self) -> None:
        super().__init__("There is no such game. Its link may be mistyped, or it has expired.")


class BadToken(Refusal):
    code = "bad_token"


class NotAllowed(Refusal):
    code = "not_allowed"


class UnknownSeat(Invalid):
    code = "unknown_seat"


class TableFull(Conflict):
    code = "table_full"


class NotFinished(Conflict):
    code = "not_finished"


class TooManyHandovers(Conflict):
    code = "too_many_handovers"


class Unavailable(Refusal):
    """Nothing is wrong with the request, and it may be sent again later."""


class TooManyGames(Unavailable):
    code = "too_many_games"


class StorageUnavailable(Unavailable):
    code = "storage_unavailable"

    def __init__(self) -> None:
        super().__init__("The game's storage is out of reach just now. Try again in a moment.")


class BadDatabase(Refusal):
    """For the operator: the database cannot be opened."""

    code = "bad_database"
