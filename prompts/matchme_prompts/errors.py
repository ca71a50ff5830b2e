"""What can go wrong. Players see an error's sentence, so none holds a key or a server's words."""


class Misconfigured(Exception):
    """The operator has to change a setting."""


class NoAnswer(Exception):
    """The model gave nothing that can be played."""

    cause = "no_answer"
    """The key of its sentence in a language's `llm.toml`."""

    def __init__(self, sentence: str, detail: str = "") -> None:
        super().__init__(sentence)
        self.detail = detail
        """For the operator's log alone."""


class NoLegalClue(NoAnswer):
    pass


class TooSlow(NoAnswer):
    cause = "too_slow"

    def __init__(self) -> None:
        super().__init__("The model did not answer in time.")


class OverBudget(NoAnswer):
    """The day's tokens, a client's share of them or the account's credit is spent."""

    cause = "over_budget"


class Rejected(NoAnswer):
    """The address, key or model name is wrong."""

    cause = "unavailable"


class UnknownModel(Rejected):
    pass


class BadRequest(NoAnswer):
    """The server refuses something in the request."""

    cause = "unavailable"


class Busy(NoAnswer):
    """A fault that may pass if the call is tried again."""

    cause = "unavailable"
    retry_after = 0.0


class Unreachable(Busy):
    pass
