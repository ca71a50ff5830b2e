"""Every way that a request can break the rules, each with a stable code."""

from typing import ClassVar

Param = str | int | list[str]


class Refusal(Exception):
    """A request that changed nothing. Its text is an English sentence for the player.

    With `code` and `params`, a frontend can word it in any language. Where one code has several
    causes, the parameter `reason` says which.
    """

    code: ClassVar[str]

    def __init__(self, sentence: str = "", /, **params: Param) -> None:
        super().__init__(sentence)
        self.params = params


class Invalid(Refusal):
    """The request itself is wrong."""


class Conflict(Refusal):
    """The request is well formed, but does not fit the game as it stands."""


class UnknownDeck(Invalid):
    code = "unknown_deck"


class InvalidDeck(Invalid):
    code = "invalid_deck"


class UnknownLanguage(Invalid):
    code = "unknown_language"


class UnknownCard(Invalid):
    code = "unknown_card"


class InvalidOptions(Invalid):
    code = "invalid_options"


class InvalidText(Invalid):
    code = "invalid_text"


class ClueNamesCard(Invalid):
    code = "clue_names_card"


class ClueNotAPlayer(Invalid):
    code = "clue_not_a_player"


class CardNotInHand(Invalid):
    code = "card_not_in_hand"


class UnknownSubject(Invalid):
    code = "unknown_subject"


class NotYourTurn(Conflict):
    code = "not_your_turn"


class TooEarly(Conflict):
    code = "too_early"


class StepTaken(Conflict):
    code = "step_taken"


class NothingToChoose(Conflict):
    code = "nothing_to_choose"
